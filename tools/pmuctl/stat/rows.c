// SPDX-License-Identifier: GPL-2.0

#include "../sets/cpi.h"
#include "rows.h"

#define BYTES_PER_DRAM_ACCESS 64

/* Gives each of @n_specs events a member of its own, if the group has them all. */
static bool match_group(const struct counter *members, size_t n_members, const struct spec *specs,
			size_t n_specs, const struct counter **found)
{
	u32 taken = 0;

	for (size_t i = 0; i < n_specs; i++) {
		int at = find_member(members, n_members, &specs[i], taken);

		if (at < 0)
			return false;
		taken |= specs[i].tsc ? 0 : BIT(at);
		found[i] = &members[at];
	}
	return true;
}

/*
 * An event may be in several groups. Events in braces are read from the group
 * that holds them all, so that their ratios are of the same stretches of time.
 */
static void match_set(const struct counters *counters, const struct spec *specs, size_t n_specs,
		      const struct counter **found)
{
	for (size_t first = 0, n; first < counters->n; first += n) {
		n = group_size(counters, first);
		if (match_group(&counters->counter[first], n, specs, n_specs, found))
			return;
	}
	if (n_specs == 1)
		fail("the plan has left out an event");
	/* The plan has had to split the set up. */
	for (size_t i = 0; i < n_specs; i++)
		match_set(counters, &specs[i], 1, &found[i]);
}

/* The counter behind each of the user's events */
static const struct counter **match_specs(const struct request *request)
{
	const struct specs *specs = &request->specs;
	const struct counter **found = must(calloc(specs->n, sizeof(*found)));

	for (size_t first = 0, n; first < specs->n; first += n) {
		n = set_length(specs, first);
		match_set(&request->counters, &specs->spec[first], n, &found[first]);
	}
	return found;
}

static struct row *add_row(struct rows *rows, const char *name, const struct counter *counter,
			   size_t first_target, size_t n_targets)
{
	struct tally tally = tally_probes(&counter->probes[first_target], n_targets);

	rows->row[rows->n] = (struct row){
		.value = tally.scaled,
		.share = tally_share(&tally),
		.name = must(strdup(name)),
		.tally = tally,
		.group = counter->group,
	};
	return &rows->row[rows->n++];
}

/* A row for each event, unless it repeats one with the same counter */
static void add_events(struct rows *rows, const struct request *request,
		       const struct counter **found)
{
	const struct counters *counters = &request->counters;
	struct row **shown = must(calloc(counters->n, sizeof(*shown)));
	char buffer[SPELLING_MAX];

	for (size_t i = 0; i < request->specs.n; i++) {
		const char *label = spec_label(&request->specs.spec[i], buffer);
		struct row **row = &shown[found[i] - counters->counter];

		if (!*row || strcmp((*row)->name, label) != 0) {
			*row = add_row(rows, label, found[i], 0, counters->n_targets);
			(*row)->data_only = true;
		}
		if (!span_has(request->cpi, i))
			(*row)->data_only = false;
	}
	free(shown);
}

static void add_bandwidths(struct rows *rows, const struct request *request,
			   const struct counter *accesses)
{
	for (size_t t = 0; t < request->counters.n_targets; t++) {
		struct row *row;

		if (request->nodes[t] < 0)
			continue;
		row = add_row(rows, "dram_bytes_per_second", accesses, t, 1);
		row->kind = ROW_MEMBW;
		row->node = request->nodes[t];
		row->value *= BYTES_PER_DRAM_ACCESS * NS_PER_SECOND / row->tally.enabled;
	}
}

void rows_make(struct rows *rows, const struct request *request)
{
	size_t n_causes = request->cpi.n ? cpi_tree()->n_causes : 0;
	size_t most_nodes = request->membw.n * request->counters.n_targets;
	const struct counter **found = match_specs(request);

	rows->n = 0;
	rows->row = must(calloc(request->specs.n + most_nodes + n_causes, sizeof(*rows->row)));
	add_events(rows, request, found);
	if (request->membw.n)
		add_bandwidths(rows, request, found[request->membw.first]);
	if (request->cpi.n)
		break_down(&rows->row[rows->n], &request->counters,
			   request->specs.spec[request->cpi.first].flags);
	rows->n += n_causes;
	free(found);
}

void rows_free(struct rows *rows)
{
	for (size_t i = 0; i < rows->n; i++)
		free(rows->row[i].name);
	free(rows->row);
}
