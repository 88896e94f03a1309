/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Forced into each file of a test build of the module, whose parameter fail_nth
 * then fails that allocation of its init function, the kernel's own included.
 */
#ifndef SELFTESTS_FAULTS_H
#define SELFTESTS_FAULTS_H

#include <linux/mm.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/sched.h>
#include <linux/slab.h>

/* Each file sets its own. */
#undef pr_fmt

/* One more allocation to fail, in the place of one that failslab cannot */
static inline bool fault_strikes(void)
{
	void *canary = kmalloc(1, GFP_KERNEL);

	if (!canary)
		return true;
	kfree(canary);
	return false;
}

/* kvmalloc() survives a failure of the slab allocator. */
static inline void *failing_kvmalloc(size_t size, gfp_t flags)
{
	return fault_strikes() ? NULL : kvmalloc(size, flags);
}

/*
 * Registration starts with a context for each CPU. On older kernels those take no faults, and
 * 7.3 oopses in perf_pmu_free() if one does. So one fault of our own stands in for them.
 */
static inline int failing_pmu_register(struct pmu *pmu, const char *name, int type)
{
	/* Each allocation may bring one of kmemleak's, and the type's number takes some too. */
	unsigned int spared = 2 * (num_possible_cpus() + 2);

	if (fault_strikes())
		return -ENOMEM;
	if (current->fail_nth)
		current->fail_nth += spared;
	return perf_pmu_register(pmu, name, type);
}

#define perf_pmu_register failing_pmu_register

#undef kvmalloc
#undef kvzalloc
#undef kvcalloc
#define kvmalloc(size, flags) failing_kvmalloc(size, flags)
#define kvzalloc(size, flags) failing_kvmalloc(size, (flags) | __GFP_ZERO)
#define kvcalloc(n, size, flags) kvzalloc(array_size(n, size), flags)

/* A quiet guest can unload safely on any kernel, so only count the pins. */
#define __module_get(module) ((void)(module), pins++)

static unsigned int pins __maybe_unused, fail_nth __maybe_unused;

/* Afterwards fail_nth is 0 if the fault struck. */
static __always_inline int init_with_fault(int (*init)(void))
{
	int err;

	current->fail_nth = fail_nth;
	err = init();
	fail_nth = current->fail_nth;
	current->fail_nth = 0;
	return err;
}

#undef module_init
#define module_init(init)                     \
	module_param(pins, uint, 0444);       \
	module_param(fail_nth, uint, 0444);   \
	int __init init_module(void)          \
	{                                     \
		return init_with_fault(init); \
	}

#endif
