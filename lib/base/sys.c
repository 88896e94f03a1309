// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "sys.h"

/* Returns a descriptor, or -errno. */
static int open_path(const char *format, va_list args)
{
	char path[PATH_MAX];
	int fd;

	vsnprintf(path, sizeof(path), format, args);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

static int read_all(int fd, char **text)
{
	size_t length = 0, capacity = 0;
	ssize_t got;

	do {
		if (!XPMU_RESERVE(*text, capacity, length + 256))
			return -ENOMEM;
		got = TEMP_FAILURE_RETRY(read(fd, *text + length, capacity - length - 1));
		if (got < 0)
			return -errno;
		length += got;
	} while (got);
	(*text)[length - (length && (*text)[length - 1] == '\n')] = '\0';
	return 0;
}

int xpmu_sys_read(char **text, const char *path, ...)
{
	va_list args;
	int fd, err;

	*text = NULL;
	va_start(args, path);
	fd = open_path(path, args);
	va_end(args);
	if (fd < 0)
		return fd;

	err = read_all(fd, text);
	close(fd);
	if (err) {
		free(*text);
		*text = NULL;
	}
	return err;
}

long xpmu_sys_number(long otherwise, const char *path, ...)
{
	char text[32] = "";
	va_list args;
	ssize_t got;
	int fd;

	va_start(args, path);
	fd = open_path(path, args);
	va_end(args);
	if (fd < 0)
		return otherwise;

	got = TEMP_FAILURE_RETRY(read(fd, text, sizeof(text) - 1));
	close(fd);
	return got > 0 ? strtol(text, NULL, 10) : otherwise;
}

bool xpmu_sys_has(const char *path, ...)
{
	va_list args;
	int fd;

	va_start(args, path);
	fd = open_path(path, args);
	va_end(args);
	return fd >= 0 && !close(fd);
}

u64 xpmu_sys_nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

int xpmu_sys_open_event(struct perf_event_attr *attr, pid_t pid, int cpu, int leader,
			unsigned long flags)
{
	long fd = syscall(SYS_perf_event_open, attr, pid, cpu, leader,
			  flags | PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : (int)fd;
}

int xpmu_sys_group_runs(int leader, u64 patience)
{
	struct {
		u64 count, enabled, running;
		u64 members[XPMU_MAX_GROUP]; /* with PERF_FORMAT_GROUP */
	} reading = {};

	if (ioctl(leader, PERF_EVENT_IOC_ENABLE, 0))
		return -errno;
	while (!reading.running && reading.enabled <= patience) {
		if (read(leader, &reading, sizeof(reading)) <= 0)
			return -EIO;
	}
	return reading.running > 0;
}
