// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Finds the codes that only other models have. The native drivers take them,
 * and the hardware then counts nothing, or something else.
 */

#include <xpmu/solver.h>

#include "tables.h"

static inline const struct xpmu_gap *find_gap(const struct xpmu_pmu *pmu, u64 code)
{
	unsigned int first = pmu->first_gap[xpmu_gap_key(code & pmu->table->number)];

	for (unsigned int i = first - 1; first && i < pmu->n_gaps; i++) {
		const struct xpmu_gap *gap = &pmu->gaps[i];

		if (!((code ^ gap->event->code) & gap->bits))
			return gap;
	}
	return NULL;
}

/* The bits that tell another model's event or mask from ours, or 0 */
static u64 telling_bits(const struct xpmu_pmu *pmu, const struct xpmu_event *other)
{
	const struct xpmu_table *table = pmu->table;
	u64 unknown = other->code & table->umask;
	const struct xpmu_event *event;
	bool has_number = false;

	xpmu_for_each_event(event, pmu) {
		if ((event->code ^ other->code) & table->number)
			continue;
		has_number = true;
		unknown &= ~event->code;
	}
	if (!has_number)
		return table->number;
	if (unknown && other->flags & XPMU_EVENT_MASK && !(unknown & (unknown - 1)))
		return table->number | unknown;
	return 0;
}

void xpmu_index_gaps(struct xpmu_pmu *pmu)
{
	const struct xpmu_table *table = pmu->table;

	pmu->n_gaps = 0;
	memset(pmu->first_gap, 0, sizeof(pmu->first_gap));
	for (unsigned int i = 0; table->model_rules && i < table->n_events; i++) {
		struct xpmu_gap gap = { &table->events[i] };
		u8 *first = &pmu->first_gap[xpmu_gap_key(gap.event->code & table->number)];
		u32 models = xpmu_models_of(table, gap.event);

		if (!models || models & BIT(pmu->model) || find_gap(pmu, gap.event->code))
			continue;
		gap.bits = telling_bits(pmu, gap.event);
		if (!gap.bits || pmu->n_gaps == XPMU_MAX_GAPS)
			continue;
		pmu->gaps[pmu->n_gaps++] = gap;
		*first = *first ?: pmu->n_gaps;
	}
}

const struct xpmu_rule *xpmu_gap_flaw(const struct xpmu_pmu *pmu, u64 code)
{
	const struct xpmu_gap *gap = find_gap(pmu, code);
	const struct xpmu_table *table = pmu->table;

	if (!gap)
		return NULL;
	return &table->model_rules[__builtin_ctz(xpmu_models_of(table, gap->event))];
}
