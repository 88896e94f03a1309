// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <math.h>

#include "pool.h"

/* The kernel loses a little time at each change of groups. */
#define NEARLY_ALL 0.99

const char *const xpmu_no_turn = "on some threads or CPUs its group never got the counters";

/* Each group's estimate of the whole weighs as much as the time for which it ran. */
void xpmu_pool_add(struct xpmu_pool *pool, const struct xpmu_tally *tally)
{
	struct xpmu_tally *sum = &pool->sum;

	pool->first = pool->first ?: tally;
	pool->n++;
	if (isnan(tally->scaled))
		return;
	sum->raw += tally->raw;
	sum->running += tally->running;
	sum->enabled = fmax(sum->enabled, tally->enabled);
	sum->scaled += tally->scaled * tally->running;
	sum->flags |= tally->flags;
	sum->cause = sum->cause ?: tally->cause;
	if (tally->flags & XPMU_PARTIAL && tally->cause != xpmu_no_turn)
		pool->gap = tally->cause;
}

struct xpmu_tally xpmu_pool_finish(const struct xpmu_pool *pool)
{
	struct xpmu_tally tally = pool->sum;

	if (pool->n == 1 || !tally.running)
		return *pool->first;
	tally.scaled /= tally.running;
	/* Groups that share all the time have missed nothing, however each of them was scaled. */
	if (tally.running >= NEARLY_ALL * tally.enabled &&
	    tally.running <= tally.enabled / NEARLY_ALL) {
		tally.scaled = tally.raw * tally.enabled / tally.running;
		tally.flags &= ~XPMU_PARTIAL;
		tally.cause = tally.flags ? tally.cause : NULL;
	}
	if (pool->gap) {
		tally.flags |= XPMU_PARTIAL;
		tally.cause = pool->gap;
	}
	/* Small groups can run at once, and then count the same events twice. */
	if (tally.running > tally.enabled) {
		tally.raw *= tally.enabled / tally.running;
		tally.running = tally.enabled;
	}
	return tally;
}

struct xpmu_tally xpmu_tally_ring(const struct xpmu_plan *plan, u32 slot,
				  const struct xpmu_tally *tallies)
{
	struct xpmu_pool pool = {};
	u32 each = slot;

	do {
		xpmu_pool_add(&pool, &tallies[each]);
		each = plan->slots[each].next_alike;
	} while (each != slot);
	return xpmu_pool_finish(&pool);
}

struct xpmu_tally xpmu_tally_in_modes(const struct xpmu_spec *spec, struct xpmu_tally tally)
{
	if (xpmu_spec_is_of_kernel(spec) && spec->flags & XPMU_EXCLUDE_KERNEL) {
		tally = (struct xpmu_tally){ .enabled = tally.enabled, .scaled = NAN };
		tally.cause = "it happens only in the kernel, which is not being counted";
	} else if (xpmu_spec_is_clock(spec) && !isnan(tally.scaled) &&
		   spec->flags & (XPMU_EXCLUDE_USER | XPMU_EXCLUDE_KERNEL)) {
		tally.cause = tally.flags ? tally.cause : "Linux's clocks run in every mode";
		tally.flags |= XPMU_APPROXIMATE;
	}
	return tally;
}
