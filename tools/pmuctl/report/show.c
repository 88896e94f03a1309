// SPDX-License-Identifier: GPL-2.0
/* Prints saved reports: one as it is, and several as their least, mean and most. */

#include "load.h"
#include "summary.h"

static void print_with_notes(const struct report *report, const char *first, const char *second)
{
	const char *const notes[] = { report->notes, first, second };
	struct report noted = *report;
	char *all = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(notes); i++) {
		if (notes[i] && *notes[i])
			append(&all, "\n", "%s", notes[i]);
	}
	noted.notes = all;
	print_report(&noted);
	free(all);
}

struct showing {
	const char *notes;
	bool in_run, has_noted;
};

static void show_period(const struct report *period, bool ends_run, void *context)
{
	struct showing *showing = context;
	bool lacks_cpu = period->n_sections && !period->sections->pmu &&
			 !period->sections->region && !period->sections->clock;
	bool is_due = ends_run && !showing->has_noted;

	print_options.by_interval = showing->in_run || !ends_run;
	showing->in_run = !ends_run;
	showing->has_noted |= is_due;
	print_with_notes(period, is_due ? showing->notes : NULL,
			 is_due && lacks_cpu ? NO_CPU : NULL);
}

/* How many bytes of folders all paths start with */
static size_t common_folders(char *const *paths, size_t n_paths)
{
	size_t length = strlen(*paths);

	for (size_t i = 1; i < n_paths; i++) {
		size_t same = 0;

		while (same < length && paths[i][same] == (*paths)[same])
			same++;
		length = same;
	}
	while (length && (*paths)[length - 1] != '/')
		length--;
	return length;
}

static void show_merged(char *const *paths, size_t n_paths, const char *scope, const char *notes)
{
	struct merger *merger = merger_for(MERGE_PEERS);
	size_t folders = common_folders(paths, n_paths);
	bool lacks_cpu = false, has_regions = false, has_others = false;

	for (size_t i = 0; i < n_paths; i++) {
		struct summary summary;

		summary_load(&summary, paths[i]);
		for (size_t j = 0; j < summary.report->n_sections; j++) {
			struct xpmu_section section = summary.report->sections[j];

			section.scope = scope;
			section.clock = 0;
			*(section.region ? &has_regions : &has_others) = true;
			lacks_cpu |= !section.pmu && !section.region;
			merger_add_section(merger, &section, paths[i] + folders);
		}
		if (has_regions && has_others)
			fail("cannot merge regions with the counts of a whole command, in %s",
			     paths[i]);
		merger_add_notes(merger, summary.report->notes);
		summary_free(&summary);
	}
	print_with_notes(merger_result(merger), notes, lacks_cpu ? NO_CPU : NULL);
	merger_free(merger);
}

void show_files(char *const *paths, size_t n_paths, bool are_runs, const char *notes)
{
	if (n_paths > 1)
		show_merged(paths, n_paths, are_runs ? SCOPE_RUN : SCOPE_FILE, notes);
	else if (n_paths)
		load_file(*paths, false, show_period, &(struct showing){ notes });
	else
		print_report(&(struct report){ .notes = notes });
}
