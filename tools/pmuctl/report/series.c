// SPDX-License-Identifier: GPL-2.0
/*
 * Intervals are as long as the first, except that the last is shorter. The enabled
 * time of a run spans all its time, and that of an interval only the last step.
 */

#include <math.h>

#include "series.h"

/* How far enabled time by time may differ between two periods */
#define SIMILAR_LOAD 0.25
#define SAME_LOAD 0.05
/* A timer may be late, but is seldom off by this factor. */
#define BEAT_FACTOR 2
/* More runs than this do not come in rising order by chance. */
#define MOST_RISING_RUNS 8

static bool loads_agree(struct period_times a, struct period_times b, double tolerance)
{
	return a.enabled > 0 && fabs(b.enabled / b.time / (a.enabled / a.time) - 1) < tolerance;
}

void series_start(struct series *series, struct period_times first, bool follows_run)
{
	*series = (struct series){
		.n = 1,
		.first = first,
		.last = first,
		.follows_run = follows_run,
		.enabled_spans_time = true,
	};
}

void series_add(struct series *series, struct period_times next)
{
	series->enabled_spans_time &= loads_agree(series->last, next, SAME_LOAD);
	series->before_last = series->last;
	series->last = next;
	series->n++;
}

bool series_is_new_run(const struct series *series, struct period_times next)
{
	return series->n == 1 &&
	       next.time - series->first.time < series->first.time / BEAT_FACTOR &&
	       loads_agree(series->first, next, SIMILAR_LOAD);
}

/* The mean length of the @n_steps intervals from the first to @end, as a multiple of the first */
static double mean_step(const struct series *series, struct period_times end, size_t n_steps)
{
	return (end.time / series->first.time - 1) / (double)n_steps;
}

bool series_is_ambiguous(const struct series *series)
{
	if (series->n < 2 || series->n > MOST_RISING_RUNS)
		return false;
	if (series->follows_run || series->enabled_spans_time ||
	    mean_step(series, series->last, series->n - 1) > BEAT_FACTOR)
		return true;
	return series->n > 2 &&
	       mean_step(series, series->before_last, series->n - 2) < 1.0 / BEAT_FACTOR;
}
