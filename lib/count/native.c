// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <xpmu/attr.h>

#include "native.h"

static bool is_second_thread(int cpu)
{
	return xpmu_sys_number(cpu, CPU_DIRECTORY "/cpu%d/topology/thread_siblings_list", cpu) !=
	       cpu;
}

static bool cores_run_two_threads(void)
{
	for (int cpu = 0; xpmu_sys_has(CPU_DIRECTORY "/cpu%d", cpu); cpu++) {
		if (is_second_thread(cpu))
			return true;
	}
	return false;
}

static enum xpmu_threads threads_of(int cpu)
{
	if (cpu < 0)
		return XPMU_FIRST_THREAD | XPMU_SECOND_THREAD;
	return is_second_thread(cpu) ? XPMU_SECOND_THREAD : XPMU_FIRST_THREAD;
}

const char *xpmu_native_flaw(const struct xpmu_plan *plan, const struct xpmu_slot *slot, int cpu)
{
	const struct xpmu_table *table = plan->request->xpmu->rules.table;
	const struct xpmu_rule *rule;

	if (!table->thread_flaw || !xpmu_spec_takes_counter(&slot->spec))
		return NULL;
	rule = table->thread_flaw(slot->code, threads_of(cpu));
	return rule && cores_run_two_threads() ? rule->text : NULL;
}

bool xpmu_native_is_exclusive(const struct xpmu_plan *plan, const struct xpmu_slot *slots, size_t n,
			      bool per_task)
{
	for (const struct xpmu_slot *slot = slots; slot < slots + n; slot++) {
		if (xpmu_spec_takes_counter(&slot->spec) &&
		    xpmu_needs_exclusive_group(plan->request->xpmu->rules.table, slot->code,
					       (slot->spec.flags & XPMU_EXCLUSIONS) |
						       (per_task ? XPMU_PER_TASK : 0)))
			return true;
	}
	return false;
}

void xpmu_native_adapt(const struct xpmu_table *table, struct perf_event_attr *attr, bool per_task)
{
	if (table->native_code)
		attr->config = table->native_code(attr->config, xpmu_attr_flags(attr, per_task),
						  table->thread_flaw && cores_run_two_threads());
}
