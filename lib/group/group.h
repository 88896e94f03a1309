/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A group of the user's events, as the solver takes it. */
#ifndef XPMU_GROUP_GROUP_H
#define XPMU_GROUP_GROUP_H

#include "event/spec.h"

struct xpmu_group {
	const struct xpmu *xpmu;
	u16 flags; /* added to each member's: XPMU_PER_TASK, XPMU_RELAXED */
	unsigned int n;
	const struct xpmu_spec *spec[XPMU_MAX_GROUP];
	/* Each with the code to open: its spec's, or an equal one */
	struct xpmu_member member[XPMU_MAX_GROUP];
};

static inline void xpmu_group_init(struct xpmu_group *group, const struct xpmu *xpmu, u16 flags)
{
	group->xpmu = xpmu;
	group->flags = flags;
	group->n = 0;
}

/* The solver's flags for XPMU_GROUP_* */
static inline u16 xpmu_solver_flags(unsigned int flags)
{
	return (flags & XPMU_GROUP_PER_TASK ? XPMU_PER_TASK : 0) |
	       (flags & XPMU_GROUP_RELAXED ? XPMU_RELAXED : 0);
}

/* group.c */
/* Skips what needs no counter, and all beyond a size that cannot fit anyway. */
void xpmu_group_add(struct xpmu_group *group, const struct xpmu_spec *spec);
void xpmu_group_set_code(struct xpmu_group *group, unsigned int i, u64 code);
/* Whether it opens in this order, with these codes */
bool xpmu_group_fits(const struct xpmu_group *group, struct xpmu_verdict *verdict);
/* The codes among which a member may choose, its own first */
void xpmu_group_choices(const struct xpmu *xpmu, const struct xpmu_spec *spec,
			struct xpmu_equals *equals);
/* An event that can partner @follower. Not every bank has one with a name. */
struct xpmu_spec xpmu_partner_of(const struct xpmu *xpmu, const struct xpmu_spec *follower);
/* Adds "PMC1" and so on, for each bit. */
void xpmu_list_counters(struct xpmu_text *text, const char *separator,
			const struct xpmu_table *table, u32 counters);
/* Adds a line for each of IBM's groups that holds the group. */
void xpmu_group_list_presets(struct xpmu_text *text, const struct xpmu_group *group);

/* leeway.c */
/* The counters that any of a member's codes can use, and the claims that all of them make */
struct xpmu_need xpmu_group_least_need(const struct xpmu_group *group, unsigned int i);
/* If true, @verdict has the fewest members that clash under all codes. If false, some still may. */
bool xpmu_group_must_clash(const struct xpmu_group *group, struct xpmu_verdict *verdict);

/* arrange.c. If these fail, they leave the group as it was. */
/* Finds codes with which it opens in this order. */
bool xpmu_group_choose(struct xpmu_group *group, struct xpmu_verdict *verdict);
/* What else an arrangement must meet; may be NULL. Returns the rule that it breaks, or NULL. */
typedef const struct xpmu_rule *(*xpmu_group_test_t)(const struct xpmu_group *group,
						     const void *context);
/* Finds codes and an order with which it opens, for a task too. */
bool xpmu_group_arrange(struct xpmu_group *group, xpmu_group_test_t test, const void *context);
/* Whether the module, given the names in this order, finds codes that fit */
bool xpmu_group_opens_by_name(const struct xpmu_group *group);

/* explain.c: narrows a refusal to the fewest members, and words it. */
void xpmu_group_explain(const struct xpmu_group *group, struct xpmu_verdict *verdict,
			char reason[XPMU_REASON_MAX]);

/* perf.c: adds the group to a string for perf -e. */
void xpmu_group_spell(struct xpmu_text *text, const struct xpmu_group *group, bool raw,
		      bool takes_turns);

#endif
