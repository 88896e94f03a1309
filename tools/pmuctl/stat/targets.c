// SPDX-License-Identifier: GPL-2.0

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>

#include "../host.h"
#include "../spec.h"
#include "targets.h"

/* Where @id is, or belongs */
static size_t position(const struct ids *ids, int id)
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

bool ids_have(const struct ids *ids, int id)
{
	size_t at = position(ids, id);

	return at < ids->n && ids->id[at] == id;
}

void ids_add(struct ids *ids, int id)
{
	size_t at = position(ids, id);

	if (ids_have(ids, id))
		return;
	ids->id = must(reallocarray(ids->id, ids->n + 1, sizeof(id)));
	memmove(&ids->id[at + 1], &ids->id[at], (ids->n++ - at) * sizeof(id));
	ids->id[at] = id;
}

void ids_clear(struct ids *ids)
{
	free(ids->id);
	*ids = (struct ids){};
}

/* Moves past a number and returns it; or returns -1. */
static int take_number(const char **text)
{
	const char *digits = *text;
	unsigned long number;
	char *end;

	if (!isdigit((u8)*digits))
		return -1;
	number = strtoul(digits, &end, 10);
	*text = end;
	return number < INT_MAX ? (int)number : -1;
}

static void add_cpu_list(struct ids *cpus, const char *list, const struct ids *online)
{
	const char *at = list;

	do {
		int first = take_number(&at), last = first;

		if (*at == '-') {
			at++;
			last = take_number(&at);
		}
		if (first < 0 || last < first || (*at && *at != ','))
			fail("'%.80s' is not a list of CPUs like 0,2-5", list);
		for (int cpu = first; cpu <= last; cpu++) {
			if (online && !ids_have(online, cpu))
				fail("CPU %d is not online", cpu);
			ids_add(cpus, cpu);
		}
	} while (*at++);
}

void add_cpus(struct ids *cpus, const char *list)
{
	char *all = host_read(CPU_DIRECTORY "/online");
	struct ids online = {};

	if (!all)
		fail("cannot read the list of online CPUs: %m");
	add_cpu_list(&online, all, NULL);
	add_cpu_list(cpus, list ?: all, &online);
	ids_clear(&online);
	free(all);
}

int *assign_nodes(const struct ids *cpus)
{
	int *nodes = must(calloc(cpus->n, sizeof(*nodes)));
	struct ids leaders = {}, taken = {};
	char *list = node_cpus();

	add_cpu_list(&leaders, list, NULL);
	for (size_t i = 0; i < cpus->n; i++) {
		int node = (int)position(&leaders, (int)first_of_node(cpus->id[i]));

		nodes[i] = ids_have(&taken, node) ? -1 : node;
		ids_add(&taken, node);
	}
	ids_clear(&leaders);
	ids_clear(&taken);
	free(list);
	return nodes;
}

void add_processes(struct ids *processes, const char *list)
{
	const char *at = list;

	do {
		int pid = take_number(&at);

		if (pid <= 0 || (*at && *at != ','))
			fail("'%.80s' is not a list of process ids like 12,345", list);
		ids_add(processes, pid);
	} while (*at++);
}

void add_threads(struct ids *threads, const struct ids *processes)
{
	for (size_t i = 0; i < processes->n; i++) {
		char *path = format("/proc/%d/task", processes->id[i]);
		DIR *directory = opendir(path);
		const struct dirent *entry;

		if (!directory && errno != ENOENT)
			fail("cannot read %s: %m", path);
		while (directory && (entry = readdir(directory))) {
			const char *name = entry->d_name;
			int thread = take_number(&name);

			if (thread > 0)
				ids_add(threads, thread);
		}
		if (directory)
			closedir(directory);
		free(path);
	}
}

void add_children(struct ids *children, const struct ids *threads)
{
	for (size_t i = 0; i < threads->n; i++) {
		int thread = threads->id[i], child;
		char *list = host_read("/proc/%d/task/%d/children", thread, thread);
		const char *at = list ?: "";

		for (; (child = take_number(&at)) > 0; at += !!*at)
			ids_add(children, child);
		free(list);
	}
}
