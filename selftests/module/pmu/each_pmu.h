/* SPDX-License-Identifier: GPL-2.0 */
/* The PMU that a test of the solver or the tables works on. */
#ifndef SELFTESTS_EACH_PMU_H
#define SELFTESTS_EACH_PMU_H

#include <xpmu/solver.h>

static struct xpmu_pmu pmu;

static inline const struct xpmu_table *use(const char *name)
{
	const struct xpmu_table *table = xpmu_find_table(name, strlen(name));

	xpmu_pmu_init(&pmu, table, xpmu_find_model(table, NULL));
	return table;
}

/* Steps @pmu through every model of every table. Start with *step at 0. */
static inline bool next_pmu(unsigned int *step)
{
	const struct xpmu_table *table;
	unsigned int model = (*step)++;

	xpmu_for_each_table(table) {
		unsigned int n_models = table->n_models ?: 1;

		if (model < n_models) {
			xpmu_pmu_init(&pmu, table, model);
			return true;
		}
		model -= n_models;
	}
	return false;
}

static inline void prepare_all(struct xpmu_member *group, unsigned int n)
{
	for (unsigned int i = 0; i < n; i++)
		xpmu_prepare(&pmu, &group[i], group[i].code);
}

#endif
