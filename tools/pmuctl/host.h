/* SPDX-License-Identifier: GPL-2.0 */
/* Facts about the machine that pmuctl runs on. */
#ifndef PMUCTL_HOST_H
#define PMUCTL_HOST_H

#include "pmuctl.h"

#define PMU_DIRECTORY "/sys/bus/event_source/devices"
#define CPU_DIRECTORY "/sys/devices/system/cpu"
#define MODULE_DIRECTORY "/sys/module/xpmu"

void host_cpu(struct xpmu_cpu *cpu);
/* NULL for an unknown CPU. @model may be XPMU_COMPAT_MODE. */
const struct xpmu_table *host_table(int *model);

/* These take a printf format for the path. Text loses its last newline. */
char *host_read(const char *path, ...) printf_like(1);
long host_read_number(long otherwise, const char *path, ...) printf_like(2);
bool host_has(const char *path, ...) printf_like(1);

/* Why the kernel cannot count this table's events here, or NULL */
const char *host_driver_trouble(const struct xpmu_table *table);
bool host_watchdog_has_counter(void);

/* Gives up, saying how to load the module, unless the selected PMU is there. */
void host_require_module(void);

#endif
