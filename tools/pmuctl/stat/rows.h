/* SPDX-License-Identifier: GPL-2.0 */
/* One period's results, before they are given a format. */
#ifndef PMUCTL_STAT_ROWS_H
#define PMUCTL_STAT_ROWS_H

#include "tally.h"

/* What the user asked for, and where it is counted */
struct request {
	struct specs specs;
	struct span cpi, membw;
	struct counters counters;
	int *nodes; /* of the CPUs, if any event is counted once per node */
};

enum row_kind {
	ROW_EVENT,
	ROW_CPI,
	ROW_MEMBW,
};

struct row {
	long double value; /* NAN if not counted */
	double share; /* of the time that was counted; the least, if several */
	enum row_kind kind;
	char *name;
	bool data_only; /* for CSV and JSON, not for people */

	/* ROW_EVENT and ROW_MEMBW */
	struct tally tally;
	size_t group;
	int node; /* ROW_MEMBW only */

	/* ROW_CPI */
	const char *label;
	const struct row *parent;
	double of_total;
};

struct rows {
	struct row *row;
	size_t n;
};

void rows_make(struct rows *rows, const struct request *request);
void rows_free(struct rows *rows);

/* A remainder whose parts, seen at other times, came to more than the whole */
static inline bool row_is_noise(const struct row *row)
{
	return row->value < 0;
}

/* breakdown.c: fills a row for each cause, from events with these flags. */
void break_down(struct row *rows, const struct counters *counters, u16 flags);

#endif
