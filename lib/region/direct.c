// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <math.h>

#include "direct.h"

static void set_tick(struct xpmu_direct *direct, double nanoseconds)
{
	direct->tick = nanoseconds < BIT(64 - TICK_SHIFT) ? ldexp(nanoseconds, TICK_SHIFT) : 0;
}

#ifdef __powerpc64__

#include <sys/auxv.h>
#include <sys/platform/ppc.h>

/* Linux does not advertise that POWER8 and later can be read. */
bool xpmu_direct_init(struct xpmu_direct *direct)
{
	u64 frequency = __ppc_get_timebase_freq();

	set_tick(direct, frequency ? (double)NS_PER_SECOND / frequency : 0);
	return getauxval(AT_HWCAP2) & PPC_FEATURE2_ARCH_2_07;
}

bool xpmu_direct_learn(struct xpmu_direct *direct, const struct perf_event_mmap_page *page)
{
	return true;
}

#else

bool xpmu_direct_init(struct xpmu_direct *direct)
{
	direct->tick = 0;
#if defined(__x86_64__) || defined(__i386__)
	return true;
#else
	return false;
#endif
}

bool xpmu_direct_learn(struct xpmu_direct *direct, const struct perf_event_mmap_page *page)
{
	/* On older CPUs the TSC follows the clock rate, or differs between sockets. */
	if (page->cap_user_time)
		set_tick(direct, ldexp(page->time_mult, -page->time_shift));
	if (!page->cap_user_rdpmc || !page->pmc_width)
		return false;
	direct->spare_bits = 64 - page->pmc_width;
	return true;
}

#endif
