// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What only an open can tell of the kernel. */

#include <sys/utsname.h>
#include <unistd.h>
#include <xpmu/probe.h>

#include "base/sys.h"
#include "host.h"

const char *xpmu_host_driver_fault(const struct xpmu_table *table)
{
	for (unsigned int round = 0; table->probe && round < XPMU_PROBE_ROUNDS; round++) {
		struct perf_event_attr attr;
		ssize_t got;
		u64 count;
		int fd;

		xpmu_probe_attr(table, round, &attr);
		fd = xpmu_sys_open_event(&attr, 0, -1, -1, 0);
		/* Whoever may not open this will be refused any other event too. */
		if (fd == -EACCES || fd == -EPERM)
			return NULL;
		got = fd < 0 ? 0 : read(fd, &count, sizeof(count));
		if (fd >= 0)
			close(fd);
		if (got != sizeof(count))
			return "no counter was free for the test of this kernel's Pentium 4 driver; try again";
		if (xpmu_probe_failed(count))
			return XPMU_PROBE_FAULT;
	}
	return NULL;
}

/*
 * Whether a group of as many cycles and instructions as will open gets to run. It is not
 * pinned, for it would then push other users' events off their counters until the next tick.
 */
static bool full_group_runs(const struct xpmu_table *table)
{
	const u64 codes[] = { table->cycles, table->instructions };
	int fds[2 * XPMU_MAX_COUNTERS] = { -1 };
	unsigned int n = 0;
	bool runs;

	for (unsigned int i = 0; i < ARRAY_SIZE(fds); i++) {
		struct perf_event_attr attr = {
			.type = PERF_TYPE_RAW,
			.size = sizeof(attr),
			.config = codes[i % 2],
			.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
				       PERF_FORMAT_TOTAL_TIME_RUNNING,
			.disabled = !n,
			.exclude_kernel = 1,
			.exclude_hv = 1,
		};
		int fd = xpmu_sys_open_event(&attr, 0, -1, fds[0], 0);

		if (fd >= 0)
			fds[n++] = fd;
	}
	/* If it fits, it runs at once. */
	runs = n && xpmu_sys_group_runs(fds[0], 0) > 0;
	while (n--)
		close(fds[n]);
	return runs;
}

static bool file_has(const char *text, const char *path, const char *suffix)
{
	char *contents;
	bool found = !xpmu_sys_read(&contents, "%s%s", path, suffix) && strstr(contents, text);

	free(contents);
	return found;
}

/* POWER's own detector has a timer, and the buddy detector has the CPUs watch each other. */
static bool detector_needs_no_counter(void)
{
	struct utsname system;

	return file_has("WDG:", "/proc/interrupts", "") ||
	       (!uname(&system) &&
		file_has("\nCONFIG_HARDLOCKUP_DETECTOR_BUDDY=y", "/boot/config-", system.release));
}

/* The setting is the same for every detector, and a missing counter may be another user's. */
bool xpmu_host_has_watchdog(void)
{
	const struct xpmu_table *table;
	int model;

	if (!xpmu_sys_number(0, "/proc/sys/kernel/nmi_watchdog"))
		return false;
	table = xpmu_host_table(&model);
	return table && table->counters && !xpmu_host_driver_trouble(table) &&
	       !full_group_runs(table) && !detector_needs_no_counter();
}
