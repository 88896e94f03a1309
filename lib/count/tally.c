// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <math.h>

#include "metric/pool.h"
#include "tally.h"

/* Less of the time than this is within the error of scaling. */
#define NEGLIGIBLE 0.01

struct xpmu_tally xpmu_sum_finish(const struct xpmu_sum *sum, bool additive)
{
	struct xpmu_tally tally = { sum->raw, sum->enabled, sum->running, sum->scaled };

	if (!sum->running) {
		tally.scaled = NAN;
	} else if (!additive && sum->unseen) {
		tally.scaled *= sum->enabled / (sum->enabled - sum->unseen);
	} else if (sum->unseen > NEGLIGIBLE * sum->enabled) {
		tally.flags = XPMU_PARTIAL;
		tally.cause = xpmu_no_turn;
	}
	return tally;
}
