// SPDX-License-Identifier: GPL-2.0
/* pmuctl check */

#include "check/judgement.h"
#include "list.h"

/* In one group */
#define MAX_EVENTS 4096

enum {
	OPTION_RELAXED = OPTION_FIRST_FREE,
	OPTION_KERNEL,
	OPTION_FITS
};

static u16 group_flags = XPMU_PER_TASK;
static bool ask_kernel, list_fits;

/*
 * Judges the group that starts at event @first. Without braces that is all
 * events; beside braces, as in perf, an event outside them stands alone.
 */
static bool judge(const struct specs *all, size_t first, struct judgement *result)
{
	struct spec *spec = &all->spec[first];
	size_t n = all->n_sets ? set_length(all, first) : all->n;

	if (n > MAX_EVENTS)
		fail("a group of %zu events is above the limit of %d", n, MAX_EVENTS);

	result->specs = (struct specs){ .spec = spec, .n = n };
	group_init(&result->group, group_flags);
	for (size_t i = 0; i < n; i++)
		group_add(&result->group, &spec[i]);
	result->fits = group_fits(&result->group, &result->verdict);
	if (!result->fits)
		group_explain(&result->group, &result->verdict, result->reason);
	result->kernel[0] = '\0';
	result->good = (!ask_kernel || try_in_kernel(result)) && result->fits;
	return result->good;
}

static enum match can_join(const struct xpmu_event *event, void *context)
{
	struct group group = *(struct group *)context;
	struct spec spec = spec_of(event, group.n ? group.spec[0]->flags : 0);
	struct xpmu_verdict verdict;

	for (unsigned int i = 0; i < group.n; i++) {
		if (group.spec[i]->code == event->code)
			return MATCH_NONE;
	}
	if (xpmu_event_flaw(selected_pmu(), event))
		return MATCH_NONE;
	group_add(&group, &spec);
	return group_fits(&group, &verdict) ? MATCH_CLOSE : MATCH_NONE;
}

static bool check_arguments(const struct arguments *arguments)
{
	struct libscols_table *table = NULL;
	struct judgement result;
	struct specs specs = {};
	bool all_good = true;

	read_specs(arguments, &specs);
	for (size_t i = 0; i < specs.n; i += result.specs.n) {
		all_good &= judge(&specs, i, &result);
		if (list_fits && result.specs.n < specs.n)
			fail("--fits takes one group");
		if (list_fits && result.good) {
			list_events(can_join, &result.group);
			break;
		}
		if (options.json && !table)
			table = judgements_new();
		if (table)
			add_judgement(table, &result);
		else
			print_judgement(&result);
	}
	if (table)
		print_json(&table, 1);
	free(specs.spec);
	return all_good;
}

/* Leaves in @result the line's first group that fails, or else its last. */
static bool judge_line(const struct specs *specs, struct judgement *result)
{
	for (size_t i = 0; judge(specs, i, result);) {
		i += result->specs.n;
		if (i == specs->n)
			return true;
	}
	return false;
}

static bool check_file(const char *path)
{
	struct libscols_table *table = options.json ? judgements_new() : NULL;
	struct specs specs = {};
	struct lines lines;
	struct parser parser = { &specs, &lines };
	bool all_good = true;
	const char *line;

	selected_pmu();
	lines_open(&lines, path);
	while ((line = lines_next(&lines))) {
		struct judgement result;

		parse_line(&parser, line);
		parse_end(&parser);
		if (!specs.n || parser.in_perf_command)
			continue;

		all_good &= judge_line(&specs, &result);
		if (table)
			add_line_judgement(table, &result, lines.number);
		else
			print_verdict_line(&result);
		specs.n = 0;
		specs.n_sets = 0;
	}
	if (specs.n)
		parse_fail(&parser, "the last line ends in a backslash");
	if (table)
		print_json(&table, 1);
	lines_close(&lines);
	free(specs.spec);
	return all_good;
}

static int run(const struct arguments *arguments)
{
	bool good;

	if (arguments->file && (arguments->n_words || list_fits))
		fail("-f goes with neither events nor --fits");
	good = arguments->file ? check_file(arguments->file) : check_arguments(arguments);
	return good ? EXIT_SUCCESS : EXIT_CONFLICT;
}

static void option(int key, const char *value)
{
	if (key == OPTION_RELAXED)
		group_flags |= XPMU_RELAXED;
	ask_kernel |= key == OPTION_KERNEL;
	list_fits |= key == OPTION_FITS;
}

static const struct option long_options[] = {
	COMMON_OPTIONS,
	FILE_OPTION,
	{ "relaxed", no_argument, NULL, OPTION_RELAXED },
	{ "kernel", no_argument, NULL, OPTION_KERNEL },
	{ "fits", no_argument, NULL, OPTION_FITS },
	{},
};

const struct command check_command = {
	.name = "check",
	.summary = "say whether events fit in one group, and if not, why",
	.help = "Usage: pmuctl check [OPTION]... EVENT...\n"
		"       pmuctl check [OPTION]... -f FILE\n"
		"\n"
		"Judges a group, opened in the order given for one task. Shows each event's\n"
		"counter, or else the fewest events that clash, the cause and a way out.\n"
		"Exits with 1 if a group does not fit.\n"
		"\n"
		"  -f, --file FILE  judge a group per line ('-' reads standard input)\n"
		"      --fits       list the events that could still join\n"
		"      --kernel     also open the group through the module, and see it run\n"
		"      --relaxed    on POWER5+, allow groups other than IBM's\n"
		"\n"
		"Examples:\n"
		"  pmuctl check -P power8 PM_CYC PM_FLOP PM_1PLUS_PPC_CMPL\n"
		"  pmuctl check -P power5p --fits PM_FPU_FDIV PM_FPU_FMA\n",
	.short_options = "f:",
	.long_options = long_options,
	.option = option,
	.run = run,
};
