// SPDX-License-Identifier: GPL-2.0
/* The files of events/. */

#include <linux/mm.h>
#include <linux/slab.h>

#include "xpmu.h"

static int show_code(const struct xpmu_table *table, const void *data, char line[XPMU_LINE_MAX])
{
	const struct xpmu_event *event = data;

	return xpmu_spell_code(table, event->code, line);
}

static int show_text(const struct xpmu_table *table, const void *data, char line[XPMU_LINE_MAX])
{
	return strscpy(line, data, XPMU_LINE_MAX);
}

/* Returns the place for the next name. */
static char *add_suffix(struct xpmu_device *xpmu, char *name, const struct xpmu_event *event,
			const char *suffix, const char *text)
{
	xpmu_directory_add(&xpmu->events, name, show_text, text);
	return name + sprintf(name, "%s%s", event->name, suffix) + 1;
}

int xpmu_aliases_prepare(struct xpmu_device *xpmu)
{
	const struct xpmu_pmu *pmu = &xpmu->rules;
	const struct xpmu_event *event;
	struct xpmu_cpu cpu = {};
	unsigned int n_files = 0;
	size_t size = 0;
	char *name;

	xpmu_for_each_event(event, pmu) {
		n_files += 2;
		size += strlen(event->name) + sizeof(".unit");
		if (xpmu_is_per_node(pmu->table, event->code)) {
			n_files++;
			size += strlen(event->name) + sizeof(".per-pkg");
		}
	}
	name = kvmalloc(size, GFP_KERNEL);
	xpmu->alias_names = name;
	if (!name || xpmu_directory_init(&xpmu->events, "events", n_files))
		return -ENOMEM;

	xpmu_host_cpu(&cpu);
	xpmu_for_each_event(event, pmu) {
		if (xpmu_event_flaw(pmu, event))
			continue;
		xpmu_directory_add(&xpmu->events, event->name, show_code, event);
		/*
		 * perf opens a bare name on every PMU that has it, its own
		 * built-in list included, and adds the counts up unless their
		 * units differ. Without this file it reports twice the count.
		 */
		name = add_suffix(xpmu, name, event, ".unit", "events");
		/*
		 * This makes a recent "perf stat -a" take one core's count for
		 * each package, which would lose the second node of a package.
		 */
		if (xpmu_is_per_node(pmu->table, event->code) &&
		    !xpmu_has_two_nodes_per_package(&cpu))
			name = add_suffix(xpmu, name, event, ".per-pkg", "1");
	}
	return 0;
}
