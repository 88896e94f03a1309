// SPDX-License-Identifier: GPL-2.0

#include "load.h"
#include "summary.h"

static void take(const struct report *period, bool ends_run, void *context)
{
	struct summary *summary = context;
	struct merger *parts = NULL;

	if (period->n_sections != 1 || period->sections->part || period->sections->thread) {
		parts = merger_for(MERGE_PARTS);
		merger_add(parts, period);
		period = merger_result(parts);
	}
	if (summary->intervals || !ends_run) {
		summary->intervals = summary->intervals ?: merger_for(MERGE_INTERVALS);
		merger_add(summary->intervals, period);
	}
	if (ends_run) {
		merger_add(summary->runs,
			   summary->intervals ? merger_result(summary->intervals) : period);
		merger_free(summary->intervals);
		summary->intervals = NULL;
		summary->n_runs++;
	}
	summary->n_periods++;
	merger_free(parts);
}

void summary_load(struct summary *summary, const char *path)
{
	*summary = (struct summary){ .path = path, .runs = merger_for(MERGE_RUNS) };
	load_file(path, true, take, summary);
	summary->report = merger_result(summary->runs);
	if (summary->report->n_sections)
		summary->pmu = summary->report->sections->pmu;
}

void summary_free(struct summary *summary)
{
	merger_free(summary->runs);
}
