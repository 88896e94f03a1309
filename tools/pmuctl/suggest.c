// SPDX-License-Identifier: GPL-2.0
/* What the user may have meant by a name that the table lacks. */

#include <ctype.h>
#include <sys/param.h>

#include "foreign.h"
#include "masks.h"
#include "names.h"

#define MAX_SUGGESTIONS 4

/* The table's models that have an event of this name, a bit each */
static u32 having(const struct xpmu_table *table, const char *name)
{
	u32 present = 0;

	for (unsigned int i = 0; i < table->n_events; i++) {
		if (!strcasecmp(table->events[i].name, name))
			present |= xpmu_models_of(table, &table->events[i]);
	}
	return present;
}

char *models_with(const struct xpmu_table *table, const char *name, const char *separator)
{
	u32 present = having(table, name);
	char *models = NULL;

	for (unsigned int m = 0; m < table->n_models; m++) {
		if (present & BIT(m))
			append(&models, separator, "%s", table->models[m]);
	}
	return models;
}

static char *tables_with(const char *name)
{
	const struct xpmu_table *table;
	char *tables = NULL, buffer[MAX_NAME];

	xpmu_for_each_table(table) {
		if (having(table, own_event_name(table, name, buffer)))
			append(&tables, ", ", "%s", table->name);
	}
	return tables;
}

/* Levenshtein's, or anything above @limit once that is certain */
static size_t distance(const char *typed, const char *name, size_t limit)
{
	size_t length = strlen(typed), row[MAX_NAME + 1];

	if (strlen(name) + limit < length || length + limit < strlen(name))
		return limit + 1;
	for (size_t i = 0; i <= length; i++)
		row[i] = i;
	for (; *name; name++) {
		size_t diagonal = row[0]++, least = row[0];

		for (size_t i = 1; i <= length; i++) {
			size_t cost = diagonal + (toupper((u8)typed[i - 1]) != *name);

			diagonal = row[i];
			row[i] = MIN(cost, MIN(row[i], row[i - 1]) + 1);
			least = MIN(least, row[i]);
		}
		if (least > limit)
			return least;
	}
	return row[length];
}

static char *nearest_names(const char *typed)
{
	size_t best = 2 + strlen(typed) / 5, found = 0;
	const struct xpmu_event *event;
	char *names = NULL;

	if (strlen(typed) > MAX_NAME)
		return NULL;
	xpmu_for_each_event(event, selected_pmu()) {
		size_t cost = distance(typed, event->name, best);

		if (cost < best) {
			free(names);
			names = NULL;
			found = 0;
			best = cost;
		}
		if (cost == best && found++ < MAX_SUGGESTIONS)
			append(&names, " or ", "%s", event->name);
	}
	return names;
}

/* NULL unless another model of the table has the name */
static char *explain_model(const char *name)
{
	const struct xpmu_pmu *pmu = selected_pmu();
	char *models = models_with(pmu->table, name, ", "), *text;

	if (!models)
		return NULL;
	text = format("%s:%s lacks '%s': it needs revision or model %s", pmu->table->name,
		      xpmu_model_name(pmu), name, models);
	free(models);
	return text;
}

char *explain_unknown(const char *name)
{
	const struct xpmu_table *table = selected_pmu()->table;
	char *others, *nearest, *text = explain_model(name);

	if (text)
		return text;

	others = tables_with(name);
	nearest = nearest_names(name);
	append(&text, "", "%s has no event '%.*s'", table->name, MAX_NAME, name);
	if (others)
		append(&text, "; ", "that is an event of %s", others);
	if (nearest)
		append(&text, "; ", "did you mean %s?", nearest);
	else if (table == &tsc_table && !options.pmu)
		append(&text, "; ", "%s", no_table_advice(""));
	else
		append(&text, "; ", "search with 'pmuctl list WORD...'");
	free(others);
	free(nearest);
	return text;
}

char *explain_unknown_mask(const struct xpmu_event *event, const char *name)
{
	const struct xpmu_event *bare;
	char *full, *text, *masks;

	if (!event)
		return format("a raw code takes no mask such as '%s'", name);
	bare = event == &tsc_event ? NULL : bare_event(event->code);
	masks = bare ? mask_names(bare->code) : NULL;
	bare = bare ?: event;

	full = format("%s.%s", bare->name, name);
	text = explain_model(full) ?:
		       format("%s has no mask or modifier '%s'; its masks: %s", bare->name, name,
			      masks ?: "none");
	free(full);
	free(masks);
	return text;
}
