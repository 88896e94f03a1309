// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <math.h>

#include "estimate.h"
#include "pool.h"

/* Events, as the groups that hold every one of them saw them */
struct joint {
	u32 slots[XPMU_MAX_GROUP];
	unsigned int n;
	struct xpmu_pool pools[XPMU_MAX_GROUP];
	u32 first_group, n_groups;
};

/* Of several causes, the one that matters most is told. */
static int gravity(const struct xpmu_estimate *estimate)
{
	if (estimate->state != XPMU_COUNTED)
		return estimate->state == XPMU_NOT_COUNTED ? 4 : 3;
	return estimate->flags & XPMU_PARTIAL ? 2 : !!estimate->cause;
}

void xpmu_estimate_include(struct xpmu_estimate *whole, const struct xpmu_estimate *part)
{
	if (gravity(part) > gravity(whole)) {
		whole->state = part->state;
		whole->cause = part->cause;
	}
	whole->flags |= part->flags;
	whole->share = fmin(whole->share, part->share);
	if (!whole->n_groups) {
		whole->first_group = part->first_group;
		whole->n_groups = part->n_groups;
	} else if (part->n_groups &&
		   (part->first_group != whole->first_group || part->n_groups != whole->n_groups)) {
		whole->flags |= XPMU_MIXED;
	}
}

int xpmu_estimator_init(struct xpmu_estimator *estimator, const struct xpmu_plan *plan,
			const struct xpmu_tally *tallies)
{
	*estimator = (struct xpmu_estimator){
		.plan = plan,
		.tallies = tallies,
		.counts = calloc(plan->request->n + 1, sizeof(*estimator->counts)),
		.ring_of = calloc(plan->n_slots + 1, sizeof(*estimator->ring_of)),
		.instructions_ring = NO_SLOT,
	};
	if (!estimator->counts || !estimator->ring_of)
		return -ENOMEM;
	memset(estimator->ring_of, 0xff, plan->n_slots * sizeof(*estimator->ring_of));
	for (u32 first = 0; first < plan->n_slots; first++) {
		for (u32 slot = first; estimator->ring_of[slot] == NO_SLOT;
		     slot = plan->slots[slot].next_alike)
			estimator->ring_of[slot] = first;
	}
	return 0;
}

void xpmu_estimator_free(struct xpmu_estimator *estimator)
{
	free(estimator->counts);
	free(estimator->ring_of);
}

/* The like of @slot in a group, or NO_SLOT */
static u32 like_in(const struct xpmu_estimator *estimator, u32 slot, u32 index)
{
	const struct xpmu_planned_group *group = &estimator->plan->groups[index];

	for (u32 each = group->first; each < group->first + group->n_counted; each++) {
		if (estimator->ring_of[each] == estimator->ring_of[slot])
			return each;
	}
	return NO_SLOT;
}

/* The slot that has the fewest likes. Those of the instructions may be hundreds. */
static u32 rarest(const struct xpmu_plan *plan, const struct joint *joint)
{
	u32 at[XPMU_MAX_GROUP];

	memcpy(at, joint->slots, sizeof(at));
	for (unsigned int i = 0;; i = (i + 1) % joint->n) {
		at[i] = plan->slots[at[i]].next_alike;
		if (at[i] == joint->slots[i])
			return at[i];
	}
}

static void add_group(const struct xpmu_estimator *estimator, struct joint *joint, u32 group)
{
	u32 likes[XPMU_MAX_GROUP] = {};

	for (unsigned int i = 0; i < joint->n; i++) {
		likes[i] = like_in(estimator, joint->slots[i], group);
		if (likes[i] == NO_SLOT)
			return;
	}
	for (unsigned int i = 0; i < joint->n; i++)
		xpmu_pool_add(&joint->pools[i], &estimator->tallies[likes[i]]);
	if (!joint->n_groups++ || group < joint->first_group)
		joint->first_group = group;
}

/* Returns whether any group holds them all. */
static bool pool_jointly(const struct xpmu_estimator *estimator, struct joint *joint)
{
	const struct xpmu_plan *plan = estimator->plan;
	u32 start = rarest(plan, joint), slot = start;

	do {
		add_group(estimator, joint, plan->slots[slot].group);
		slot = plan->slots[slot].next_alike;
	} while (slot != start);
	return joint->n_groups;
}

static struct xpmu_estimate estimate_from(struct xpmu_tally tally, const struct joint *joint)
{
	return (struct xpmu_estimate){
		.value = tally.scaled,
		.share = tally.enabled ? fmin(1, tally.running / tally.enabled) : 0,
		.state = isnan(tally.scaled) ? XPMU_NOT_COUNTED : XPMU_COUNTED,
		.flags = tally.flags,
		.cause = tally.cause,
		.first_group = joint ? joint->first_group : 0,
		.n_groups = joint ? joint->n_groups : 0,
	};
}

static struct xpmu_estimate not_counted(const char *cause)
{
	return (struct xpmu_estimate){ NAN, .state = XPMU_NOT_COUNTED, .cause = cause };
}

static double all_instructions(struct xpmu_estimator *estimator, u32 slot)
{
	if (estimator->instructions_ring != estimator->ring_of[slot]) {
		estimator->instructions_ring = estimator->ring_of[slot];
		estimator->instructions =
			xpmu_tally_ring(estimator->plan, slot, estimator->tallies).scaled;
	}
	return estimator->instructions;
}

/*
 * A program's events follow its instructions more closely than its time. So one
 * that must be compared with those of other groups is scaled by instructions.
 */
static struct xpmu_estimate estimate_apart(struct xpmu_estimator *estimator, u32 slot)
{
	const struct xpmu_plan *plan = estimator->plan;
	u32 instructions = plan->groups[plan->slots[slot].group].instructions;
	struct joint joint = { { slot, instructions }, 2 };
	struct xpmu_estimate estimate;
	double beside;

	if (instructions == NO_SLOT ||
	    xpmu_spec_is_per_node(plan->request->xpmu, &plan->slots[slot].spec))
		joint.n = 1;
	pool_jointly(estimator, &joint);
	estimate = estimate_from(xpmu_pool_finish(&joint.pools[0]), &joint);
	estimate.flags |= XPMU_MIXED;
	beside = joint.n == 2 ? xpmu_pool_finish(&joint.pools[1]).scaled : 0;
	if (beside > 0)
		estimate.value *= all_instructions(estimator, instructions) / beside;
	return estimate;
}

static bool is_counted(const struct xpmu_plan *plan, u32 slot)
{
	return slot != NO_SLOT && xpmu_spec_takes_counter(&plan->slots[slot].spec);
}

/* An event that needs no turn, or that the plan has no place for */
static struct xpmu_estimate estimate_counterless(const struct xpmu_estimator *estimator, u32 slot)
{
	struct xpmu_tally tally;

	if (slot == NO_SLOT)
		return not_counted("one of its events cannot be counted");
	tally = xpmu_tally_in_modes(&estimator->plan->slots[slot].spec, estimator->tallies[slot]);
	return estimate_from(tally, NULL);
}

void xpmu_estimate_events(struct xpmu_estimator *estimator, u32 first, u32 n,
			  struct xpmu_estimate *whole)
{
	const struct xpmu_plan *plan = estimator->plan;
	const u32 *slots = &plan->slot_of[first];
	struct joint joint = {};
	bool together;

	for (u32 i = 0; i < n && joint.n < XPMU_MAX_GROUP; i++) {
		if (is_counted(plan, slots[i]))
			joint.slots[joint.n++] = slots[i];
	}
	together = joint.n && joint.n < XPMU_MAX_GROUP && pool_jointly(estimator, &joint);

	for (u32 i = 0, pool = 0; i < n; i++) {
		struct xpmu_estimate estimate;

		if (!is_counted(plan, slots[i]))
			estimate = estimate_counterless(estimator, slots[i]);
		else if (together)
			estimate = estimate_from(xpmu_pool_finish(&joint.pools[pool++]), &joint);
		else
			estimate = estimate_apart(estimator, slots[i]);
		estimator->counts[first + i] = estimate.value;
		xpmu_estimate_include(whole, &estimate);
	}
}
