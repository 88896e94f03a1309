/* SPDX-License-Identifier: GPL-2.0 */
/* What check finds out about one group, and the ways of printing it. */
#ifndef PMUCTL_CHECK_JUDGEMENT_H
#define PMUCTL_CHECK_JUDGEMENT_H

#include "../group.h"
#include "../output.h"

struct judgement {
	struct specs specs; /* a view of the events */
	struct group group;
	struct xpmu_verdict verdict;
	bool fits;
	bool good; /* it fits, and ran if the kernel was asked */
	char reason[XPMU_REASON_MAX];
	char kernel[SPELLING_MAX + 16]; /* its answer, or "" */
};

/* tryout.c: opens the group through the module. Returns whether it ran. */
bool try_in_kernel(struct judgement *result);

/* text.c */
void print_judgement(const struct judgement *result);
void print_verdict_line(const struct judgement *result);

/* json.c. A line of a file gets neither advice nor notes. */
struct libscols_table *judgements_new(void);
void add_judgement(struct libscols_table *table, const struct judgement *result);
void add_line_judgement(struct libscols_table *table, const struct judgement *result, size_t line);

#endif
