/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The kernel's small files, and perf_event_open(). Paths are printf formats. */
#ifndef XPMU_BASE_SYS_H
#define XPMU_BASE_SYS_H

#include <linux/perf_event.h>
#include <sys/types.h>

#include "base.h"

#define PMU_DIRECTORY "/sys/bus/event_source/devices"
#define CPU_DIRECTORY "/sys/devices/system/cpu"

/* Reads a whole file, less its last newline, into text for free(). Returns 0 or -errno. */
int xpmu_sys_read(char **text, const char *path, ...) printf_like(2);
/* The number that a file starts with */
long xpmu_sys_number(long otherwise, const char *path, ...) printf_like(2);
/* Whether this user may read it */
bool xpmu_sys_has(const char *path, ...) printf_like(1);

/* Of the monotonic clock */
u64 xpmu_sys_nanoseconds(void);

/* Returns a descriptor that closes on exec, or -errno. @flags are PERF_FLAG_*. */
int xpmu_sys_open_event(struct perf_event_attr *attr, pid_t pid, int cpu, int leader,
			unsigned long flags);

/*
 * Enables a group of this thread whose leader reads its two times, and waits up to
 * @patience nanoseconds for it to run. Returns 1 if it did, 0 if not, or -errno.
 */
int xpmu_sys_group_runs(int leader, u64 patience);

#endif
