// SPDX-License-Identifier: GPL-2.0

#include "pmuctl.h"
#include "sets.h"
#include "sets/cpi.h"

static char *membw_events(void)
{
	const char *pmu = selected_pmu()->table->name;

	if (strcmp(pmu, "amd_fam10h") != 0 && strcmp(pmu, "amd_k8") != 0)
		return NULL;
	return format("DRAM_ACCESSES_PAGE");
}

static const struct {
	const char *name, *description;
	char *(*events)(void); /* NULL if the selected PMU lacks the set */
} analyses[N_ANALYSES] = {
	[ANALYSIS_CPI] = { "@cpi", "Cycles per instruction, broken down by cause", cpi_events },
	[ANALYSIS_MEMBW] = { "@membw", "DRAM bytes per second, for each node", membw_events },
};

enum analysis analysis_named(const char *name)
{
	enum analysis analysis = 0;

	while (analysis < N_ANALYSES && strcasecmp(name, analyses[analysis].name + 1) != 0)
		analysis++;
	return analysis;
}

static char *preset_events(const struct xpmu_table *table, unsigned int index,
			   const char *separator)
{
	char *names = NULL;

	for (unsigned int c = 0; c < XPMU_PRESET_COUNTERS; c++) {
		u16 event = table->presets[index].events[c];

		if (event != XPMU_NO_EVENT)
			append(&names, separator, "%s", table->events[event].name);
	}
	return names;
}

char *expand_set(const char *name)
{
	const struct xpmu_table *table = selected_pmu()->table;
	enum analysis analysis = analysis_named(name);

	if (analysis < N_ANALYSES)
		return analyses[analysis].events();
	for (unsigned int p = 0; p < table->n_presets; p++) {
		char number[16], *events, *set;

		snprintf(number, sizeof(number), "%u", p);
		if (strcasecmp(name, table->presets[p].name) != 0 && strcmp(name, number) != 0)
			continue;
		events = preset_events(table, p, ",");
		set = format("{%s}", events);
		free(events);
		return set;
	}
	return NULL;
}

void visit_sets(void (*visit)(const char *name, const char *description, void *context),
		void *context)
{
	const struct xpmu_table *table = selected_pmu()->table;

	for (size_t i = 0; i < ARRAY_SIZE(analyses); i++) {
		char *events = analyses[i].events();

		if (events)
			visit(analyses[i].name, analyses[i].description, context);
		free(events);
	}
	for (unsigned int p = 0; p < table->n_presets; p++) {
		char *name = format("@%s", table->presets[p].name);
		char *events = preset_events(table, p, " ");
		char *description = format("IBM group %u: %s", p, events);

		visit(name, description, context);
		free(name);
		free(events);
		free(description);
	}
}
