/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef XPMU_PMU_TABLES_H
#define XPMU_PMU_TABLES_H

#include <xpmu/table.h>

extern const struct xpmu_table xpmu_power5p;
extern const struct xpmu_table xpmu_power8;
extern const struct xpmu_table xpmu_power9;
extern const struct xpmu_table xpmu_power10;
extern const struct xpmu_table xpmu_amd_fam10h;
extern const struct xpmu_table xpmu_amd_k8;
extern const struct xpmu_table xpmu_amd_k7;
extern const struct xpmu_table xpmu_intel_p6;
extern const struct xpmu_table xpmu_intel_p4;
extern const struct xpmu_table xpmu_intel_p5;

/* Where to start looking for @code in a hash */
static inline unsigned int xpmu_hash(u64 code)
{
	return code * 0x9e3779b97f4a7c15ULL >> 48;
}

/* equals.c */
void xpmu_index_equals(struct xpmu_pmu *pmu);

/* gaps.c */
void xpmu_index_gaps(struct xpmu_pmu *pmu);
const struct xpmu_rule *xpmu_gap_flaw(const struct xpmu_pmu *pmu, u64 code);

/* An event's number has bits in the lowest byte of a code or in the highest. */
static inline u8 xpmu_gap_key(u64 number)
{
	return number | number >> 56;
}

/* Names the first model that has the member's code, if this one does not. */
static inline const struct xpmu_rule *xpmu_model_flaw(const struct xpmu_pmu *pmu,
						      const struct xpmu_member *member)
{
	if (!pmu->first_gap[xpmu_gap_key(member->code & pmu->table->number)])
		return NULL;
	return xpmu_gap_flaw(pmu, member->code);
}

#endif
