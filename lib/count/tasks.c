// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <stdio.h>

#include "base/sys.h"
#include "ids.h"
#include "tasks.h"

#define ATTEMPTS 10

/* The number after a label such as "\nTgid:\t" in a task's status, or -1 */
static long status_number(const char *status, const char *label)
{
	const char *at = status ? strstr(status, label) : NULL;
	u64 number;

	if (!at)
		return -1;
	at += strlen(label);
	return xpmu_take_number(&at, 10, &number) ? (long)number : -1;
}

struct kin {
	long process, parent; /* -1 if the task has ended */
};

static int find_kin(long task, struct kin *kin)
{
	char *status = NULL;
	int result = xpmu_sys_read(&status, "/proc/%ld/status", task);

	kin->process = status_number(status, "\nTgid:\t");
	kin->parent = status_number(status, "\nPPid:\t");
	free(status);
	return result == -ENOMEM ? result : 0;
}

static int find_processes(struct xpmu_ids *processes, const struct xpmu_ids *tasks,
			  bool are_threads, struct xpmu_error *error)
{
	for (size_t i = 0; i < tasks->n; i++) {
		int task = tasks->id[i];
		struct kin kin;

		if (find_kin(task, &kin))
			return xpmu_fail_memory(error);
		if (kin.process < 0)
			return xpmu_fail(error, -ESRCH, "cannot count %d: No such process", task);
		if (!are_threads && kin.process != task)
			return xpmu_fail(error, -EINVAL, "%d is a thread of process %ld", task,
					 kin.process);
		if (xpmu_ids_add(processes, (int)kin.process))
			return xpmu_fail_memory(error);
	}
	return 0;
}

static int add_threads(struct xpmu_ids *threads, int process, struct xpmu_error *error)
{
	int result = xpmu_ids_add_threads(threads, process);

	if (result == -ENOMEM)
		return xpmu_fail_memory(error);
	errno = -result;
	return result ? xpmu_fail(error, result, "cannot read /proc/%d/task: %m", process) : 0;
}

static int add_target(struct xpmu_targets *targets, const struct xpmu_count_options *options,
		      int thread, struct xpmu_error *error)
{
	const struct xpmu_place place = {
		.pid = thread,
		.cpu = -1,
		.inherit = options->flags & XPMU_COUNT_INHERIT,
		.disabled = true,
	};
	char *command = NULL, name[96];

	if (!options->split)
		return xpmu_targets_add(targets, &place, NULL, false, error);
	if (xpmu_sys_read(&command, "/proc/%d/comm", thread) == -ENOMEM)
		return xpmu_fail_memory(error);
	snprintf(name, sizeof(name), "%.64s-%d", command ?: "", thread);
	free(command);
	return xpmu_targets_add(targets, &place, name, false, error);
}

/*
 * If a child inherits all of a thread's events, the kernel may swap theirs at a context
 * switch, and a half-built group can then take no further member. One event that is not
 * inherited prevents that. It must be of the same PMU, so it is the group's first again.
 */
static int open_held(struct xpmu_targets *targets, struct xpmu_target_state *target,
		     struct xpmu_error *error)
{
	const struct xpmu_batch first = { .n = 1 };
	struct xpmu_place place = target->place;
	int hold, result;

	place.inherit = false;
	result = xpmu_batch_open(targets->schedule->plan, &first, &place, &hold, error);
	result = result ?: xpmu_target_open(targets, target, error);
	xpmu_batch_close(&first, &hold);
	return result;
}

static int open_threads(struct xpmu_targets *targets, const struct xpmu_count_options *options,
			const struct xpmu_ids *threads, struct xpmu_error *error)
{
	int result = xpmu_targets_check_files(targets, threads->n, error);
	size_t n_open = 0;

	for (size_t i = 0; !result && i < threads->n; i++) {
		struct xpmu_target_state *target;

		result = add_target(targets, options, threads->id[i], error);
		if (result)
			break;
		target = &targets->target[i];
		result = xpmu_target_open(targets, target, error);
		/* Only a new leader is sure to be told that its thread has ended. */
		for (int tries = 2; result == -EINVAL && tries--;)
			result = open_held(targets, target, error);
		n_open += !result;
		if (result == -ESRCH)
			result = 0;
	}
	return result || n_open ? result : xpmu_fail(error, -ESRCH, "the processes have ended");
}

/* The id that Linux gave out last, or an error */
static long newest_task(void)
{
	char *load;
	int result = xpmu_sys_read(&load, "/proc/loadavg");
	long task = result ?: status_number(strrchr(load, ' '), " ");

	if (!result)
		free(load);
	return task;
}

/* Whether the processes have started a task that came after @newest, and is still there */
static int have_started_tasks(const struct xpmu_ids *processes, long newest)
{
	long now = newest_task();

	if (now == -ENOMEM || newest == -ENOMEM)
		return -ENOMEM;
	if (newest < 0 || now < newest)
		return true;
	for (long task = now; task > newest; task--) {
		struct kin kin;

		if (find_kin(task, &kin))
			return -ENOMEM;
		if (xpmu_ids_have(processes, (int)kin.process) ||
		    xpmu_ids_have(processes, (int)kin.parent))
			return true;
	}
	return false;
}

/*
 * A task that starts while we attach inherits all of the counters, some or none, and
 * nothing tells which. Returns 1 if one has.
 */
static int try_attaching(struct xpmu_targets *targets, const struct xpmu_count_options *options,
			 const struct xpmu_ids *tasks, const struct xpmu_ids *processes,
			 struct xpmu_error *error)
{
	bool whole = options->target == XPMU_TARGET_PROCESSES;
	long newest = newest_task();
	struct xpmu_ids threads = {};
	int result = 0;

	xpmu_targets_clear(targets);
	for (size_t i = 0; whole && !result && i < processes->n; i++)
		result = add_threads(&threads, processes->id[i], error);
	result = result ?: open_threads(targets, options, whole ? &threads : tasks, error);
	free(threads.id);
	if (result || !(options->flags & XPMU_COUNT_INHERIT))
		return result;
	result = have_started_tasks(processes, newest);
	return result < 0 ? xpmu_fail_memory(error) : result;
}

static int audit_tasks(struct xpmu_audit *audit, const struct xpmu_count_options *options,
		       const struct xpmu_ids *tasks)
{
	unsigned int scope = 0;
	int result = 0;

	if (options->flags & XPMU_COUNT_INHERIT)
		scope = XPMU_AUDIT_CHILDREN |
			(options->target == XPMU_TARGET_PROCESSES ? XPMU_AUDIT_THREADS : 0);
	for (size_t i = 0; !result && i < tasks->n; i++)
		result = xpmu_audit_add(audit, tasks->id[i], scope);
	return result;
}

int xpmu_tasks_attach(struct xpmu_targets *targets, struct xpmu_audit *audit,
		      const struct xpmu_count_options *options, struct xpmu_error *error)
{
	struct xpmu_ids tasks = {}, processes = {};
	int result = xpmu_ids_add_tasks(&tasks, options->ids ?: "", error);

	result = result ?:
			  find_processes(&processes, &tasks, options->target == XPMU_TARGET_THREADS,
					 error);
	for (int left = result ? 0 : ATTEMPTS; left--;) {
		result = try_attaching(targets, options, &tasks, &processes, error);
		if (result <= 0)
			break;
	}
	if (result >= 0 && audit_tasks(audit, options, &tasks))
		result = xpmu_fail_memory(error);
	free(tasks.id);
	free(processes.id);
	return result;
}
