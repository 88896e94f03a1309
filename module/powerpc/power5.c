// SPDX-License-Identifier: GPL-2.0
/*
 * Linux's POWER5+ driver can give PMC5 or PMC6 to two events at once, and all events of
 * that CPU then read 0. The solver sees to one group, and this file keeps groups apart.
 *
 * A group that can reach those counters is made exclusive. A lone event is fenced off
 * from them instead, so that cycles and instructions still count side by side. They
 * cannot interrupt, so the fence is a sampling period that never ends.
 */

#include "host.h"

#define ENDLESS_PERIOD S64_MAX

static u16 flags_of(const struct perf_event *event)
{
	return xpmu_attr_flags(&event->attr, event->attach_state & PERF_ATTACH_TASK) &
	       ~xpmu_ignored_flags();
}

/* Flags can only turn this yes into a no, so most events are spared working them out. */
static bool can_reach(const struct xpmu_table *table, const struct perf_event *event, u64 code)
{
	return table->reaches_unchecked(code, XPMU_PER_TASK) &&
	       table->reaches_unchecked(code, flags_of(event));
}

static void fence(const struct xpmu_pmu *pmu, struct perf_event *event)
{
	const struct xpmu_member sampled = {
		.code = event->attr.config,
		.flags = flags_of(event) | XPMU_SAMPLING,
	};

	if (event->attr.freq || upper_32_bits(sampled.code) || pmu->table->flaw(pmu, &sampled))
		xpmu_make_exclusive(event);
	else
		event->attr.sample_period = ENDLESS_PERIOD;
}

/* The core has copied any period of the user's, before it asked us. */
static bool is_fenced(const struct perf_event *event)
{
	return event->attr.sample_period && !event->hw.sample_period;
}

/* A group may need all six counters, so its leader becomes what it would have been. */
void xpmu_power5_admit(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader;

	if (leader == event || !is_fenced(leader))
		return;
	xpmu_make_exclusive(event);
	raw_spin_lock_irq(&leader->ctx->lock);
	leader->attr.sample_period = 0;
	leader->hw.config = xpmu_native_code(leader);
	leader->hw.event_base |= PPMU_LIMITED_PMC_OK;
	raw_spin_unlock_irq(&leader->ctx->lock);
}

void xpmu_power5_hand_over(const struct xpmu_pmu *pmu, struct perf_event *event)
{
	struct perf_event *leader = event->group_leader;

	if (leader->attr.exclusive)
		return;
	if (leader == event) {
		if (can_reach(pmu->table, event, event->attr.config))
			fence(pmu, event);
	} else if (can_reach(pmu->table, event, event->attr.config) ||
		   can_reach(pmu->table, leader, xpmu_native_code(leader))) {
		xpmu_make_exclusive(event);
	}
}
