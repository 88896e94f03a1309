// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Asks the solver whether events make a group that a plan may use. */

#include "problem.h"

#define STEPS_PER_MEMBER 120

bool xpmu_bundle_has(const struct bundle *bundle, unsigned int event)
{
	for (unsigned int i = 0; i < bundle->n; i++) {
		if (bundle->event[i] == event)
			return true;
	}
	return false;
}

/* Returns false if there is no room. */
bool xpmu_bundle_add(struct bundle *bundle, unsigned int event)
{
	if (xpmu_bundle_has(bundle, event))
		return true;
	if (bundle->n == XPMU_MAX_GROUP)
		return false;
	bundle->event[bundle->n++] = event;
	return true;
}

bool xpmu_bundle_merge(struct bundle *bundle, const struct bundle *more)
{
	for (unsigned int i = 0; i < more->n; i++) {
		if (!xpmu_bundle_add(bundle, more->event[i]))
			return false;
	}
	return true;
}

/* A digest of the members whose tags an event of this code would count */
u64 xpmu_bundle_taggers(const struct problem *problem, const struct bundle *bundle, u64 code)
{
	u64 digest = 0;

	for (unsigned int i = 0; problem->table->counts_tags_of && i < bundle->n; i++) {
		u64 index = bundle->event[i] + 1;

		if (problem->table->counts_tags_of(code, problem->events[index - 1].spec.code))
			digest += index * index * index * 0x9e3779b97f4a7c15 | 1;
	}
	return digest;
}

/* Another's tags would add to the count, as surely as a missing tagger takes from it. */
static bool has_right_taggers(const struct problem *problem, const struct bundle *bundle)
{
	for (unsigned int i = 0; problem->table->counts_tags_of && i < bundle->n; i++) {
		const struct event *event = &problem->events[bundle->event[i]];

		if (xpmu_bundle_taggers(problem, bundle, event->spec.code) != event->taggers)
			return false;
	}
	return true;
}

/* Adds the events to @group, after a partner if they need one and have none. */
static void gather(const struct problem *problem, const struct bundle *bundle,
		   struct xpmu_group *group)
{
	const struct xpmu_spec *partner = NULL;
	u32 roles = 0;

	for (unsigned int i = 0; i < bundle->n; i++) {
		const struct event *event = &problem->events[bundle->event[i]];

		roles |= event->traits.need[0].roles;
		if (!partner && roles & XPMU_FOLLOWER)
			partner = &event->partner;
	}
	xpmu_group_init(group, problem->xpmu, problem->flags);
	if (roles == XPMU_FOLLOWER)
		xpmu_group_add(group, partner);
	for (unsigned int i = 0; i < bundle->n; i++)
		xpmu_group_add(group, &problem->events[bundle->event[i]].spec);
}

/* Beside the watchdog, the Pentium 4's driver may count cycles in another event's place. */
static void yield_to_watchdog(const struct problem *problem, struct xpmu_member *member)
{
	static const char place[] = "EXECUTION_EVENT";
	const struct xpmu_table *table = problem->table;
	const struct xpmu_event *event;

	if (!table->native_code ||
	    !(table->native_code(member->code, member->flags, false) & ~member->code))
		return;
	event = xpmu_find(problem->xpmu, place, strlen(place));
	if (event)
		xpmu_prepare(&problem->xpmu->rules, member, event->code);
}

/* Other users of the counters share the hardware with us, but not a preset. */
static const struct xpmu_rule *crowds_others(const struct xpmu_group *group, const void *context)
{
	const struct problem *problem = context;
	const struct xpmu_plan_options *how = problem->how;
	const struct xpmu_pmu *pmu = &problem->xpmu->rules;
	struct xpmu_member all[XPMU_MAX_GROUP];
	struct xpmu_member other = { .code = pmu->table->cycles, .flags = XPMU_RELAXED };
	struct xpmu_verdict verdict;
	unsigned int n = 0;

	if (!group->n || (!how->watchdog && !how->reserve))
		return NULL;
	if (how->watchdog + group->n + how->reserve > XPMU_MAX_COUNTERS)
		return &xpmu_rule_few_counters;

	xpmu_prepare(pmu, &other, other.code);
	if (how->watchdog)
		all[n++] = other;
	for (unsigned int i = 0; i < group->n; i++) {
		all[n] = group->member[i];
		if (how->watchdog)
			yield_to_watchdog(problem, &all[n]);
		all[n++].flags |= XPMU_RELAXED;
	}
	other.need = (struct xpmu_need){ .counters = problem->general_counters };
	for (unsigned int i = 0; i < how->reserve; i++)
		all[n++] = other;
	return xpmu_check(pmu, all, n, &verdict) ? NULL : verdict.rule;
}

/* Finds an order that opens, as near to the bundle's as may be. */
bool xpmu_bundle_arrange(const struct problem *problem, const struct bundle *bundle,
			 struct xpmu_group *group)
{
	gather(problem, bundle, group);
	return has_right_taggers(problem, bundle) &&
	       xpmu_group_arrange(group, crowds_others, problem);
}

bool xpmu_bundle_fits(struct problem *problem, const struct bundle *bundle)
{
	struct xpmu_group group;

	problem->steps -= (long)STEPS_PER_MEMBER * bundle->n;
	return xpmu_bundle_arrange(problem, bundle, &group);
}

static void explain_room(struct xpmu_text *text, const struct xpmu_plan_options *how)
{
	xpmu_text_add(text, " ", "cannot run beside");
	if (how->reserve)
		xpmu_text_add(text, " ", "%u reserved counter%s%s", how->reserve,
			      how->reserve > 1 ? "s" : "", how->watchdog ? " and" : "");
	if (how->watchdog)
		xpmu_text_add(text, " ",
			      "the NMI watchdog, which 'sysctl kernel.nmi_watchdog=0' stops");
}

/* Why a bundle does not fit */
void xpmu_bundle_explain(struct xpmu_text *text, const struct problem *problem,
			 const struct bundle *bundle)
{
	char reason[XPMU_REASON_MAX];
	struct xpmu_verdict verdict;
	struct xpmu_group group, task;

	gather(problem, bundle, &group);
	task = group;
	task.flags |= XPMU_PER_TASK;
	for (unsigned int i = 0; i < task.n; i++)
		task.member[i].flags |= XPMU_PER_TASK;

	if (xpmu_group_arrange(&group, NULL, NULL)) {
		for (unsigned int i = 0; i < group.n; i++)
			xpmu_spec_add_label(text, ", ", problem->xpmu, group.spec[i]);
		if (has_right_taggers(problem, bundle))
			explain_room(text, problem->how);
		else
			xpmu_text_add(text, " ", "would count tags that they are not meant to");
		return;
	}

	/* A partner that comes late is not the cause: we would have moved it. */
	for (unsigned int i = 0; i < group.n; i++)
		group.member[i].need.roles |= XPMU_PARTNER;
	if (xpmu_group_fits(&group, &verdict)) {
		xpmu_text_add(text, "", "no one order opens both for a task and for a CPU");
		return;
	}
	xpmu_group_explain(&group, &verdict, reason);
	xpmu_text_add(text, "", "%s%s", reason,
		      xpmu_group_arrange(&task, NULL, NULL) ? ", unless they count one task" : "");
}
