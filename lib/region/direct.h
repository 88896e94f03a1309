/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What each architecture lets a program read by itself: counters, and the time. */
#ifndef XPMU_REGION_DIRECT_H
#define XPMU_REGION_DIRECT_H

#include <linux/perf_event.h>

#include "base/sys.h"

#define likely(condition) __builtin_expect(!!(condition), 1)
#define ACCESS_ONCE(x) (*(__volatile__ __typeof__(x) *)&(x))

#define NS_PER_SECOND 1000000000ULL
#define TICK_SHIFT 60

struct xpmu_direct {
	u64 tick; /* in nanoseconds << TICK_SHIFT; 0 if the CPU's clock cannot be trusted */
	unsigned int spare_bits; /* of 64, above an x86 counter */
};

/* Returns false if no counter can be read here, so that none is worth a page. */
bool xpmu_direct_init(struct xpmu_direct *direct);
/* Learns from an event's page. Returns whether that event can be read. */
bool xpmu_direct_learn(struct xpmu_direct *direct, const struct perf_event_mmap_page *page);

#if defined(__x86_64__) || defined(__i386__)

static inline u64 xpmu_ticks(void)
{
	return __builtin_ia32_rdtsc();
}

/* What to add to the page's offset. An event that is on no counter has the index 0. */
static inline u64 xpmu_direct_count(const struct xpmu_direct *direct, u32 index)
{
	unsigned long low, high;

	if (!likely(index))
		return 0;
	asm volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(index - 1));
	return (int64_t)(((u64)high << 32 | low) << direct->spare_bits) >> direct->spare_bits;
}

#elif defined(__powerpc64__)

static inline u64 xpmu_ticks(void)
{
	return __builtin_ppc_get_timebase();
}

/* The register's number is part of the instruction. */
#define READ_PMC(n)                                                          \
	({                                                                   \
		u64 value;                                                   \
		asm volatile("mfspr %0, %1" : "=r"(value) : "i"(770 + (n))); \
		value;                                                       \
	})

static inline u64 xpmu_direct_count(const struct xpmu_direct *direct, u32 index)
{
	if (index == 2)
		return (u32)READ_PMC(2);
	if (likely(index < 2))
		return likely(index) ? (u32)READ_PMC(1) : 0;
	if (index == 5)
		return (u32)READ_PMC(5);
	if (index > 5)
		return (u32)READ_PMC(6);
	return (u32)(index == 3 ? READ_PMC(3) : READ_PMC(4));
}

#else

static inline u64 xpmu_ticks(void)
{
	return 0;
}

static inline u64 xpmu_direct_count(const struct xpmu_direct *direct, u32 index)
{
	return 0;
}

#endif

/* Nanoseconds since some moment in the past, if there is a tick */
static inline u64 xpmu_tick_time(const struct xpmu_direct *direct)
{
	u64 ticks = xpmu_ticks() << (64 - TICK_SHIFT);
#ifdef __SIZEOF_INT128__
	return (__uint128_t)ticks * direct->tick >> 64;
#else
	u64 tick = direct->tick >> 32;

	return (ticks >> 32) * tick + ((u32)ticks * tick >> 32);
#endif
}

static inline u64 xpmu_direct_time(const struct xpmu_direct *direct)
{
	return likely(direct->tick) ? xpmu_tick_time(direct) : xpmu_sys_nanoseconds();
}

#endif
