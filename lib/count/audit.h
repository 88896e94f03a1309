/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Linux ends a task's counters, without a word, when it starts a setuid program. The
 * audit finds out by holding their time against the CPU time that /proc shows. Whatever
 * it overlooks makes that time too small, and so never passes for time that was missed.
 */
#ifndef XPMU_COUNT_AUDIT_H
#define XPMU_COUNT_AUDIT_H

#include "ids.h"

/* In seconds */
struct xpmu_usage {
	double cpu;
	double system; /* a part of it */
	double ends; /* the part of it in which tasks may have ended */
};

struct xpmu_audit {
	struct xpmu_audited *tasks; /* parents first */
	size_t n, capacity;
	u64 since; /* in ticks from the boot: children that are older have no counters */
	bool doubts_reaped; /* the time of reaped children may include those */
	u64 unclaimed; /* the ticks of vanished tasks that no parent has shown yet */

	/* Since the last verdict */
	struct xpmu_usage used;
	double counted;
	bool saw_end;

	double credit; /* by which rounding in /proc may have swollen @used */
	double found; /* all that verdicts have found missing */
	bool was_hidden;
};

enum xpmu_audit_scope {
	XPMU_AUDIT_THREADS = 1 << 0, /* all of the task's process */
	XPMU_AUDIT_CHILDREN = 1 << 1, /* the processes that it starts from now on */
	XPMU_AUDIT_NEW = 1 << 2, /* it has had counters all its life */
};

/* Each returns 0 or -ENOMEM. A task that /proc does not show is passed over. */
int xpmu_audit_add(struct xpmu_audit *audit, int task, unsigned int scope);
/* Leaves out all that was used until now. */
int xpmu_audit_resume(struct xpmu_audit *audit);
int xpmu_audit_look(struct xpmu_audit *audit);

/* Ends a period. Returns the share of its CPU time that was counted, or 1 if none is missing. */
double xpmu_audit_judge(struct xpmu_audit *audit, double counted_seconds);
/* The CPU time that counters can lack, though they have seen every program */
double xpmu_audit_allowance(const struct xpmu_usage *used);

void xpmu_audit_clear(struct xpmu_audit *audit);

#endif
