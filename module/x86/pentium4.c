// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps the faults of Linux's Pentium 4 driver out of the counts. patches/
 * describes and mends each, and any kernel may have those, so we test for them.
 */

#include <linux/cpumask.h>
#include <linux/sched.h>
#include <linux/sched/smt.h>
#include <linux/topology.h>
#include <linux/workqueue.h>
#include <asm/perf_event_p4.h>
#include <xpmu/attr.h>
#include <xpmu/probe.h>

#include "host.h"

static const struct xpmu_rule no_tagger = {
	.name = "no_tagger",
	.text = "counts tags, so it must follow the event that sets them, in one group",
};

struct probe {
	const struct xpmu_table *table;
	struct xpmu_driver *driver;
	unsigned int cpu;
};

static struct perf_event *start_probe(struct perf_event_attr *attr, int cpu)
{
	struct perf_event *event;

	event = perf_event_create_kernel_counter(attr, cpu, cpu < 0 ? current : NULL, NULL, NULL);
	if (IS_ERR(event) || READ_ONCE(event->state) == PERF_EVENT_STATE_ACTIVE)
		return event;
	perf_event_release_kernel(event);
	return ERR_PTR(-EBUSY);
}

/* Takes the counter from under a running event, which only a faulty driver leaves on. */
static int probe_sharing(const struct probe *probe, const struct perf_event *running)
{
	struct perf_event_attr attr;
	struct perf_event *rival;

	xpmu_probe_attr(probe->table, 0, &attr);
	attr.exclusive = 0;
	rival = start_probe(&attr, probe->cpu);
	if (IS_ERR(rival))
		return PTR_ERR(rival);
	probe->driver->shares_counters = READ_ONCE(running->state) == PERF_EVENT_STATE_ACTIVE;
	perf_event_release_kernel(rival);
	return 0;
}

static long run_probe(void *data)
{
	const struct probe *probe = data;
	struct perf_event_attr attr;
	struct perf_event *event;
	u64 enabled, running;
	int err = 0;

	for (unsigned int round = 0; round < XPMU_PROBE_ROUNDS; round++) {
		xpmu_probe_attr(probe->table, round, &attr);
		event = start_probe(&attr, -1);
		if (IS_ERR(event))
			return PTR_ERR(event);
		if (xpmu_probe_failed(perf_event_read_value(event, &enabled, &running)))
			probe->driver->state = XPMU_FAULTY_DRIVER;
		else if (round == XPMU_PROBE_ROUNDS - 1 && probe->driver->state == XPMU_COUNTING)
			err = probe_sharing(probe, event);
		perf_event_release_kernel(event);
	}
	return err;
}

int xpmu_p4_probe(const struct xpmu_table *table, struct xpmu_driver *driver)
{
	struct probe probe = { table, driver, cpumask_first(cpu_online_mask) };

	return work_on_cpu(probe.cpu, run_probe, &probe);
}

static enum xpmu_threads threads_of(int cpu)
{
	if (cpu < 0 || !cpu_online(cpu))
		return XPMU_FIRST_THREAD | XPMU_SECOND_THREAD;
	if (cpumask_first(topology_sibling_cpumask(cpu)) == cpu)
		return XPMU_FIRST_THREAD;
	return XPMU_SECOND_THREAD;
}

static bool is_tagged_by(const struct xpmu_table *table, u64 code, const struct perf_event *other)
{
	return other->pmu && other->pmu->type == PERF_TYPE_RAW &&
	       table->counts_tags_of(code, xpmu_native_code(other));
}

static noinline bool lacks_tagger(const struct xpmu_table *table, const struct perf_event *event)
{
	struct perf_event *leader = event->group_leader, *sibling;

	if (leader == event)
		return true;
	for_each_sibling_event(sibling, leader) {
		if (is_tagged_by(table, event->attr.config, sibling))
			return false;
	}
	return !is_tagged_by(table, event->attr.config, leader);
}

static noinline u64 native_code(const struct xpmu_table *table, const struct perf_event *event)
{
	u16 flags = xpmu_attr_flags(&event->attr, event->attach_state & PERF_ATTACH_TASK);

	return table->native_code(event->attr.config, flags, sched_smt_active());
}

/* Returns why the driver would miscount the event, or else adapts it to the driver. */
const struct xpmu_rule *xpmu_p4_admit(const struct xpmu_device *xpmu, struct perf_event *event)
{
	const struct xpmu_table *table = xpmu->rules.table;
	unsigned int index = p4_config_unpack_event(event->attr.config);

	if (sched_smt_active()) {
		const struct xpmu_rule *rule = table->thread_flaw(event->attr.config,
								  threads_of(event->cpu));

		if (rule)
			return rule;
	}
	if (xpmu->exclusive_groups) {
		/* Exclusive groups never run together, so a tagger in another would tag nothing. */
		if ((index == P4_EVENT_FRONT_END_EVENT || index == P4_EVENT_EXECUTION_EVENT) &&
		    lacks_tagger(table, event))
			return &no_tagger;
		xpmu_make_exclusive(event);
	}
	/* No other code would change. */
	if (index == P4_EVENT_GLOBAL_POWER_EVENTS || event->attr.config & P4_CONFIG_ALIASABLE)
		event->attr.config = native_code(table, event);
	return NULL;
}
