/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Sets of numbers: CPUs, threads or processes. */
#ifndef XPMU_COUNT_IDS_H
#define XPMU_COUNT_IDS_H

#include "base/base.h"

/* Distinct, and in ascending order. free() takes @id. */
struct xpmu_ids {
	int *id;
	size_t n, capacity;
};

/* Where @id is, or belongs */
size_t xpmu_ids_position(const struct xpmu_ids *ids, int id);
bool xpmu_ids_have(const struct xpmu_ids *ids, int id);
/* Returns 0 or -ENOMEM. */
int xpmu_ids_add(struct xpmu_ids *ids, int id);
/* Returns 0 or -errno. A process that has ended has none. */
int xpmu_ids_add_threads(struct xpmu_ids *threads, int process);

/* Each adds those of a list: "0,2-5", or "12,345". Spaces may stand for commas. */
int xpmu_ids_add_cpus(struct xpmu_ids *cpus, const char *list, struct xpmu_error *error);
int xpmu_ids_add_tasks(struct xpmu_ids *tasks, const char *list, struct xpmu_error *error);

#endif
