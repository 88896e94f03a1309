// SPDX-License-Identifier: GPL-2.0
/* events/: its files, and who may read them. */

#include <linux/mm.h>
#include <linux/slab.h>

#include "xpmu.h"

/*
 * perf ORs a user's terms into an alias's, so that "ALIAS,umask=1" would only
 * ever widen the mask. An alias therefore has its mask in a field of its own.
 */
static int show_code(const struct xpmu_pmu *pmu, const void *data, char line[XPMU_LINE_MAX])
{
	const struct xpmu_field field = xpmu_default_mask(pmu->table);
	const struct xpmu_event *event = data;
	u64 code = xpmu_freest_code(pmu, event->code);
	int length = xpmu_spell_code(pmu->table, code & ~field.mask, line);

	if (code & field.mask)
		length += scnprintf(line + length, XPMU_LINE_MAX - length, ",%s=0x%llx", field.name,
				    xpmu_field_get(&field, code));
	return length;
}

/* Gives each field of the mask that the user has left at 0 the alias's value. */
void xpmu_aliases_apply_default_mask(const struct xpmu_table *table, struct perf_event_attr *attr)
{
	for (unsigned int i = 0; i < table->n_fields; i++) {
		u64 bits = table->fields[i].mask;

		if (!(bits & ~table->umask) && !(attr->config & bits))
			attr->config |= attr->config1 & bits;
	}
	attr->config1 &= ~table->umask;
}

static int show_text(const struct xpmu_pmu *pmu, const void *data, char line[XPMU_LINE_MAX])
{
	return strscpy(line, data, XPMU_LINE_MAX);
}

static bool belongs(const struct xpmu_device *xpmu, const struct xpmu_event *event)
{
	return !xpmu->northbridge || xpmu_is_per_node(xpmu->rules.table, event->code);
}

int xpmu_aliases_prepare(struct xpmu_device *xpmu)
{
	const char *unit = xpmu->northbridge ? "node-events" : "events";
	const struct xpmu_pmu *pmu = &xpmu->rules;
	const struct xpmu_event *event;
	unsigned int n_files = 0;
	size_t size = 0;
	char *name;

	xpmu_for_each_event(event, pmu) {
		if (belongs(xpmu, event)) {
			n_files += 2;
			size += strlen(event->name) + sizeof(".unit");
		}
	}
	name = kvmalloc(size, GFP_KERNEL);
	xpmu->alias_names = name;
	if (!name || xpmu_directory_init(&xpmu->events, "events", n_files))
		return -ENOMEM;

	xpmu_for_each_event(event, pmu) {
		if (!belongs(xpmu, event) || xpmu_event_flaw(pmu, event))
			continue;
		xpmu_directory_add(&xpmu->events, event->name, show_code, event);
		/*
		 * perf opens a bare name on every PMU that has it, its own
		 * built-in list included, and adds the counts up unless their
		 * units differ. Without this file it reports twice the count.
		 */
		xpmu_directory_add(&xpmu->events, name, show_text, unit);
		name += sprintf(name, "%s.unit", event->name) + 1;
	}
	return 0;
}

/* The directory alone, without its files */
static const struct attribute_group empty_events = {
	.name = "events",
	.attrs = (struct attribute *[]){ NULL },
};

/* perf takes an events/ that it may not read for none. */
static int admit(struct kobject *kobj, const struct xpmu_readers *readers)
{
	const struct attribute directory = { .name = empty_events.name };

	return sysfs_group_change_owner(kobj, &empty_events, GLOBAL_ROOT_UID, readers->group) ?:
		       sysfs_chmod_file(kobj, &directory, readers->all ? 0755 : 0750);
}

/* Older kernels remove a directory whose update has failed, and warn if we do so again. */
static void remove_if_there(struct kobject *kobj)
{
	struct kernfs_node *directory = sysfs_get_dirent(kobj->sd, empty_events.name);

	if (directory)
		sysfs_remove_group(kobj, &empty_events);
	sysfs_put(directory);
}

/*
 * Creates events/, or changes its readers. A new directory is open to all, so
 * the files come last: no other user's perf must catch sight of them.
 */
int xpmu_aliases_show(struct xpmu_device *xpmu, const struct xpmu_readers *readers)
{
	struct kobject *kobj = &xpmu->pmu.dev->kobj;
	int err;

	if (xpmu->aliases_shown)
		return admit(kobj, readers);

	err = sysfs_create_group(kobj, &empty_events);
	if (err)
		return err;
	err = admit(kobj, readers) ?: sysfs_update_group(kobj, &xpmu->events.group);
	if (err)
		remove_if_there(kobj);
	xpmu->aliases_shown = !err;
	return err;
}

void xpmu_aliases_hide(struct xpmu_device *xpmu)
{
	if (xpmu->aliases_shown)
		sysfs_remove_group(&xpmu->pmu.dev->kobj, &xpmu->events.group);
	xpmu->aliases_shown = false;
}
