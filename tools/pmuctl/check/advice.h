/* SPDX-License-Identifier: GPL-2.0 */
/* Ways out of a conflict. The solver has accepted each one. */
#ifndef PMUCTL_CHECK_ADVICE_H
#define PMUCTL_CHECK_ADVICE_H

#include "judgement.h"

#define MAX_ADVICE 6

struct advice {
	const char *kind;
	char *text;
	char *events; /* for perf stat -e; NULL if nothing is left to count */
};

/* For a group that does not fit. Returns a count. */
size_t advise(const struct judgement *refusal, struct advice advice[MAX_ADVICE]);
void advice_free(struct advice *advice, size_t n);

#endif
