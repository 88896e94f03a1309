/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XPMU_H
#define XPMU_H

#include <linux/device.h>
#include <linux/list.h>
#include <linux/perf_event.h>
#include <xpmu/solver.h>

enum xpmu_state {
	XPMU_COUNTING,
	XPMU_NO_DRIVER, /* the running CPU's, with nobody to hand over to */
	XPMU_FAULTY_DRIVER, /* or with a driver whose counts are wrong */
	XPMU_BROWSING,
};

/* What we know of the native driver */
struct xpmu_driver {
	enum xpmu_state state;
	bool shares_counters; /* between groups that should take turns */
};

#define XPMU_LINE_MAX XPMU_TERMS_MAX

/* Writes a file's line, without the newline, and returns its length. */
typedef int xpmu_show_t(const struct xpmu_pmu *pmu, const void *data, char line[XPMU_LINE_MAX]);

/* Filled once, and up to a size that is known beforehand */
struct xpmu_directory {
	struct attribute_group group;
	struct bin_attribute **attrs;
	struct xpmu_file *files;
	unsigned int n_files;
};

/* Who may read events/, beside root */
struct xpmu_readers {
	bool all;
	kgid_t group;
};

/* One registered PMU */
struct xpmu_device {
	struct pmu pmu;
	char name[24];
	enum xpmu_state state;
	bool exclusive_groups; /* the driver needs them */
	bool northbridge; /* the table's second PMU, for whole nodes */
	struct list_head node;

	struct xpmu_directory format, events;
	struct xpmu_field default_mask;
	char *alias_names; /* those with a suffix, back to back */
	char *tables; /* the file's text, from its first read on */
	size_t tables_size;
	const struct attribute_group *groups[5]; /* top, caps/, format/ and cpumask */
	bool aliases_shown;

	struct xpmu_pmu rules;
};

static inline struct xpmu_device *to_xpmu(struct pmu *pmu)
{
	return container_of(pmu, struct xpmu_device, pmu);
}

static inline struct xpmu_device *kobj_to_xpmu(struct kobject *kobj)
{
	return to_xpmu(dev_get_drvdata(kobj_to_dev(kobj)));
}

/* Where an alias keeps its unit mask: see aliases.c */
static inline struct xpmu_field xpmu_default_mask(const struct xpmu_table *table)
{
	return (struct xpmu_field){ .name = "default_mask", .mask = table->umask, .word = 1 };
}

/* host.c */
void xpmu_host_cpu(struct xpmu_cpu *cpu);
int xpmu_host_probe_driver(const struct xpmu_table *table, struct xpmu_driver *driver);

/* handover.c */
int xpmu_event_init(struct perf_event *event);

/* sysfs.c */
int xpmu_sysfs_prepare(struct xpmu_device *xpmu);
void xpmu_sysfs_free(struct xpmu_device *xpmu);

/* directory.c */
int xpmu_directory_init(struct xpmu_directory *directory, const char *name, unsigned int max_files);
void xpmu_directory_add(struct xpmu_directory *directory, const char *name, xpmu_show_t *show,
			const void *data);
void xpmu_directory_free(struct xpmu_directory *directory);

/* aliases.c */
int xpmu_aliases_prepare(struct xpmu_device *xpmu);
int xpmu_aliases_show(struct xpmu_device *xpmu, const struct xpmu_readers *readers);
void xpmu_aliases_hide(struct xpmu_device *xpmu);
void xpmu_aliases_apply_default_mask(const struct xpmu_table *table, struct perf_event_attr *attr);

/* dump.c */
char *xpmu_dump(const struct xpmu_pmu *pmu, size_t *size);

/* powerpc/power5.c */
void xpmu_power5_admit(struct perf_event *event);
void xpmu_power5_hand_over(const struct xpmu_pmu *pmu, struct perf_event *event);

/* x86/northbridge.c */
extern const struct attribute_group xpmu_northbridge_group;
const struct xpmu_rule *xpmu_northbridge_admit(const struct xpmu_device *xpmu,
					       const struct perf_event *event);

/* x86/pentium4.c */
int xpmu_p4_probe(const struct xpmu_table *table, struct xpmu_driver *driver);
const struct xpmu_rule *xpmu_p4_admit(const struct xpmu_device *xpmu, struct perf_event *event);

#endif
