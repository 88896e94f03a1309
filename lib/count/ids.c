// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <dirent.h>
#include <limits.h>
#include <stdio.h>

#include "ids.h"

/* Linux is built for 8,192 at most. */
#define MAX_CPU 65535
#define SPACES " \t\r\n"

size_t xpmu_ids_position(const struct xpmu_ids *ids, int id)
{
	size_t low = 0, high = ids->n;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (ids->id[middle] < id)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool xpmu_ids_have(const struct xpmu_ids *ids, int id)
{
	size_t at = xpmu_ids_position(ids, id);

	return at < ids->n && ids->id[at] == id;
}

int xpmu_ids_add(struct xpmu_ids *ids, int id)
{
	/* Most come in order. */
	size_t at = ids->n && ids->id[ids->n - 1] < id ? ids->n : xpmu_ids_position(ids, id);

	if (at < ids->n && ids->id[at] == id)
		return 0;
	if (!XPMU_RESERVE(ids->id, ids->capacity, ids->n))
		return -ENOMEM;
	memmove(&ids->id[at + 1], &ids->id[at], (ids->n++ - at) * sizeof(id));
	ids->id[at] = id;
	return 0;
}

int xpmu_ids_add_threads(struct xpmu_ids *threads, int process)
{
	const struct dirent *entry;
	DIR *directory;
	char path[32];
	int result = 0;

	snprintf(path, sizeof(path), "/proc/%d/task", process);
	directory = opendir(path);
	if (!directory)
		return errno == ENOENT ? 0 : -errno;
	while (!result && (entry = readdir(directory))) {
		const char *name = entry->d_name;
		u64 thread;

		if (xpmu_take_number(&name, 10, &thread))
			result = xpmu_ids_add(threads, (int)thread);
	}
	closedir(directory);
	return result;
}

/* Returns 0, -ENOMEM or -EINVAL. */
static int add_list(struct xpmu_ids *ids, const char *at, u64 least, u64 most, bool ranges)
{
	bool more = true;

	while (more) {
		u64 first, last;

		at += strspn(at, SPACES);
		if (!xpmu_take_number(&at, 10, &first))
			return -EINVAL;
		last = first;
		if (ranges && *at == '-') {
			at++;
			if (!xpmu_take_number(&at, 10, &last))
				return -EINVAL;
		}
		if (first < least || last < first || last > most)
			return -EINVAL;
		while (first <= last) {
			if (xpmu_ids_add(ids, (int)first++))
				return -ENOMEM;
		}
		at += strspn(at, SPACES);
		more = *at;
		at += *at == ',';
	}
	return 0;
}

static int explain(int result, const char *list, const char *what, struct xpmu_error *error)
{
	if (result == -EINVAL)
		return xpmu_fail_at(error, list, strlen(list), "'%.80s' is not a list of %s", list,
				    what);
	return result ? xpmu_fail_memory(error) : 0;
}

int xpmu_ids_add_cpus(struct xpmu_ids *cpus, const char *list, struct xpmu_error *error)
{
	return explain(add_list(cpus, list, 0, MAX_CPU, true), list, "CPUs like 0,2-5", error);
}

int xpmu_ids_add_tasks(struct xpmu_ids *tasks, const char *list, struct xpmu_error *error)
{
	return explain(add_list(tasks, list, 1, INT_MAX, false), list, "process ids like 12,345",
		       error);
}
