/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the solver needs to know of a perf_event_attr. */
#ifndef XPMU_ATTR_H
#define XPMU_ATTR_H

#include <linux/perf_event.h>
#include <xpmu/solver.h>

static inline u16 xpmu_attr_flags(const struct perf_event_attr *attr, bool per_task)
{
	return (attr->exclude_user ? XPMU_EXCLUDE_USER : 0) |
	       (attr->exclude_kernel ? XPMU_EXCLUDE_KERNEL : 0) |
	       (attr->exclude_hv ? XPMU_EXCLUDE_HV : 0) |
	       (attr->sample_period ? XPMU_SAMPLING : 0) |
	       (attr->config2 & XPMU_CONFIG2_RELAXED ? XPMU_RELAXED : 0) |
	       (per_task ? XPMU_PER_TASK : 0);
}

static inline bool xpmu_attr_is_plain(const struct perf_event_attr *attr)
{
	return !attr->exclude_user && !attr->exclude_kernel && !attr->exclude_hv &&
	       !attr->sample_period;
}

/* The task handles its own overflows, so it must have the PMU to itself. */
static inline bool xpmu_attr_ebb_ready(const struct perf_event_attr *attr,
				       const struct perf_event_attr *leader)
{
	return leader->config >> 63 && leader->pinned && leader->exclusive && !attr->freq &&
	       !attr->sample_period && !attr->sample_type && !attr->inherit &&
	       !attr->enable_on_exec;
}

#endif
