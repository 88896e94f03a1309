// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <math.h>

#include "rows.h"

#define NO_ROW UINT32_MAX

struct xpmu_event_row {
	char *name;
	u32 slot;
	u32 next_of_slot; /* one counter may go by several names */
	bool in_braces, outside_braces; /* how the user asked for it; neither if a metric did */
	bool through_ring;
};

/* Returns the row of this name for the slot, which it adds if need be; or NULL. */
static struct xpmu_event_row *find_row(struct xpmu_rows *rows, u32 *first_of_slot, u32 slot,
				       const char *name)
{
	struct xpmu_event_row *row;

	for (u32 at = first_of_slot[slot]; at != NO_ROW; at = rows->events[at].next_of_slot) {
		if (!strcmp(rows->events[at].name, name))
			return &rows->events[at];
	}
	row = &rows->events[rows->n_events];
	*row = (struct xpmu_event_row){ strdup(name), slot, first_of_slot[slot] };
	first_of_slot[slot] = rows->n_events++;
	return row->name ? row : NULL;
}

static int add_events(struct xpmu_rows *rows, u32 *first_of_slot, bool apart)
{
	const struct xpmu_request *request = rows->plan->request;
	char buffer[XPMU_SPELLING_MAX];

	for (size_t i = 0; i < request->n; i++) {
		const struct xpmu_spec *spec = &request->specs[i];
		u32 slot = rows->plan->slot_of[i];
		struct xpmu_event_row *row;

		if (slot == NO_SLOT)
			continue;
		row = find_row(rows, first_of_slot, slot,
			       xpmu_request_spell(request, i, XPMU_STYLE_LABEL, buffer));
		if (!row)
			return -ENOMEM;
		row->in_braces |= !spec->for_metric && spec->braces;
		row->outside_braces |= !spec->for_metric && !spec->braces;
		/* Braces ask for counts of the same stretches of time. */
		row->through_ring = !apart && row->outside_braces && !row->in_braces &&
				    xpmu_spec_takes_counter(spec);
	}
	return 0;
}

int xpmu_rows_init(struct xpmu_rows *rows, const struct xpmu_plan *plan, size_t n_nodes, bool apart)
{
	size_t most = plan->request->n + 1;
	u32 *first_of_slot = calloc(plan->n_slots + 1, sizeof(*first_of_slot));
	int result = -ENOMEM;

	*rows = (struct xpmu_rows){
		.values = calloc(most + xpmu_metrics_rows(plan->request, n_nodes),
				 sizeof(*rows->values)),
		.plan = plan,
		.events = calloc(most, sizeof(*rows->events)),
	};
	if (first_of_slot && rows->values && rows->events) {
		for (size_t slot = 0; slot < plan->n_slots; slot++)
			first_of_slot[slot] = NO_ROW;
		result = add_events(rows, first_of_slot, apart);
	}
	free(first_of_slot);
	return result;
}

void xpmu_rows_free(struct xpmu_rows *rows)
{
	for (size_t i = 0; i < rows->n_events; i++)
		free(rows->events[i].name);
	free(rows->events);
	free(rows->values);
	*rows = (struct xpmu_rows){};
}

struct xpmu_tally xpmu_rows_tally(const struct xpmu_rows *rows, size_t row,
				  const struct xpmu_tally *tallies)
{
	u32 index = rows->events[row].slot;
	const struct xpmu_slot *slot = &rows->plan->slots[index];

	if (rows->events[row].through_ring)
		return xpmu_tally_ring(rows->plan, index, tallies);
	return xpmu_tally_in_modes(&slot->spec, tallies[index]);
}

static const char *unit_of(const struct xpmu_spec *spec)
{
	return xpmu_spec_is_clock(spec) ? "ns" : NULL;
}

ssize_t xpmu_rows_fill(struct xpmu_rows *rows, const struct xpmu_period *period)
{
	ssize_t n_metrics = 0;

	for (size_t i = 0; i < rows->n_events; i++) {
		const struct xpmu_event_row *row = &rows->events[i];
		const struct xpmu_slot *slot = &rows->plan->slots[row->slot];
		struct xpmu_tally tally = xpmu_rows_tally(rows, i, period->tallies);
		bool counted = !isnan(tally.scaled);

		rows->values[i] = (struct xpmu_value){
			.kind = XPMU_VALUE_EVENT,
			.state = counted ? XPMU_COUNTED : XPMU_NOT_COUNTED,
			.flags = tally.flags,
			.cause = tally.cause,
			.name = row->name,
			.value = tally.scaled,
			.unit = unit_of(&slot->spec),
			.share = tally.enabled ? tally.running / tally.enabled : 0,
			.supporting = !row->in_braces && !row->outside_braces,
			.raw = counted ? tally.raw : NAN,
			.enabled = tally.enabled,
			.running = tally.running,
			.group = (int)slot->group,
			.node = -1,
			.of_total = NAN,
		};
	}
	if (xpmu_request_metrics(rows->plan->request))
		n_metrics = xpmu_metrics_evaluate(rows->plan, period,
						  rows->values + rows->n_events);
	return n_metrics < 0 ? n_metrics : (ssize_t)rows->n_events + n_metrics;
}
