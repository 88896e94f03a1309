// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The last period's values, for all targets or for a part of them. */

#include <math.h>

#include "counters.h"
#include "native.h"

/* Linux turns to the next group at each tick, which is never longer than this. */
#define TURN_NS 10e6

static void add_target(struct xpmu_counters *counters, const struct xpmu_target_state *target)
{
	const struct xpmu_ids *nodes = &counters->cpus.nodes;
	size_t n_slots = counters->schedule.plan->n_slots;
	struct xpmu_sum *sums = counters->sums;

	for (size_t slot = 0; slot < n_slots; slot++)
		xpmu_sum_add(&sums[slot], &target->period[slot]);
	if (!nodes->n || !xpmu_ids_have(nodes, target->node))
		return;
	sums += (1 + xpmu_ids_position(nodes, target->node)) * n_slots;
	for (size_t slot = 0; slot < n_slots; slot++)
		xpmu_sum_add(&sums[slot], &target->period[slot]);
}

/* Fills counters->sums, and the times of the @period. */
static void add_part(struct xpmu_counters *counters, size_t part, struct xpmu_period *period)
{
	const struct xpmu_targets *targets = &counters->targets;
	size_t t = part == XPMU_WHOLE ? 0 : targets->parts[part].first_target, n = 0;
	double time = 0;

	for (; t < targets->n; t = part == XPMU_WHOLE ? t + 1 : targets->target[t].next_of_part) {
		add_target(counters, &targets->target[t]);
		time += (double)xpmu_target_time(targets, &targets->target[t]) / NS_PER_SECOND;
		n++;
	}
	if (part == XPMU_WHOLE && counters->runs.n)
		time = counters->runs.cpu_seconds / (double)counters->runs.n;
	period->cpu_seconds = time;
	period->seconds = xpmu_counters_seconds(counters);
	/* A CPU that was slow to answer has counted for longer than the others. */
	if (counters->options.target == XPMU_TARGET_CPUS)
		period->seconds = fmax(period->seconds, time / (double)n);
}

static const char *why_not_counted(const struct xpmu_counters *counters,
				   const struct xpmu_batch *batch, const struct xpmu_slot *slot,
				   const struct xpmu_tally *tally)
{
	const struct xpmu_plan *plan = counters->schedule.plan;
	double round = TURN_NS * (double)(plan->n_groups + 1) * (double)counters->targets.n;

	if (counters->options.flags & XPMU_COUNT_EXACT && slot->group >= counters->runs.n)
		return "its group had no run";
	if (counters->cpus.by_node && !tally->enabled &&
	    xpmu_spec_is_per_node(plan->request->xpmu, &slot->spec))
		return "another CPU counts it for the whole node";
	if (slot->spec.for_metric && xpmu_native_flaw(plan, slot, -1))
		return "its event would miscount on cores that run two threads";
	/* Readers of reports know an idle target by these very words. */
	if (!tally->enabled)
		return counters->gap ?: "nothing ran while it was being counted";
	/* Each short task may start with the same group, but a CPU goes round them all. */
	if (batch->crowded || plan->n_groups == 1 ||
	    (!xpmu_counters_inherit(counters) && tally->enabled > round))
		return plan->options.watchdog ?
			       "someone else, or the NMI watchdog, held the counters that it needs" :
			       "someone else held the counters that it needs";
	if (tally->enabled > round)
		return "its group never got the counters: someone else took them after the start, or each task was so short that it needs --exact";
	return "its group never got the counters: count for longer, or use --exact";
}

static void qualify(const struct xpmu_counters *counters, const struct xpmu_batch *batch,
		    const struct xpmu_slot *slot, const char *gap, struct xpmu_tally *tally)
{
	if (isnan(tally->scaled)) {
		tally->cause = why_not_counted(counters, batch, slot, tally);
		return;
	}
	if (!counters->cpus.by_node &&
	    xpmu_spec_is_per_node(counters->schedule.plan->request->xpmu, &slot->spec)) {
		tally->flags |= XPMU_APPROXIMATE;
		tally->cause =
			"northbridge events count the whole node, once for each running thread; -a counts them once";
	}
	/* A clock would have doubled the cost of each thread, for a case that is rare. */
	if (tally->running < tally->enabled && xpmu_counters_inherit(counters) &&
	    !counters->targets.with_clock) {
		tally->flags |= XPMU_APPROXIMATE;
		tally->cause = "someone else began to count, so tasks that ended may be underrated";
	}
	if (tally->running < tally->enabled && counters->targets.target->place.is_cgroup &&
	    !counters->targets.with_timers) {
		tally->flags |= XPMU_APPROXIMATE;
		tally->cause =
			"someone else began to count, and Linux may misjudge a cgroup's turns";
	}
	if (gap) {
		tally->flags |= XPMU_PARTIAL;
		tally->cause = gap;
	}
	/* The share shows what was out of sight, but the count is not scaled up to it. */
	if (counters->coverage > 0)
		tally->enabled /= counters->coverage;
}

/* Its tallies last until the next call. */
static struct xpmu_period tally_part(struct xpmu_counters *counters, size_t part)
{
	const struct xpmu_schedule *schedule = &counters->schedule;
	const char *gap = counters->gap ?: xpmu_runs_difference(&counters->runs);
	size_t n_slots = schedule->plan->n_slots, n = (1 + counters->cpus.nodes.n) * n_slots;
	struct xpmu_period period = {
		.tallies = counters->tallies,
		.node_tallies = counters->node_tallies,
		.nodes = counters->cpus.nodes.id,
		.n_nodes = counters->cpus.nodes.n,
	};

	memset(counters->sums, 0, n * sizeof(*counters->sums));
	add_part(counters, part, &period);
	for (size_t line = 0; line < n; line += n_slots) {
		const struct xpmu_batch *batch = schedule->batches;

		for (size_t slot = 0; slot < n_slots; slot++) {
			struct xpmu_tally *tally = &counters->tallies[line + slot];

			batch += slot == batch->first + batch->n;
			*tally = xpmu_sum_finish(&counters->sums[line + slot],
						 counters->options.split);
			qualify(counters, batch, &schedule->plan->slots[slot], gap, tally);
		}
	}
	return period;
}

/* An event that is seen through several groups weighs them differently in each part. */
static void add_up_parts(struct xpmu_counters *counters)
{
	struct xpmu_rows *rows = &counters->rows;

	for (size_t row = 0; row < rows->n_events; row++) {
		if (!isnan(rows->values[row].value))
			rows->values[row].value = 0;
	}
	for (size_t part = 0; part < counters->targets.n_parts; part++) {
		tally_part(counters, part);
		for (size_t row = 0; row < rows->n_events; row++) {
			double count = xpmu_rows_tally(rows, row, counters->tallies).scaled;

			if (!isnan(count))
				rows->values[row].value += count;
		}
	}
}

const char *xpmu_counters_part(const struct xpmu_counters *counters, size_t part)
{
	return part < counters->targets.n_parts ? counters->targets.parts[part].name : NULL;
}

int xpmu_counters_values(struct xpmu_counters *counters, size_t part,
			 const struct xpmu_value **values)
{
	struct xpmu_period period;
	ssize_t n;

	if (part != XPMU_WHOLE && part >= counters->targets.n_parts)
		return -ENOENT;
	period = tally_part(counters, part);
	n = xpmu_rows_fill(&counters->rows, &period);
	if (n > 0 && part == XPMU_WHOLE && counters->options.split &&
	    counters->schedule.plan->n_groups > 1)
		add_up_parts(counters);
	*values = counters->rows.values;
	return (int)n;
}
