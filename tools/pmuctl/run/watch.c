// SPDX-License-Identifier: GPL-2.0

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "command.h"
#include "watch.h"

/* Nothing tells of a setuid program's start, nor before Linux 6.9 of a thread's end. */
#define LOOK_SECONDS 0.1

/* A slow reader can keep us from the news for longer than this. */
#define LATE_SECONDS 0.05

enum {
	SIGNALS,
	NEWS,
	TASK
};

static void close_task(struct watch *watch)
{
	if (watch->fds[TASK].fd >= 0)
		close(watch->fds[TASK].fd);
	watch->fds[TASK] = (struct pollfd){ -1, POLLIN };
}

static bool thread_is_there(pid_t thread)
{
	char *status = read_file("/proc/%d/status", thread);
	bool there = status && !strstr(status, "\nState:\tZ");

	free(status);
	return there;
}

static bool is_there(struct watch *watch, pid_t task)
{
	struct pollfd *process = &watch->fds[TASK];

	if (watch->are_threads)
		return thread_is_there(task);
	if (process->fd >= 0)
		return !process->revents;
	process->fd = (int)syscall(SYS_pidfd_open, task, 0);
	if (process->fd < 0 && errno != ESRCH)
		fail("cannot watch process %d: %m", task);
	return process->fd >= 0;
}

/* All must end, so it is enough to wait for one after the other. */
static bool tasks_have_ended(struct watch *watch)
{
	for (;;) {
		char *rest;
		long task = strtol(watch->tasks + strspn(watch->tasks, ", \t\r\n"), &rest, 10);

		if (!task)
			return true;
		if (is_there(watch, (pid_t)task))
			return false;
		close_task(watch);
		watch->tasks = rest;
	}
}

void watch_init(struct watch *watch, struct xpmu_counters *counters,
		const struct xpmu_count_options *how, bool has_command)
{
	*watch = (struct watch){
		.counters = counters,
		.has_command = has_command,
		.fds[NEWS] = { xpmu_counters_fd(counters), POLLIN },
		.fds[TASK] = { -1, POLLIN },
		.tasks = has_command || how->target == XPMU_TARGET_CPUS ? NULL : how->ids,
		.are_threads = how->target == XPMU_TARGET_THREADS,
		.counts_command = how->target == XPMU_TARGET_COMMAND,
		.is_attached = how->target == XPMU_TARGET_THREADS ||
			       how->target == XPMU_TARGET_PROCESSES,
	};
}

void watch_free(struct watch *watch)
{
	close_task(watch);
}

/* Returns whether a CPU has come online. */
static bool follow(struct watch *watch)
{
	struct xpmu_error error;

	return insist(xpmu_counters_follow(watch->counters, &error), &error);
}

bool watch_until(struct watch *watch, double deadline)
{
	if (watch->away_since && seconds_now() - watch->away_since > LATE_SECONDS)
		watch->was_late |= follow(watch);
	watch->away_since = 0;
	for (;;) {
		double wake = deadline;
		bool woken;

		if (!watch->has_command &&
		    (signals_interrupted() || (watch->tasks && tasks_have_ended(watch))))
			return true;
		if (watch->is_attached)
			wake = fmin(deadline, seconds_now() + LOOK_SECONDS);

		woken = wait_for_any(watch->fds, ARRAY_SIZE(watch->fds), wake);
		if (watch->fds[NEWS].revents || (watch->is_attached && wake < deadline) ||
		    (watch->counts_command && watch->fds[SIGNALS].revents && command_has_ended()))
			follow(watch);
		if (watch->has_command && watch->fds[SIGNALS].revents && !command_is_running())
			return true;
		if (woken ? seconds_now() >= deadline : wake == deadline) {
			watch->away_since = deadline;
			return false;
		}
	}
}
