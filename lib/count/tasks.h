/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Attaching to threads and processes that are running. */
#ifndef XPMU_COUNT_TASKS_H
#define XPMU_COUNT_TASKS_H

#include "audit.h"
#include "targets.h"

/* Adds and opens a target for each thread. Returns 1 if it may have missed some. */
int xpmu_tasks_attach(struct xpmu_targets *targets, struct xpmu_audit *audit,
		      const struct xpmu_count_options *options, struct xpmu_error *error);

#endif
