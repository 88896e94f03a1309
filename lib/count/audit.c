// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "audit.h"
#include "base/sys.h"
#include "targets.h"

/* Each look has to ask each thread for its children. */
#define MOST_PARENT_THREADS 64
/* A verdict covers about this much CPU time at most, since the allowance grows with it. */
#define VERDICT_SECONDS 1
/* Linux's PF_EXITING */
#define TASK_IS_EXITING 0x4

/* What /proc says of a task. The times are in ticks. */
struct task_state {
	u64 user, system, reaped_user, reaped_system, start;
	unsigned int flags;
	long n_threads;
};

struct xpmu_audited {
	int task;
	unsigned int scope;
	bool is_seen;
	bool is_stranger; /* a child from before the counters */
	struct task_state last;
};

/* What one look has found since the last, in ticks */
struct sight {
	struct xpmu_ids known;
	u64 own, reaped, system, vanished;
	bool saw_end;
	bool is_first;
};

static double ticks_per_second(void)
{
	return (double)sysconf(_SC_CLK_TCK);
}

/* The second field of "stat", a name, may hold any character. */
static int read_state(const struct xpmu_audited *audited, struct task_state *state)
{
	int task = audited->task, result, n;
	char *text;

	result = audited->scope & XPMU_AUDIT_THREADS ?
			 xpmu_sys_read(&text, "/proc/%d/stat", task) :
			 xpmu_sys_read(&text, "/proc/%d/task/%d/stat", task, task);
	if (result)
		return result;
	/* NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers */
	n = sscanf(
		strrchr(text, ')') ?: "",
		") %*s %*s %*s %*s %*s %*s %u %*s %*s %*s %*s %llu %llu %llu %llu %*s %*s %ld %*s %llu",
		&state->flags, &state->user, &state->system, &state->reaped_user,
		&state->reaped_system, &state->n_threads, &state->start);
	free(text);
	return n != 7 || (audited->is_seen && state->start != audited->last.start) ? -ESRCH : 0;
}

static int append(struct xpmu_audit *audit, int task, unsigned int scope)
{
	if (!XPMU_RESERVE(audit->tasks, audit->capacity, audit->n))
		return -ENOMEM;
	audit->tasks[audit->n++] = (struct xpmu_audited){ task, scope };
	return 0;
}

int xpmu_audit_add(struct xpmu_audit *audit, int task, unsigned int scope)
{
	struct timespec now;

	if (!(scope & XPMU_AUDIT_NEW) && !clock_gettime(CLOCK_BOOTTIME, &now))
		audit->since = (u64)(ticks_per_second() *
				     ((double)now.tv_sec + (double)now.tv_nsec / NS_PER_SECOND));
	return append(audit, task, scope);
}

static int list_children(struct xpmu_ids *children, const struct xpmu_audited *parent)
{
	struct xpmu_ids threads = {};
	int result = parent->scope & XPMU_AUDIT_THREADS && parent->last.n_threads > 1 ?
			     xpmu_ids_add_threads(&threads, parent->task) :
			     xpmu_ids_add(&threads, parent->task);

	for (size_t i = 0; result != -ENOMEM && i < threads.n; i++) {
		char *list;

		result = xpmu_sys_read(&list, "/proc/%d/task/%d/children", parent->task,
				       threads.id[i]);
		if (!result && *list)
			result = xpmu_ids_add_tasks(children, list, NULL);
		free(list);
	}
	free(threads.id);
	return result;
}

/* Appends those that are new. Once known, a child is followed even if it is orphaned. */
static int find_children(struct xpmu_audit *audit, struct sight *sight,
			 const struct xpmu_audited *parent)
{
	const unsigned int scope = XPMU_AUDIT_THREADS | XPMU_AUDIT_CHILDREN | XPMU_AUDIT_NEW;
	bool whole = parent->scope & XPMU_AUDIT_THREADS;
	struct xpmu_ids children = {};
	int result;

	/* /proc does not say which thread's children a process has reaped. */
	if (parent->last.n_threads > (whole ? MOST_PARENT_THREADS : 1))
		audit->doubts_reaped = true;
	if (whole && parent->last.n_threads > MOST_PARENT_THREADS)
		return 0;
	result = list_children(&children, parent);
	if (result == -ENOENT && !xpmu_sys_has("/proc/thread-self/children"))
		audit->doubts_reaped = true;
	for (size_t i = 0; result != -ENOMEM && i < children.n; i++) {
		if (!xpmu_ids_have(&sight->known, children.id[i]))
			result = xpmu_ids_add(&sight->known, children.id[i]) ?:
					 append(audit, children.id[i], scope);
	}
	free(children.id);
	return result == -ENOMEM ? result : 0;
}

static u64 own_time(const struct task_state *state)
{
	return state->user + state->system;
}

static u64 reaped_time(const struct task_state *state)
{
	return state->reaped_user + state->reaped_system;
}

/* Of those that started in the very tick, the first look has found the earlier ones. */
static bool is_stranger(const struct xpmu_audit *audit, const struct sight *sight,
			const struct xpmu_audited *audited, const struct task_state *state)
{
	return audited->scope & XPMU_AUDIT_NEW && !audited->is_seen && audit->since &&
	       state->start < audit->since + sight->is_first;
}

/* Returns -ESRCH or the like for a task that is to be forgotten. */
static int look_at(struct xpmu_audit *audit, struct sight *sight, struct xpmu_audited *audited)
{
	const struct task_state *last = &audited->last;
	struct task_state state;
	int result = read_state(audited, &state);

	/* A thread's times go back when another thread of its process calls exec. */
	if (result || own_time(&state) < own_time(last)) {
		sight->vanished += own_time(last) + reaped_time(last);
		return result ?: -ESRCH;
	}
	if (audited->is_stranger || is_stranger(audit, sight, audited, &state)) {
		audited->is_stranger = audit->doubts_reaped = true;
		return 0;
	}
	sight->own += own_time(&state) - own_time(last);
	sight->system += state.system - last->system;
	sight->saw_end |= state.flags & TASK_IS_EXITING;
	if (audited->scope & XPMU_AUDIT_CHILDREN) {
		sight->reaped += reaped_time(&state) - reaped_time(last);
		sight->system += state.reaped_system - last->reaped_system;
	}
	audited->last = state;
	audited->is_seen = true;
	return audited->scope & XPMU_AUDIT_CHILDREN ? find_children(audit, sight, audited) : 0;
}

static int look(struct xpmu_audit *audit, struct sight *sight)
{
	size_t n_kept = 0;
	int result = 0;

	for (size_t i = 0; !result && i < audit->n; i++)
		result = xpmu_ids_add(&sight->known, audit->tasks[i].task);
	for (size_t i = 0; i < audit->n; i++) {
		struct xpmu_audited audited = audit->tasks[i];
		int outcome = result ?: look_at(audit, sight, &audited);

		if (outcome == -ENOMEM)
			result = outcome;
		if (!outcome || result)
			audit->tasks[n_kept++] = audited;
	}
	audit->n = n_kept;
	free(sight->known.id);
	return result;
}

/* Each of a task's four times is rounded down. */
static double rounding(const struct xpmu_audit *audit)
{
	return 4 * (double)audit->n / ticks_per_second();
}

int xpmu_audit_resume(struct xpmu_audit *audit)
{
	struct sight sight = { .is_first = true };
	int result = look(audit, &sight);

	audit->unclaimed = sight.vanished;
	audit->credit += rounding(audit);
	return result;
}

/*
 * A parent that reaps a child gets all of its time, of which we may have seen a part. If
 * that falls between our reading the two, the parent's gain shows only at the next look.
 */
int xpmu_audit_look(struct xpmu_audit *audit)
{
	struct sight sight = {};
	int result = look(audit, &sight);
	u64 seen = sight.vanished + audit->unclaimed;
	u64 unseen = sight.reaped > seen && !audit->doubts_reaped ? sight.reaped - seen : 0;

	audit->unclaimed = sight.reaped < seen ? seen - sight.reaped : 0;
	if (audit->unclaimed > sight.vanished)
		audit->unclaimed = sight.vanished;
	audit->used.cpu += (double)(sight.own + unseen) / ticks_per_second();
	audit->used.system += (double)sight.system / ticks_per_second();
	audit->used.ends += (double)unseen / ticks_per_second();
	audit->saw_end |= sight.saw_end || sight.reaped || sight.vanished;
	return result;
}

/*
 * The end of each task is outside its counters. That is system time: under half of it, even
 * where a command does nothing but fork. But a task that no tick has hit is charged only user
 * time, so a fifth of the time in which tasks have ended is allowed too.
 */
double xpmu_audit_allowance(const struct xpmu_usage *used)
{
	return 0.6 * used->system + 0.2 * used->ends + 0.02 * used->cpu + CLOCK_SLACK_SECONDS;
}

double xpmu_audit_judge(struct xpmu_audit *audit, double counted_seconds)
{
	struct xpmu_usage used = audit->used;
	double missed, share = 1;

	audit->counted += counted_seconds;
	missed = used.cpu - audit->counted - audit->credit;
	/* A period may hold nothing but the end of a task, which frees its memory then. */
	if (audit->saw_end)
		used.system *= 2;
	/* One may also be too short to prove anew that the program is still there. */
	audit->was_hidden = missed > (audit->was_hidden && !audit->saw_end ?
					      used.cpu / 4 :
					      xpmu_audit_allowance(&used));
	if (audit->was_hidden) {
		share = counted_seconds / (counted_seconds + missed);
		audit->found += missed;
	}
	if (audit->was_hidden || fmax(used.cpu, audit->counted) > VERDICT_SECONDS) {
		audit->credit = fmin(fmax(-missed, 0), rounding(audit));
		audit->used = (struct xpmu_usage){};
		audit->counted = 0;
		audit->saw_end = false;
	}
	return share;
}

void xpmu_audit_clear(struct xpmu_audit *audit)
{
	free(audit->tasks);
	*audit = (struct xpmu_audit){};
}
