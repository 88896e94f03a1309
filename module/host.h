/* SPDX-License-Identifier: GPL-2.0 */
/* How each architecture's native driver keeps an event. */
#ifndef XPMU_HOST_H
#define XPMU_HOST_H

#include <linux/perf_event.h>
#include <xpmu/attr.h>

#include "xpmu.h"

#ifdef CONFIG_PPC64

#include <asm/firmware.h>

/* The generic driver for unknown CPUs counts cycles, but no branches. */
#define XPMU_PROBE_EVENT PERF_COUNT_HW_BRANCH_INSTRUCTIONS

/* attr.config will not do: for "cycles" it is 0. */
static inline u64 xpmu_native_code(const struct perf_event *event)
{
	return event->hw.config_base;
}

/* Without a hypervisor, the driver clears exclude_hv before it looks. */
static inline u16 xpmu_ignored_flags(void)
{
	return firmware_has_feature(FW_FEATURE_LPAR) ? 0 : XPMU_EXCLUDE_HV;
}

#else

#define XPMU_PROBE_EVENT PERF_COUNT_HW_CPU_CYCLES

/* The control register's value, so the rules skip the bits they do not know. */
static inline u64 xpmu_native_code(const struct perf_event *event)
{
	return READ_ONCE(event->hw.config);
}

static inline u16 xpmu_ignored_flags(void)
{
	return 0;
}

#endif

/* May complete the event's code. Returns why this host cannot take it, or NULL. */
static inline const struct xpmu_rule *xpmu_host_admit(const struct xpmu_device *xpmu,
						      struct perf_event *event)
{
	const struct xpmu_table *table = xpmu->rules.table;

	if (IS_ENABLED(CONFIG_PPC_PERF_CTRS) && table->reaches_unchecked)
		xpmu_power5_admit(event);
	if (!IS_ENABLED(CONFIG_X86) || !table->umask)
		return NULL;
	if (event->attr.config & table->umask)
		xpmu_aliases_apply_default_mask(table, &event->attr);
	else
		event->attr.config |= event->attr.config1 & table->umask;
	if (table->native_code)
		return xpmu_p4_admit(xpmu, event);
	return table->per_node ? xpmu_northbridge_admit(xpmu, event) : NULL;
}

/* A pinned group takes no turns, and as an exclusive one would stop all others for good. */
static inline void xpmu_make_exclusive(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader;

	if (leader->attr.pinned || leader->attr.exclusive)
		return;
	if (leader == event) {
		leader->attr.exclusive = 1;
		return;
	}
	/* It is a native event by now, and may be running. */
	raw_spin_lock_irq(&leader->ctx->lock);
	leader->attr.exclusive = 1;
	raw_spin_unlock_irq(&leader->ctx->lock);
}

/* Adapts an accepted event to the native driver. */
static inline void xpmu_host_hand_over(const struct xpmu_device *xpmu, struct perf_event *event)
{
	const struct xpmu_table *table = xpmu->rules.table;

	if (!IS_ENABLED(CONFIG_PPC_PERF_CTRS))
		return;
	if (table->native_code)
		event->attr.config = table->native_code(event->attr.config, 0, false);
	else if (table->reaches_unchecked)
		xpmu_power5_hand_over(&xpmu->rules, event);
}

#endif
