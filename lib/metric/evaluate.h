/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* From the counts of a plan's slots to the values of its request's metrics. */
#ifndef XPMU_METRIC_EVALUATE_H
#define XPMU_METRIC_EVALUATE_H

#include "plan/plan.h"

/* What one slot has seen in one period, summed over threads or CPUs */
struct xpmu_tally {
	double raw, enabled, running; /* the times are in nanoseconds */
	double scaled; /* to the whole period; NAN if it never ran */
	unsigned int flags; /* XPMU_PARTIAL and XPMU_APPROXIMATE */
	const char *cause; /* of those flags, or of its never running */
};

struct xpmu_period {
	const struct xpmu_tally *tallies; /* one for each slot */
	double seconds, cpu_seconds;
	/* For events that count an AMD node: each node's tallies, and its number */
	const struct xpmu_tally *const *node_tallies;
	const int *nodes;
	size_t n_nodes;
};

/* The most rows that xpmu_metrics_evaluate() gives */
size_t xpmu_metrics_rows(const struct xpmu_request *request, size_t n_nodes);
/* Returns the number of rows, or an error. Their text lasts as long as the request. */
ssize_t xpmu_metrics_evaluate(const struct xpmu_plan *plan, const struct xpmu_period *period,
			      struct xpmu_value *rows);

#endif
