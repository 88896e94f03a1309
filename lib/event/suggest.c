// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <sys/param.h>

#include "foreign.h"
#include "masks.h"
#include "spec.h"
#include "suggest.h"

#define MAX_SUGGESTIONS 4

/* The table's models that have an event of this name, a bit each */
static u32 having(const struct xpmu_table *table, const char *name)
{
	size_t length = strlen(name);
	u32 present = 0;

	for (unsigned int i = 0; i < table->n_events; i++) {
		if (xpmu_is_word(name, length, table->events[i].name))
			present |= xpmu_models_of(table, &table->events[i]);
	}
	return present;
}

void xpmu_list_models(struct xpmu_text *text, const char *separator, const struct xpmu_table *table,
		      const char *name)
{
	u32 present = table->models ? having(table, name) : 0;
	unsigned int m;

	xpmu_for_each_bit(m, present)
		xpmu_text_add(text, present & (BIT(m) - 1) ? separator : "", "%s",
			      table->models[m]);
}

static void add_other_tables(struct xpmu_text *text, const char *name)
{
	const char *before = "; that is an event of ";
	const struct xpmu_table *table;
	char buffer[MAX_NAME];

	xpmu_for_each_table(table) {
		if (!having(table, xpmu_own_event_name(table, name, buffer)))
			continue;
		xpmu_text_add(text, before, "%s", table->name);
		before = ", ";
	}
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
			size_t cost = diagonal + (xpmu_lower(typed[i - 1]) != xpmu_lower(*name));

			diagonal = row[i];
			row[i] = MIN(cost, MIN(row[i], row[i - 1]) + 1);
			least = MIN(least, row[i]);
		}
		if (least > limit)
			return least;
	}
	return row[length];
}

/* Whether each word of @part starts a word of @whole, in any order */
static bool has_words(const char *whole, const char *part)
{
	static const char breaks[] = "_.-";

	for (size_t length; *part; part += length + !!part[length]) {
		const char *at = whole;

		length = strcspn(part, breaks);
		while (at && !xpmu_starts_as(at, part, length)) {
			at = strpbrk(at, breaks);
			at = at ? at + 1 : NULL;
		}
		if (!at)
			return false;
	}
	return true;
}

/* The same words in another order, or shortened, are as near as one slip. */
size_t xpmu_name_distance(const char *typed, const char *name, size_t limit)
{
	size_t slips = distance(typed, name, limit), n_typed = strlen(typed), n_name = strlen(name);

	if (slips <= 1 || n_name < n_typed || n_name > n_typed + 2 * limit ||
	    !has_words(name, typed))
		return slips;
	return MIN(slips, has_words(typed, name) ? 1 : limit);
}

static bool add_nearest(struct xpmu_text *text, const struct xpmu *xpmu, const char *typed)
{
	const struct xpmu_event *event, *nearest[MAX_SUGGESTIONS];
	size_t limit = 2 + strlen(typed) / 5, best = limit, n = 0;

	if (strlen(typed) > MAX_NAME)
		return false;
	xpmu_for_each_event(event, &xpmu->rules) {
		size_t cost = xpmu_name_distance(typed, event->name, best);

		if (cost < best) {
			n = 0;
			best = cost;
		}
		if (cost == best && n < MAX_SUGGESTIONS)
			nearest[n++] = event;
	}
	for (size_t i = 0; i < n; i++)
		xpmu_text_add(text, i ? " or " : "; did you mean ", "%s%s", nearest[i]->name,
			      i + 1 < n ? "" : "?");
	return n;
}

/* Says so if another model of the table has the name. */
static bool add_other_models(struct xpmu_text *text, const struct xpmu *xpmu, const char *name)
{
	if (!xpmu->rules.table->models || !having(xpmu->rules.table, name))
		return false;
	xpmu_text_add(text, "", "%s lacks '%s': it needs revision or model ", xpmu->full_name,
		      name);
	xpmu_list_models(text, ", ", xpmu->rules.table, name);
	return true;
}

int xpmu_refuse_name(const struct xpmu *xpmu, const char *name, struct xpmu_error *error)
{
	char message[sizeof(error->message)];
	struct xpmu_text text = xpmu_text_in(message, sizeof(message));

	/* Whoever only asks whether this is an event need not wait for suggestions. */
	if (!error || add_other_models(&text, xpmu, name))
		return xpmu_fail_at(error, name, strlen(name), "%s", message);

	xpmu_text_add(&text, "", "%s has no event '%.*s'", xpmu_name(xpmu), MAX_NAME, name);
	add_other_tables(&text, name);
	if (xpmu->rules.table == &xpmu_x86_tsc && !xpmu->chosen)
		xpmu_advise_a_table(&text, "");
	else if (xpmu_is_generic(name, strlen(name)))
		xpmu_text_add(&text, "; ", "Linux gives that name of perf's no code on this CPU");
	else if (xpmu_is_name(name, "duration_time"))
		xpmu_text_add(&text, "; ", "each report has the time, and a formula has 'seconds'");
	else if (!add_nearest(&text, xpmu, name))
		xpmu_text_add(&text, "; ", "search with 'pmuctl list WORD...'");
	return xpmu_fail_at(error, name, strlen(name), "%s", message);
}

int xpmu_refuse_mask(const struct xpmu *xpmu, const struct xpmu_event *event, const char *name,
		     struct xpmu_error *error)
{
	char message[sizeof(error->message)], full[XPMU_SPELLING_MAX];
	struct xpmu_text text = xpmu_text_in(message, sizeof(message));

	if (!event)
		return xpmu_fail_at(error, name, strlen(name),
				    "only a table's event takes a mask such as '%s'", name);
	event = xpmu_bare_event(&xpmu->rules, event->code) ?: event;
	snprintf(full, sizeof(full), "%s.%s", event->name, name);
	if (!add_other_models(&text, xpmu, full)) {
		xpmu_text_add(&text, "",
			      "%s has no mask or modifier '%s'; its masks: ", event->name, name);
		xpmu_masks_list(&text, &xpmu->rules, event->code);
	}
	return xpmu_fail_at(error, name, strlen(name), "%s", message);
}
