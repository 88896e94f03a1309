// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <sys/resource.h>
#include <time.h>

#include "base/sys.h"
#include "targets.h"

/* For the standard streams, a report and the like */
#define SPARE_FILES 16

/* A task in the middle of starting or ending may have to get a CPU first. */
#define QUICK_READS 10
#define MOST_READS 2000
#define PAUSE_NS 500000

static const char unreadable[] =
	"tasks started and ended so fast that some counts went to another period";

#define for_each_batch(batch, targets)                                      \
	for (const struct xpmu_batch *(batch) =                             \
		     (targets)->schedule->batches + (targets)->first_batch; \
	     (batch) < (targets)->schedule->batches + (targets)->end_batch; (batch)++)

int xpmu_targets_check_files(const struct xpmu_targets *targets, size_t n_targets,
			     struct xpmu_error *error)
{
	size_t each = targets->with_clock;
	struct rlimit limit;
	u64 needed;

	for_each_batch(batch, targets)
		each += batch->n + targets->with_timers;
	needed = (u64)each * n_targets + SPARE_FILES;
	if (getrlimit(RLIMIT_NOFILE, &limit) || needed <= limit.rlim_cur)
		return 0;
	return xpmu_fail(
		error, -EMFILE,
		"%zu counters on each of %zu CPUs or threads need %llu open files, but the %s is %llu",
		each, n_targets, needed,
		limit.rlim_cur == limit.rlim_max ? "hard limit (ulimit -Hn)" : "limit (ulimit -n)",
		(u64)limit.rlim_cur);
}

/* Returns the part, which it adds if need be; or NULL. */
static struct xpmu_part *find_part(struct xpmu_targets *targets, const char *name, bool shared)
{
	struct xpmu_part *part;

	/* Neighbours tend to share a part, so the last is the likeliest. */
	for (size_t i = targets->n_parts; shared && i--;) {
		if (!strcmp(targets->parts[i].name, name))
			return &targets->parts[i];
	}
	if (!XPMU_RESERVE(targets->parts, targets->parts_capacity, targets->n_parts))
		return NULL;
	part = &targets->parts[targets->n_parts];
	*part = (struct xpmu_part){ strdup(name), NO_TARGET };
	if (!part->name)
		return NULL;
	targets->n_parts++;
	return part;
}

int xpmu_targets_add(struct xpmu_targets *targets, const struct xpmu_place *place, const char *name,
		     bool shared, struct xpmu_error *error)
{
	size_t n = xpmu_clock_slot(targets) + 1;
	struct xpmu_target_state *target;
	struct xpmu_reading *readings;
	struct xpmu_part *part;

	if (!XPMU_RESERVE(targets->target, targets->capacity, targets->n))
		return xpmu_fail_memory(error);
	readings = calloc(n, 2 * (sizeof(*readings) + sizeof(*target->fds)));
	part = readings && name ? find_part(targets, name, shared) : NULL;
	if (!readings || (name && !part)) {
		free(readings);
		return xpmu_fail_memory(error);
	}

	target = &targets->target[targets->n];
	*target = (struct xpmu_target_state){
		.place = *place,
		.node = -1,
		.last = readings,
		.period = readings + n,
		.fds = (int *)(readings + 2 * n),
		.timers = (int *)(readings + 2 * n) + n,
	};
	target->place.skip_flawed = true;
	for (size_t slot = 0; slot < n; slot++)
		target->fds[slot] = target->timers[slot] = -1;
	if (part) {
		target->next_of_part = part->first_target;
		part->first_target = targets->n;
	}
	targets->n++;
	return 0;
}

void xpmu_targets_clear(struct xpmu_targets *targets)
{
	for (size_t t = 0; t < targets->n; t++) {
		xpmu_target_close(targets, &targets->target[t]);
		free(targets->target[t].last);
	}
	for (size_t i = 0; i < targets->n_parts; i++)
		free(targets->parts[i].name);
	free(targets->target);
	free(targets->parts);
	targets->target = NULL;
	targets->parts = NULL;
	targets->n = targets->capacity = 0;
	targets->n_parts = targets->parts_capacity = 0;
}

static void close_files(const struct xpmu_targets *targets, struct xpmu_target_state *target)
{
	for_each_batch(batch, targets) {
		xpmu_batch_close(&xpmu_lone_batch, &target->timers[batch->first]);
		xpmu_batch_close(batch, &target->fds[batch->first]);
	}
	xpmu_batch_close(&xpmu_lone_batch, &target->fds[xpmu_clock_slot(targets)]);
	target->is_open = false;
}

static int switch_target(const struct xpmu_targets *targets, const struct xpmu_target_state *target,
			 bool on, struct xpmu_error *error)
{
	int result = xpmu_batch_switch(&xpmu_lone_batch, &target->fds[xpmu_clock_slot(targets)],
				       on);

	for_each_batch(batch, targets)
		result = result ?: xpmu_batch_switch(batch, &target->fds[batch->first], on);
	if (result)
		xpmu_fail(error, result, "cannot %s a counter: %m", on ? "start" : "stop");
	return result;
}

int xpmu_targets_switch(struct xpmu_targets *targets, bool on, struct xpmu_error *error)
{
	int result = 0;

	targets->running = on;
	for (size_t t = 0; !result && t < targets->n; t++)
		result = switch_target(targets, &targets->target[t], on, error);
	return result;
}

static int open_batch(const struct xpmu_targets *targets, struct xpmu_target_state *target,
		      const struct xpmu_batch *batch, struct xpmu_error *error)
{
	const struct xpmu_plan *plan = targets->schedule->plan;
	int *fds = &target->fds[batch->first];
	int result = xpmu_batch_open(plan, batch, &target->place, fds, error);

	if (result || !targets->with_timers ||
	    !xpmu_spec_takes_counter(&plan->slots[batch->first].spec))
		return result;
	return xpmu_batch_open_timer(batch, fds, &target->place, &target->timers[batch->first],
				     error);
}

int xpmu_target_open(struct xpmu_targets *targets, struct xpmu_target_state *target,
		     struct xpmu_error *error)
{
	int result = 0;

	for_each_batch(batch, targets)
		result = result ?: open_batch(targets, target, batch, error);
	if (!result && targets->with_clock)
		result = xpmu_batch_open_software(PERF_COUNT_SW_TASK_CLOCK, &target->place,
						  &target->fds[xpmu_clock_slot(targets)], error);
	if (!result && targets->running)
		result = switch_target(targets, target, true, error);
	if (result)
		close_files(targets, target);
	target->is_open = !result;
	target->opened_late = targets->running;
	return result;
}

void xpmu_target_close(const struct xpmu_targets *targets, struct xpmu_target_state *target)
{
	close_files(targets, target);
	memset(target->last, 0, (xpmu_clock_slot(targets) + 1) * sizeof(*target->last));
}

static struct xpmu_reading minus(const struct xpmu_reading *a, const struct xpmu_reading *b)
{
	return (struct xpmu_reading){ a->count - b->count, a->enabled - b->enabled,
				      a->running - b->running };
}

/* Kernels that do not answer ECHILD leave out the counts of a task that is ending. */
static bool went_back(const struct xpmu_reading *now, const struct xpmu_reading *last, size_t n)
{
	for (size_t i = 0; i < n; i++) {
		if ((int64_t)(now[i].count - last[i].count) < 0 ||
		    (int64_t)(now[i].enabled - last[i].enabled) < 0 ||
		    (int64_t)(now[i].running - last[i].running) < 0)
			return true;
	}
	return false;
}

/* Puts the totals so far into @now, which has zeroes for the slots that are closed. */
static int read_patiently(struct xpmu_targets *targets, const struct xpmu_target_state *target,
			  const struct xpmu_batch *batch, struct xpmu_reading *now,
			  struct xpmu_error *error)
{
	const struct xpmu_reading *last = &target->last[batch->first];

	memset(now, 0, batch->n * sizeof(*now));
	for (int reads = 1; reads <= MOST_READS; reads++) {
		int result = xpmu_batch_read_timed(batch, &target->fds[batch->first],
						   target->timers[batch->first], now);

		if (result && result != -ECHILD) {
			errno = -result;
			return xpmu_fail(error, result, "cannot read a counter: %m");
		}
		if (!result && !(target->place.inherit && went_back(now, last, batch->n)))
			return 0;
		if (reads >= QUICK_READS)
			nanosleep(&(struct timespec){ .tv_nsec = PAUSE_NS }, NULL);
	}
	memcpy(now, last, batch->n * sizeof(*now));
	targets->was_unreadable = true;
	targets->gap = unreadable;
	return 0;
}

int xpmu_target_retire(struct xpmu_targets *targets, struct xpmu_target_state *target,
		       struct xpmu_error *error)
{
	struct xpmu_reading now[XPMU_MAX_GROUP];

	for_each_batch(batch, targets) {
		struct xpmu_reading *last = &target->last[batch->first];
		int result = read_patiently(targets, target, batch, now, error);

		if (result)
			return result;
		/* New counters start at 0, so that is where these have ended. It may wrap. */
		for (size_t i = 0; i < batch->n; i++)
			last[i] = minus(&last[i], &now[i]);
	}
	close_files(targets, target);
	return 0;
}

static int read_batch(struct xpmu_targets *targets, struct xpmu_target_state *target,
		      const struct xpmu_batch *batch, struct xpmu_error *error)
{
	struct xpmu_reading now[XPMU_MAX_GROUP];
	int result = read_patiently(targets, target, batch, now, error);

	for (size_t i = 0, slot = batch->first; !result && i < batch->n; i++, slot++) {
		target->period[slot] = minus(&now[i], &target->last[slot]);
		target->last[slot] = now[i];
		/* A timer is not read at the very moment that the times are. */
		if (targets->with_timers &&
		    target->period[slot].running > target->period[slot].enabled)
			target->period[slot].running = target->period[slot].enabled;
	}
	return result;
}

/* Adds the time that Linux has lost to the slot's period. */
static void restore_waiting(const struct xpmu_targets *targets, struct xpmu_target_state *target,
			    size_t slot)
{
	size_t clock = xpmu_clock_slot(targets);
	struct xpmu_reading *period = &target->period[slot];
	int64_t lost = (int64_t)(target->period[clock].count - period->enabled);
	int64_t lost_in_all = (int64_t)(target->last[clock].count - target->last[slot].enabled);

	/* A read that came late has made its period long, and the next one short. */
	if (lost > lost_in_all)
		lost = lost_in_all;
	/*
	 * The clock also runs a little apart, by the cost of switching counters. So one that
	 * never waited, by its own account, is believed if it is alone or close to the clock.
	 */
	if (period->running == period->enabled &&
	    (!targets->takes_turns || lost < (int64_t)period->enabled / 8))
		return;
	if (lost > 0)
		period->enabled += lost;
}

static int read_target(struct xpmu_targets *targets, struct xpmu_target_state *target,
		       struct xpmu_error *error)
{
	const struct xpmu_batch clock = { xpmu_clock_slot(targets), 1 };
	const struct xpmu_slot *slots = targets->schedule->plan->slots;
	int result = targets->with_clock ? read_batch(targets, target, &clock, error) : 0;

	for_each_batch(batch, targets) {
		result = result ?: read_batch(targets, target, batch, error);
		if (!targets->with_clock || !xpmu_spec_takes_counter(&slots[batch->first].spec))
			continue;
		for (size_t i = 0; i < batch->n; i++)
			restore_waiting(targets, target, batch->first + i);
	}
	return result;
}

int xpmu_targets_read(struct xpmu_targets *targets, struct xpmu_error *error)
{
	int result = 0;

	/* This period gets what the last one missed. */
	if (targets->was_unreadable)
		targets->gap = unreadable;
	targets->was_unreadable = false;
	for (size_t t = 0; !result && t < targets->n; t++)
		result = read_target(targets, &targets->target[t], error);
	return result;
}

u64 xpmu_target_time(const struct xpmu_targets *targets, const struct xpmu_target_state *target)
{
	u64 most = 0;

	if (targets->with_clock)
		return target->period[xpmu_clock_slot(targets)].count;
	for_each_batch(batch, targets) {
		for (size_t slot = batch->first; slot < batch->first + batch->n; slot++) {
			if (target->period[slot].enabled > most)
				most = target->period[slot].enabled;
		}
	}
	return most;
}
