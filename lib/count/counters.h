/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* counters.c opens and reads these, and values.c turns what it read into rows. */
#ifndef XPMU_COUNT_COUNTERS_H
#define XPMU_COUNT_COUNTERS_H

#include "audit.h"
#include "cpus.h"
#include "rows.h"
#include "runs.h"
#include "tally.h"

struct xpmu_counters {
	struct xpmu_count_options options; /* without its strings */
	struct xpmu_schedule schedule;
	struct xpmu_targets targets;
	struct xpmu_cpus cpus; /* if they are the targets */
	struct xpmu_audit audit; /* if other tasks are */
	bool missed_tasks;

	/* Of a command: an event that reads 0 if it was never seen, and its CPU time so far */
	int witness;
	double command_seconds;

	/* The period that is going on. @since is when counting resumed, or 0 if it is stopped. */
	double since, elapsed;
	double settled; /* when the last target was started or read */

	/* The last period */
	struct xpmu_runs runs;
	const char *gap; /* why it is partial, or NULL */
	double coverage; /* the part of the CPU time that the counters could see */

	/* Room for values.c: a line for all targets, then one for each AMD node */
	struct xpmu_sum *sums;
	struct xpmu_tally *tallies;
	const struct xpmu_tally **node_tallies;
	struct xpmu_rows rows;
};

static inline bool xpmu_counters_inherit(const struct xpmu_counters *counters)
{
	return counters->options.flags & XPMU_COUNT_INHERIT &&
	       counters->options.target != XPMU_TARGET_CPUS;
}

#endif
