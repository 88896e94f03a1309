/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One of the kernel's groups, on one thread or CPU. */
#ifndef XPMU_COUNT_BATCH_H
#define XPMU_COUNT_BATCH_H

#include <sys/types.h>

#include "plan/plan.h"

/* Slots that the kernel takes as one group: a plan's counted slots, or one other */
struct xpmu_batch {
	u32 first, n;
	bool crowded; /* in a trial, others held the counters that it needs */
};

/* Where and how to count. For the calling thread, all is 0 but @cpu. */
struct xpmu_place {
	pid_t pid; /* -1 for a whole CPU */
	int cpu; /* -1 for any */
	bool is_cgroup; /* @pid is a descriptor of its directory */
	bool inherit;
	bool disabled, until_exec;
	bool skip_per_node; /* another CPU counts this one's node */
	bool skip_flawed; /* a metric goes without an event that would miscount */
};

/*
 * Opens all of the batch or none. @fds and @readings start at its first slot. A slot
 * that is not open has -1, and is not read.
 */
int xpmu_batch_open(const struct xpmu_plan *plan, const struct xpmu_batch *batch,
		    const struct xpmu_place *place, int *fds, struct xpmu_error *error);
void xpmu_batch_close(const struct xpmu_batch *batch, int *fds);
int xpmu_batch_switch(const struct xpmu_batch *batch, const int *fds, bool on);
/*
 * One read(), which also gives the members that only their mapped pages keep open. It
 * fails with -ECHILD while a task that inherits the batch starts or ends.
 */
int xpmu_batch_read_timed(const struct xpmu_batch *batch, const int *fds, int timer,
			  struct xpmu_reading *readings);

static inline int xpmu_batch_read(const struct xpmu_batch *batch, const int *fds,
				  struct xpmu_reading *readings)
{
	return xpmu_batch_read_timed(batch, fds, -1, readings);
}

/* Adds a clock to an open batch. Given to a read, its count replaces the time running. */
int xpmu_batch_open_timer(const struct xpmu_batch *batch, const int *fds,
			  const struct xpmu_place *place, int *timer, struct xpmu_error *error);

/* A PERF_COUNT_SW_* event that needs no privilege. The calls above take it as xpmu_lone_batch. */
int xpmu_batch_open_software(u64 code, const struct xpmu_place *place, int *fd,
			     struct xpmu_error *error);
extern const struct xpmu_batch xpmu_lone_batch;

/* Whether the kernel has taken an event from its task. It must not be inherited. */
bool xpmu_event_has_ended(int fd);

#endif
