// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Looks for a way to open a group: among its events' equal codes, and among its
 * orders. The solver judges each candidate.
 */

#include "group.h"

struct search {
	struct xpmu_group *group;
	/* The members that have a choice */
	unsigned int n;
	u8 index[XPMU_MAX_GROUP];
	struct xpmu_equals equals[XPMU_MAX_GROUP];
	/* Takes a whole choice of codes, or refuses it */
	bool (*accept)(struct search *search);
	struct xpmu_verdict *verdict;
	xpmu_group_test_t test;
	const void *context;
	const struct xpmu_rule *broken; /* by the last order that was tested */
};

static bool order_may_mend(const struct xpmu_group *group, const struct xpmu_rule *rule)
{
	return rule == group->xpmu->rules.table->partner || rule == &xpmu_rule_no_alternatives ||
	       rule == &xpmu_rule_shared_counter;
}

/* Taken all at once, members show the clashes that no order and no partner mends. */
static bool may_fit(const struct xpmu_group *group, u32 members)
{
	const struct xpmu_pmu *pmu = &group->xpmu->rules;
	struct xpmu_member all[XPMU_MAX_GROUP];
	struct xpmu_verdict verdict;
	unsigned int n = 0, i;

	xpmu_for_each_bit(i, members)
		all[n++] = group->member[i];
	return !n || xpmu_join(pmu, all, n, &verdict) || order_may_mend(group, verdict.rule);
}

/* Tries the codes of choice @c and the later ones, beside the members that are @settled. */
static bool choose_from(struct search *search, unsigned int c, u32 settled)
{
	struct xpmu_group *group = search->group;
	const struct xpmu_pmu *pmu = &group->xpmu->rules;
	const struct xpmu_equals *equals = &search->equals[c];
	unsigned int i;

	if (c == search->n)
		return search->accept(search);
	if (!may_fit(group, settled))
		return false;

	i = search->index[c];
	for (unsigned int e = 0; e < equals->n; e++) {
		xpmu_group_set_code(group, i, equals->code[e]);
		/* An event that is broken under its own code is broken under all. */
		if (pmu->table->flaw(pmu, &group->member[i]) && !e)
			break;
		if (choose_from(search, c + 1, settled | BIT(i)))
			return true;
	}
	xpmu_group_set_code(group, i, equals->code[0]);
	return false;
}

static bool choose(struct search *search)
{
	const struct xpmu_group *group = search->group;
	struct xpmu_verdict verdict;
	u32 settled = 0;

	search->n = 0;
	if (group->n > hweight32(group->xpmu->rules.table->counters))
		return false;
	for (unsigned int i = 0; i < group->n; i++) {
		xpmu_group_choices(group->xpmu, group->spec[i], &search->equals[search->n]);
		if (search->equals[search->n].n > 1)
			search->index[search->n++] = i;
		else
			settled |= BIT(i);
	}
	return search->n && !xpmu_group_must_clash(group, &verdict) &&
	       choose_from(search, 0, settled);
}

static bool fits_in_order(struct search *search)
{
	struct xpmu_verdict verdict;

	if (!xpmu_group_fits(search->group, &verdict))
		return false;
	*search->verdict = verdict;
	return true;
}

bool xpmu_group_choose(struct xpmu_group *group, struct xpmu_verdict *verdict)
{
	struct search search;

	if (xpmu_group_fits(group, verdict))
		return true;
	search.group = group;
	search.accept = fits_in_order;
	search.verdict = verdict;
	return choose(&search);
}

/* A task's events have more alternatives, and the driver may pick a bad one. */
static bool opens_per_task(const struct xpmu_group *group)
{
	struct xpmu_member task[XPMU_MAX_GROUP];
	struct xpmu_verdict verdict;

	if (!group->n || group->flags & XPMU_PER_TASK)
		return true;
	for (unsigned int i = 0; i < group->n; i++) {
		task[i] = group->member[i];
		task[i].flags |= XPMU_PER_TASK;
	}
	return xpmu_check(&group->xpmu->rules, task, group->n, &verdict);
}

/* An event that counts tags opens after those that set them. */
static bool waits_for_tagger(const struct xpmu_group *group, unsigned int i, u32 left)
{
	bool (*counts_tags_of)(u64, u64) = group->xpmu->rules.table->counts_tags_of;
	unsigned int j;

	if (!counts_tags_of)
		return false;
	xpmu_for_each_bit(j, left & ~BIT(i)) {
		if (counts_tags_of(group->member[i].code, group->member[j].code))
			return true;
	}
	return false;
}

/*
 * Extends @order by the members that are @left, earliest first. @joined follows the driver.
 * Returns whether the search is over: the order is good, or breaks a rule that all would.
 */
static bool extend(struct search *search, struct xpmu_group *order, struct xpmu_member *joined,
		   u32 left)
{
	const struct xpmu_group *group = search->group;
	unsigned int at = order->n, i;
	struct xpmu_verdict verdict;

	xpmu_for_each_bit(i, left) {
		order->n = at + 1;
		order->spec[at] = group->spec[i];
		order->member[at] = group->member[i];
		joined[at] = group->member[i];
		if (!waits_for_tagger(group, i, left) &&
		    xpmu_join(&group->xpmu->rules, joined, at + 1, &verdict) &&
		    extend(search, order, joined, left & ~BIT(i)))
			return true;
	}
	if (left || !opens_per_task(order))
		return false;
	search->broken = search->test ? search->test(order, search->context) : NULL;
	return !search->broken || !order_may_mend(group, search->broken);
}

static bool fits_in_some_order(struct search *search)
{
	struct xpmu_group *group = search->group, order;
	struct xpmu_member joined[XPMU_MAX_GROUP];
	u32 all = BIT(group->n) - 1;

	xpmu_group_init(&order, group->xpmu, group->flags);
	if (!may_fit(group, all) || !extend(search, &order, joined, all) || search->broken)
		return false;
	*group = order;
	return true;
}

bool xpmu_group_arrange(struct xpmu_group *group, xpmu_group_test_t test, const void *context)
{
	struct search search;

	search.group = group;
	search.accept = fits_in_some_order;
	search.test = test;
	search.context = context;
	return fits_in_some_order(&search) || choose(&search);
}

static bool module_finds_codes(const struct xpmu_group *group, u16 flags)
{
	struct xpmu_verdict verdict;
	struct xpmu_group named;

	xpmu_group_init(&named, group->xpmu, flags);
	for (unsigned int i = 0; i < group->n; i++) {
		xpmu_group_add(&named, group->spec[i]);
		if (!xpmu_join_any(&group->xpmu->rules, named.member, named.n, &verdict))
			return false;
	}
	return true;
}

bool xpmu_group_opens_by_name(const struct xpmu_group *group)
{
	return module_finds_codes(group, group->flags) &&
	       module_finds_codes(group, group->flags | XPMU_PER_TASK);
}
