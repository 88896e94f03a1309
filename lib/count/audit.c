// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "audit.h"
#include "base/sys.h"
#include "targets.h"

/* A look would have to ask each thread for its children. */
#define MOST_PARENT_THREADS 16
#define MOST_GENERATIONS 64
/* A verdict covers about this much CPU time at most, since the allowance grows with it. */
#define VERDICT_SECONDS 1

struct xpmu_audited {
	int task;
	unsigned int scope;
	struct xpmu_ids strangers; /* its children from before, which have no counters */
	size_t n_strangers; /* of those, the ones that it has not reaped */
	struct xpmu_usage last;
	bool is_gone;
};

/*
 * What one look has found. Whatever it overlooks makes the sum too small, and so can
 * never pass for time that the counters have missed.
 */
struct sight {
	struct xpmu_usage usage;
	double error; /* by which the ticks may be rounded down */
	size_t n_strangers;
};

struct task_times {
	u64 user, system, children_user, children_system; /* in ticks */
	long n_threads;
};

/* The fields of "stat" from the 14th on. The second, a name, may hold any character. */
static int read_times(int task, bool whole, struct task_times *times)
{
	int result, n;
	char *text;

	result = whole ? xpmu_sys_read(&text, "/proc/%d/stat", task) :
			 xpmu_sys_read(&text, "/proc/%d/task/%d/stat", task, task);
	if (result)
		return result;
	/* NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers */
	n = sscanf(strrchr(text, ')') ?: "",
		   ") %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %llu %llu %llu %llu %*s %*s %ld",
		   &times->user, &times->system, &times->children_user, &times->children_system,
		   &times->n_threads);
	free(text);
	return n == 5 ? 0 : -ESRCH;
}

static void add_times(struct sight *sight, const struct task_times *times, bool with_children)
{
	double tick = 1 / (double)sysconf(_SC_CLK_TCK);
	double reaped = tick * (double)(times->children_user + times->children_system);

	sight->usage.cpu += tick * (double)(times->user + times->system);
	sight->usage.system += tick * (double)times->system;
	sight->error += 4 * tick;
	if (!with_children)
		return;
	sight->usage.cpu += reaped;
	sight->usage.system += tick * (double)times->children_system;
	sight->usage.ends += reaped;
}

static int add_children(struct xpmu_ids *children, int process, long n_threads)
{
	struct xpmu_ids threads = {};
	int result = n_threads == 1 ? xpmu_ids_add(&threads, process) :
				      xpmu_ids_add_threads(&threads, process);

	for (size_t i = 0; !result && i < threads.n; i++) {
		char *list;

		result = xpmu_sys_read(&list, "/proc/%d/task/%d/children", process, threads.id[i]);
		if (!result && *list)
			result = xpmu_ids_add_tasks(children, list, NULL);
		free(list);
	}
	free(threads.id);
	return result;
}

/* A parent comes before its children, so one that it reaps meanwhile is not seen twice. */
/* NOLINTNEXTLINE(misc-no-recursion): MOST_GENERATIONS bounds it */
static int look_at(struct sight *sight, int task, unsigned int scope,
		   const struct xpmu_ids *strangers, unsigned int generation)
{
	struct xpmu_ids children = {};
	struct task_times times;
	int result = read_times(task, scope & XPMU_AUDIT_THREADS, &times);

	if (result)
		return result;
	add_times(sight, &times, scope & XPMU_AUDIT_CHILDREN);
	if (scope & XPMU_AUDIT_CHILDREN && times.n_threads <= MOST_PARENT_THREADS &&
	    generation < MOST_GENERATIONS)
		result = add_children(&children, task, times.n_threads);
	for (size_t i = 0; result != -ENOMEM && i < children.n; i++) {
		if (strangers && xpmu_ids_have(strangers, children.id[i]))
			sight->n_strangers++;
		else
			result = look_at(sight, children.id[i],
					 XPMU_AUDIT_THREADS | XPMU_AUDIT_CHILDREN, NULL,
					 generation + 1);
	}
	free(children.id);
	return result == -ENOMEM ? result : 0;
}

/* Reaping adds a stranger's whole life to its parent's, so such a look only starts afresh. */
static int look(struct xpmu_audit *audit, struct xpmu_audited *audited, bool afresh)
{
	struct sight sight = {};
	int result = look_at(&sight, audited->task, audited->scope, &audited->strangers, 0);

	if (!result && sight.n_strangers < audited->n_strangers) {
		audited->n_strangers = sight.n_strangers;
		sight = (struct sight){};
		result = look_at(&sight, audited->task, audited->scope, &audited->strangers, 0);
		afresh = true;
	}
	if (result) {
		audited->is_gone = true;
		return result == -ENOMEM ? result : 0;
	}
	if (afresh) {
		audit->missed -= sight.error;
	} else {
		audit->missed += sight.usage.cpu - audited->last.cpu;
		audit->used.cpu += sight.usage.cpu - audited->last.cpu;
		audit->used.system += sight.usage.system - audited->last.system;
		audit->used.ends += sight.usage.ends - audited->last.ends;
	}
	audited->last = sight.usage;
	return 0;
}

static int look_at_all(struct xpmu_audit *audit, bool afresh)
{
	int result = 0;

	for (size_t i = 0; !result && i < audit->n; i++)
		result = audit->tasks[i].is_gone ? 0 : look(audit, &audit->tasks[i], afresh);
	return result;
}

int xpmu_audit_resume(struct xpmu_audit *audit)
{
	return look_at_all(audit, true);
}

int xpmu_audit_look(struct xpmu_audit *audit)
{
	return look_at_all(audit, false);
}

/* /proc does not say which thread's children a process has reaped. */
static int find_strangers(struct xpmu_audited *audited)
{
	long most_threads = audited->scope & XPMU_AUDIT_THREADS ? MOST_PARENT_THREADS : 1;
	struct task_times times;
	int result = read_times(audited->task, false, &times);

	if (!result)
		result = times.n_threads > most_threads ?
				 -E2BIG :
				 add_children(&audited->strangers, audited->task, times.n_threads);
	if (result)
		audited->scope &= ~XPMU_AUDIT_CHILDREN;
	else
		audited->n_strangers = audited->strangers.n;
	return result == -ENOMEM ? result : 0;
}

int xpmu_audit_add(struct xpmu_audit *audit, int task, unsigned int scope)
{
	struct xpmu_audited *audited;

	if (!XPMU_RESERVE(audit->tasks, audit->capacity, audit->n))
		return -ENOMEM;
	audited = &audit->tasks[audit->n++];
	*audited = (struct xpmu_audited){ task, scope };
	return scope & XPMU_AUDIT_CHILDREN && !(scope & XPMU_AUDIT_NEW) ? find_strangers(audited) :
									  0;
}

/*
 * The end of each task is outside its counters. That is system time: under half of it, even
 * where a command does nothing but fork. But a task that no tick has hit is charged only user
 * time, so a fifth of the time in which tasks have ended is allowed too.
 */
double xpmu_audit_allowance(const struct xpmu_usage *used)
{
	return 0.6 * fmax(used->system, 0) + 0.2 * fmax(used->ends, 0) + 0.02 * used->cpu +
	       CLOCK_SLACK_SECONDS;
}

double xpmu_audit_judge(struct xpmu_audit *audit, double counted_seconds)
{
	const struct xpmu_usage *used = &audit->used;
	double share = 1;

	audit->missed -= counted_seconds;
	/* An interval may be too short to prove anew that the program is still there. */
	audit->was_hidden = used->cpu > 0 &&
			    audit->missed > (audit->was_hidden ? used->cpu / 4 :
								 xpmu_audit_allowance(used));
	if (audit->was_hidden) {
		share = counted_seconds / (counted_seconds + audit->missed);
		audit->found += audit->missed;
	}
	if (audit->was_hidden || used->cpu > VERDICT_SECONDS) {
		audit->used = (struct xpmu_usage){};
		audit->missed = fmin(audit->missed, 0);
	}
	return share;
}

void xpmu_audit_clear(struct xpmu_audit *audit)
{
	for (size_t i = 0; i < audit->n; i++)
		free(audit->tasks[i].strangers.id);
	free(audit->tasks);
	*audit = (struct xpmu_audit){};
}
