/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What a native driver needs in order to count rightly. */
#ifndef XPMU_COUNT_NATIVE_H
#define XPMU_COUNT_NATIVE_H

#include "base/sys.h"
#include "plan/plan.h"

/* Why the slot would miscount on @cpu, or with -1 on any; or NULL. It follows the event's name. */
const char *xpmu_native_flaw(const struct xpmu_plan *plan, const struct xpmu_slot *slot, int cpu);
/* Adapts an event that takes a counter. */
void xpmu_native_adapt(const struct xpmu_table *table, struct perf_event_attr *attr, bool per_task);
/* Whether a group of these slots must keep all others off the counters while it runs */
bool xpmu_native_is_exclusive(const struct xpmu_plan *plan, const struct xpmu_slot *slots, size_t n,
			      bool per_task);

#endif
