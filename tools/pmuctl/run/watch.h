/* SPDX-License-Identifier: GPL-2.0 */
/* Waiting while counters count: for a deadline, or for the end. */
#ifndef PMUCTL_RUN_WATCH_H
#define PMUCTL_RUN_WATCH_H

#include "wait.h"

/* Counting ends with the command; without one, at a signal or with the last task. */
struct watch {
	struct xpmu_counters *counters;
	bool has_command;
	bool counts_command;
	bool is_attached; /* to tasks that were running */

	struct pollfd fds[3]; /* the signals, the counters' news, and a task that is still there */
	const char *tasks; /* the list, from that task on; or NULL */
	bool are_threads;

	double away_since; /* the deadline at which the last wait ended, or 0 */
	bool was_late; /* for a CPU that came online; the caller clears this */
};

void watch_init(struct watch *watch, struct xpmu_counters *counters,
		const struct xpmu_count_options *how, bool has_command);
void watch_free(struct watch *watch);
/* Returns true at the end, or false at the @deadline. */
bool watch_until(struct watch *watch, double deadline);

#endif
