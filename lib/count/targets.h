/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A target is one thread, one CPU, or one cgroup on one CPU, with all of its counters. */
#ifndef XPMU_COUNT_TARGETS_H
#define XPMU_COUNT_TARGETS_H

#include "schedule.h"

#define NS_PER_SECOND 1e9
/* Two of the kernel's clocks may differ by this much, if one moves only at each tick. */
#define CLOCK_SLACK_SECONDS 0.025
#define NO_TARGET SIZE_MAX

struct xpmu_target_state {
	struct xpmu_place place;
	int node; /* AMD's, or -1 */
	bool is_open;
	bool opened_late; /* after the period began */
	size_t next_of_part;

	/* Each has an entry for each slot, and then one for the clock. */
	struct xpmu_reading *last; /* what the next reading is measured from */
	struct xpmu_reading *period;
	int *fds;
	int *timers; /* at each batch's first slot */
};

struct xpmu_part {
	char *name;
	size_t first_target;
};

struct xpmu_targets {
	const struct xpmu_schedule *schedule;
	size_t first_batch, end_batch; /* those to open and read */
	/*
	 * When a task ends, Linux forgets how long its groups had been waiting. So tasks
	 * get a clock, which waits for nothing.
	 */
	bool with_clock;
	/* Linux 6.12 books a cgroup's time to the wrong groups, so each times its own turns. */
	bool with_timers;
	bool takes_turns; /* as far as was known at the start */
	bool running;

	struct xpmu_target_state *target;
	size_t n, capacity;
	struct xpmu_part *parts;
	size_t n_parts, parts_capacity;

	/* Why the period that is going on is partial, or NULL */
	const char *gap;
	bool was_unreadable;
};

static inline size_t xpmu_clock_slot(const struct xpmu_targets *targets)
{
	return targets->schedule->plan->n_slots;
}

/* Refuses @n_targets if their descriptors could never be had. */
int xpmu_targets_check_files(const struct xpmu_targets *targets, size_t n_targets,
			     struct xpmu_error *error);
/*
 * Adds a closed target, at the end. It joins the part of that name, if @part is not NULL;
 * only a @shared name is looked for among the others.
 */
int xpmu_targets_add(struct xpmu_targets *targets, const struct xpmu_place *place, const char *part,
		     bool shared, struct xpmu_error *error);
/* Closes and forgets all targets. */
void xpmu_targets_clear(struct xpmu_targets *targets);

/* Opens all of its counters or none, and starts them if the others are running. */
int xpmu_target_open(struct xpmu_targets *targets, struct xpmu_target_state *target,
		     struct xpmu_error *error);
/* Closes it, and drops what it has counted since the last period. */
void xpmu_target_close(const struct xpmu_targets *targets, struct xpmu_target_state *target);
/* Closes it, but keeps that for the period that is going on. */
int xpmu_target_retire(struct xpmu_targets *targets, struct xpmu_target_state *target,
		       struct xpmu_error *error);

int xpmu_targets_switch(struct xpmu_targets *targets, bool on, struct xpmu_error *error);
/* Fills in each target's period. */
int xpmu_targets_read(struct xpmu_targets *targets, struct xpmu_error *error);
/* The nanoseconds for which it was on a CPU in that period */
u64 xpmu_target_time(const struct xpmu_targets *targets, const struct xpmu_target_state *target);

#endif
