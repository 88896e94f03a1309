/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One event's tallies from several groups, as one. */
#ifndef XPMU_METRIC_POOL_H
#define XPMU_METRIC_POOL_H

#include "evaluate.h"

/* The one cause of XPMU_PARTIAL that other groups can make up for */
extern const char *const xpmu_no_turn;

/* Starts as zeroes. */
struct xpmu_pool {
	struct xpmu_tally sum;
	const struct xpmu_tally *first;
	unsigned int n;
	const char *gap; /* any other cause of it */
};

void xpmu_pool_add(struct xpmu_pool *pool, const struct xpmu_tally *tally);
/* The pool must not be empty. */
struct xpmu_tally xpmu_pool_finish(const struct xpmu_pool *pool);
/* Pools a slot with all its likes. */
struct xpmu_tally xpmu_tally_ring(const struct xpmu_plan *plan, u32 slot,
				  const struct xpmu_tally *tallies);

/* Refuses or marks a software event's tally, if the kernel cannot count it in those modes. */
struct xpmu_tally xpmu_tally_in_modes(const struct xpmu_spec *spec, struct xpmu_tally tally);

#endif
