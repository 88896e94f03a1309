/* SPDX-License-Identifier: GPL-2.0 */
/* Reads saved reports, a period at a time, in memory that does not grow with their number. */
#ifndef PMUCTL_REPORT_LOAD_H
#define PMUCTL_REPORT_LOAD_H

#include "print.h"

#define MAX_PERIOD_RECORDS 10000000

/* A file holds runs, and a run one period or many intervals. @report lasts for the call. */
typedef void take_period(const struct report *report, bool ends_run, void *context);

/*
 * "-" is standard input. Gives up on what is no report and, if the caller
 * @adds_intervals up, on intervals that may as well be runs.
 */
void load_file(const char *path, bool adds_intervals, take_period *take, void *context);

#endif
