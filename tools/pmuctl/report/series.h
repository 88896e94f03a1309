/* SPDX-License-Identifier: GPL-2.0 */
/* Tells runs of rising length from the intervals of one run, where no clock does. */
#ifndef PMUCTL_REPORT_SERIES_H
#define PMUCTL_REPORT_SERIES_H

#include "pmuctl.h"

/* A period's time, and the enabled time of its first row, which may be NAN */
struct period_times {
	double time, enabled;
};

/* The periods that have been taken for the intervals of one run */
struct series {
	size_t n;
	struct period_times first, before_last, last;
	bool follows_run; /* it starts where series_is_new_run() said so */
	bool enabled_spans_time; /* in each period, as in a run that starts from 0 */
};

void series_start(struct series *series, struct period_times first, bool follows_run);
void series_add(struct series *series, struct period_times next);
/* Whether @next, which has a later time, is a run of its own */
bool series_is_new_run(const struct series *series, struct period_times next);
/* Whether its periods may as well be runs */
bool series_is_ambiguous(const struct series *series);

#endif
