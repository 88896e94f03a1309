/* SPDX-License-Identifier: GPL-2.0 */
/* All that differs between the kernels from 5.10 on. */
#ifndef XPMU_COMPAT_H
#define XPMU_COMPAT_H

#include <linux/perf_event.h>
#include <linux/sysfs.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 10, 0)
#error "xpmu needs Linux 5.10 or later"
#endif

#ifndef CONFIG_PERF_EVENTS
#error "xpmu needs a kernel with CONFIG_PERF_EVENTS"
#endif

/*
 * Older kernels wait for SRCU in perf_pmu_unregister() while they hold
 * pmus_lock, and deadlock if a software event opens just then. No header shows
 * the fix itself, so a version must be known to have it. But the function was
 * rewritten later, and its new return type gives a backport of that away.
 */
#define XPMU_CAN_UNREGISTER                                     \
	(__same_type(perf_pmu_unregister, int(struct pmu *)) || \
	 LINUX_VERSION_CODE >= KERNEL_VERSION(6, 15, 0) ||      \
	 (LINUX_VERSION_CODE >= KERNEL_VERSION(6, 12, 95) &&    \
	  LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)))

#ifndef __uninitialized
#if __has_attribute(__uninitialized__)
#define __uninitialized __attribute__((__uninitialized__))
#else
#define __uninitialized
#endif
#endif

/*
 * The attribute that a binary file's read() receives became const in 6.16, and
 * enterprise kernels may follow. So ask the compiler which it is.
 */
#define COMPAT_CONST_BIN_READ                                                                  \
	__same_type(((struct bin_attribute *)0)->read,                                         \
		    ssize_t (*)(struct file *, struct kobject *, const struct bin_attribute *, \
				char *, loff_t, size_t))
#define compat_bin_attribute                                                                  \
	typeof(*__builtin_choose_expr(COMPAT_CONST_BIN_READ, (const struct bin_attribute *)0, \
				      (struct bin_attribute *)0))

/* A group's list of them became const too, but not in the same release. */
#define compat_bin_attrs(attrs) ((void *)(attrs))

#endif
