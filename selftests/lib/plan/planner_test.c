// SPDX-License-Identifier: GPL-2.0
/*
 * The planner on seeded random lists, for every table. Short lists are compared
 * with brute force: every subset, in every order, with every partner and equal code.
 *
 * XPMU_LISTS and XPMU_SEED choose the lists.
 */

#include "draw.h"
#include "group/group.h"
#include "plan/plan.h"

#include <kselftest_harness.h>

#define SHORT_LIST 9
#define LONG_LIST 120
#define PATIENCE 3600 /* seconds; a long run takes more than the default */

/* All events in a list are different. */
struct list {
	struct xpmu_plan_options how;
	struct xpmu_spec event[LONG_LIST];
	unsigned int n_events;
	struct xpmu_request request, with;
	struct xpmu_spec spec[4 * LONG_LIST], with_spec;
};

static u64 seed;
static const struct xpmu *xpmu;

static unsigned int setting(const char *name, unsigned int otherwise)
{
	return getenv(name) ? strtoul(getenv(name), NULL, 0) : otherwise;
}

static bool opens_as(const struct xpmu_spec *spec, unsigned int n, u16 flags)
{
	struct xpmu_verdict verdict;
	struct xpmu_group group;

	xpmu_group_init(&group, xpmu, flags);
	for (unsigned int i = 0; i < n; i++)
		xpmu_group_add(&group, &spec[i]);
	return xpmu_group_fits(&group, &verdict);
}

/* Whether the group opens in this order with these codes, and the watchdog's event beside it */
static bool opens(const struct xpmu_plan_options *how, const struct xpmu_spec *spec, unsigned int n)
{
	const struct xpmu_spec cycles = { .code = xpmu->rules.table->cycles };
	u16 flags = xpmu_solver_flags(how->flags);
	struct xpmu_verdict verdict;
	struct xpmu_group all;

	if (!opens_as(spec, n, flags) || !opens_as(spec, n, flags | XPMU_PER_TASK))
		return false;
	if (!how->watchdog)
		return true;
	xpmu_group_init(&all, xpmu, XPMU_RELAXED);
	xpmu_group_add(&all, &cycles);
	all.flags |= flags;
	for (unsigned int i = 0; i < n; i++)
		xpmu_group_add(&all, &spec[i]);
	return xpmu_group_fits(&all, &verdict);
}

/* Tries each order of the events from @done on. */
static bool opens_in_some_order(const struct xpmu_plan_options *how, struct xpmu_spec *spec,
				unsigned int done, unsigned int n)
{
	bool found = done == n;

	for (unsigned int i = done; !found && i < n; i++) {
		struct xpmu_spec first = spec[done];

		spec[done] = spec[i];
		spec[i] = first;
		found = opens(how, spec, done + 1) && opens_in_some_order(how, spec, done + 1, n);
		spec[i] = spec[done];
		spec[done] = first;
	}
	return found;
}

/* Two events that open in neither order, though neither needs a partner, open in no group. */
static bool clashes_with_earlier(const struct xpmu_spec *spec, unsigned int last)
{
	const u16 freest = XPMU_PER_TASK | XPMU_RELAXED;

	for (unsigned int i = 0; i < last; i++) {
		struct xpmu_spec both[] = { spec[i], spec[last], spec[i] };

		if (!opens_as(both, 2, freest) && !opens_as(both + 1, 2, freest) &&
		    opens_as(both, 1, freest) && opens_as(both + 1, 1, freest))
			return true;
	}
	return false;
}

/* Tries each code of the events from @done on. */
static bool opens_somehow(const struct xpmu_plan_options *how, struct xpmu_spec *spec,
			  unsigned int done, unsigned int n)
{
	struct xpmu_equals equals;
	bool found = false;

	if (done == n)
		return opens_in_some_order(how, spec, 0, n);
	xpmu_equals_of(&xpmu->rules, spec[done].code, &equals);
	if (spec[done].exact || !xpmu->rules.table->equals)
		equals.n = 1;
	for (unsigned int e = 0; !found && e < equals.n; e++) {
		spec[done].code = equals.code[e];
		found = !clashes_with_earlier(spec, done) && opens_somehow(how, spec, done + 1, n);
	}
	spec[done].code = equals.code[0];
	return found;
}

static bool can_be_group(const struct list *list, const struct xpmu_spec *events, u32 subset)
{
	const struct xpmu_table *table = xpmu->rules.table;
	struct xpmu_spec spec[SHORT_LIST + 2];
	unsigned int n = 0, i;

	if (list->with.n)
		spec[n++] = list->with_spec;
	xpmu_for_each_bit(i, subset)
		spec[n++] = events[i];
	if (n > hweight32(table->counters))
		return false;
	/* Only alternatives make order matter, and nine events have many orders. */
	if (!table->alternatives)
		return opens(&list->how, spec, n);
	if (opens_somehow(&list->how, spec, 0, n))
		return true;

	for (i = 0; table->partner && i < n; i++) {
		if (opens_as(&spec[i], 1, 0))
			continue;
		spec[n] = xpmu_partner_of(xpmu, &spec[i]);
		if (opens_somehow(&list->how, spec, 0, n + 1))
			return true;
	}
	return false;
}

/* Mostly a relative of an earlier one: strangers seldom share a selector. */
static const struct xpmu_event *draw_event(const struct list *list)
{
	const struct xpmu_pmu *pmu = &xpmu->rules;
	const struct xpmu_table *table = pmu->table;
	unsigned int i = draw_below(&seed, table->n_events);
	const struct xpmu_event *earlier;

	if (one_in(&seed, 5))
		return xpmu_event_of(pmu, draw_movable(&seed, table));
	if (!list->n_events || one_in(&seed, 3))
		return &table->events[i];

	earlier = list->event[draw_below(&seed, list->n_events)].event;
	if (one_in(&seed, 3))
		return &table->events[(earlier - table->events + i % 8) % table->n_events];
	for (unsigned int n = table->n_events; n--;) {
		const struct xpmu_event *event = &table->events[(i + n) % table->n_events];
		struct xpmu_spec pair[] = { xpmu_spec_of(xpmu, earlier),
					    xpmu_spec_of(xpmu, event) };

		if (table->presets ? can_be_group(list, pair, 3) :
				     (u8)event->code == (u8)earlier->code)
			return event;
	}
	return NULL;
}

/* Tags tie events together, which pmuctl's test of plan covers. */
static bool is_like(const struct xpmu_spec *spec, const struct xpmu_event *event)
{
	const struct xpmu_table *table = xpmu->rules.table;

	return !((xpmu_code_of(xpmu, event) ^ spec->code) & ~table->ignored) ||
	       (table->counts_tags_of && (table->counts_tags_of(spec->code, event->code) ||
					  table->counts_tags_of(event->code, spec->code)));
}

static bool is_new(const struct list *list, const struct xpmu_event *event)
{
	for (unsigned int i = 0; i < list->n_events; i++) {
		if (is_like(&list->event[i], event))
			return false;
	}
	return !list->with.n || !is_like(&list->with_spec, event);
}

/* Draws the options, and up to @n events that can each open under them. */
static void draw_events(struct list *list, unsigned int n)
{
	const struct xpmu_table *table = xpmu->rules.table;
	u16 modes = one_in(&seed, 8) ? XPMU_USER : 0;
	const struct xpmu_event *event;

	*list = (struct list){ { sizeof(list->how) },
			       .request = { xpmu, .specs = list->spec },
			       .with = { xpmu, .specs = &list->with_spec } };
	list->how.with = &list->with;
	list->how.watchdog = !table->driverless && !table->counts_tags_of && one_in(&seed, 5);
	list->how.flags = one_in(&seed, 3) ? XPMU_GROUP_PER_TASK : 0;
	if (table->presets && one_in(&seed, 2))
		list->how.flags |= XPMU_GROUP_RELAXED;

	for (unsigned int try = 0; list->n_events < n && try < 4 * n; try++) {
		struct xpmu_spec spec;

		event = draw_event(list);
		if (!event || !is_new(list, event) || event->flags & XPMU_EVENT_NEEDS_MASK)
			continue;
		spec = xpmu_spec_of(xpmu, event);
		xpmu_spec_add_modes(&spec, one_in(&seed, 2) ? modes : 0);
		spec.exact = one_in(&seed, 10);
		if (!can_be_group(list, &spec, 1))
			continue;
		if (!try && one_in(&seed, 4)) {
			list->with_spec = spec;
			list->with.n = 1;
		} else {
			list->event[list->n_events++] = spec;
		}
	}
}

static void add_set(struct list *list, const struct xpmu_spec *events, u32 subset)
{
	unsigned int i;

	list->request.n_braces++;
	xpmu_for_each_bit(i, subset) {
		list->spec[list->request.n] = events[i];
		list->spec[list->request.n++].braces = list->request.n_braces;
	}
}

static bool counts(const struct xpmu_slot *slot, const struct xpmu_spec *spec)
{
	return slot->spec.event == spec->event && slot->spec.flags == spec->flags &&
	       (spec->exact ? slot->code : xpmu_freest_code(&xpmu->rules, slot->code)) ==
		       spec->code;
}

static const char *fault_of_group(const struct list *list, const struct xpmu_plan *plan, size_t g)
{
	const struct xpmu_slot *slots = &plan->slots[plan->groups[g].first];
	struct xpmu_spec chosen[XPMU_MAX_GROUP];
	bool has_with = !list->with.n;

	for (u32 i = 0; i < plan->groups[g].n; i++) {
		chosen[i] = slots[i].spec;
		chosen[i].code = slots[i].code;
		has_with |= counts(&slots[i], &list->with_spec);
	}
	if (!opens(&list->how, chosen, plan->groups[g].n))
		return "a group does not open";
	return has_with ? NULL : "a group lacks the event of --with";
}

/* What is wrong with the plan, apart from its size; or NULL */
static const char *fault_of(const struct list *list, const struct xpmu_plan *plan)
{
	if (plan->misfits)
		return plan->misfits->reason;
	for (size_t g = 0; g < plan->n_groups; g++) {
		if (fault_of_group(list, plan, g))
			return fault_of_group(list, plan, g);
	}
	for (size_t i = 0; i < list->request.n; i++) {
		const struct xpmu_slot *slot = &plan->slots[plan->slot_of[i]];

		if (!counts(slot, &list->spec[i]))
			return "an event is not where the plan says";
		if (i && list->spec[i].braces == list->spec[i - 1].braces &&
		    slot->group != plan->slots[plan->slot_of[i - 1]].group)
			return "braces are split up";
	}
	return NULL;
}

static const char *spec_label(const struct xpmu_spec *spec, char *buffer)
{
	return xpmu_spec_spell(xpmu, spec, spec->exact ? XPMU_STYLE_RAW : XPMU_STYLE_LABEL, buffer);
}

static void show(const struct list *list, const struct xpmu_plan *plan, const char *fault)
{
	char label[XPMU_SPELLING_MAX];

	printf("# %s: %s; %zu groups, at least %zu; flags %#x, watchdog %d, with %s:\n#",
	       xpmu->rules.table->name, fault, plan->n_groups, plan->lower_bound, list->how.flags,
	       list->how.watchdog, list->with.n ? spec_label(&list->with_spec, label) : "nothing");
	for (size_t i = 0; i < list->request.n; i++)
		printf(" %u=%s", list->spec[i].braces, spec_label(&list->spec[i], label));
	putchar('\n');
}

/* Plans the list, for which @enough groups suffice, or with @exact, are needed. */
static bool plans_well(const struct list *list, size_t enough, bool exact)
{
	const char *fault;
	struct xpmu_plan *plan;

	if (xpmu_plan_new(&list->request, &list->how, &plan, NULL))
		return false;
	fault = fault_of(list, plan);
	if (!fault && plan->lower_bound > enough)
		fault = "the lower bound is false";
	else if (!fault && plan->n_groups > enough)
		fault = "fewer groups would do";
	else if (!fault && exact && plan->lower_bound != enough)
		fault = "the minimum is not proven";
	if (fault)
		show(list, plan, fault);
	xpmu_plan_free(plan);
	return !fault;
}

static unsigned int brute_force(const struct list *list, const u32 *sets, unsigned int n_sets)
{
	/* For each choice of sets, the fewest groups that hold at least those */
	u8 fewest[BIT(SHORT_LIST)];

	memset(fewest, SHORT_LIST, sizeof(fewest));
	fewest[0] = 0;
	for (u32 group = 1; group < BIT(list->n_events); group++) {
		u32 held = 0;

		if (!can_be_group(list, list->event, group))
			continue;
		for (unsigned int s = 0; s < n_sets; s++)
			held |= sets[s] & ~group ? 0 : BIT(s);
		for (u32 wanted = 1; wanted < BIT(n_sets); wanted++) {
			if (fewest[wanted] > fewest[wanted & ~held] + 1)
				fewest[wanted] = fewest[wanted & ~held] + 1;
		}
	}
	return fewest[BIT(n_sets) - 1];
}

static bool short_list_is_minimal(void)
{
	unsigned int companions = draw_below(&seed, 3);
	u32 sets[SHORT_LIST];
	struct list list;

	draw_events(&list, SHORT_LIST - draw_below(&seed, 3));
	for (unsigned int s = 0; s < list.n_events; s++) {
		sets[s] = BIT(s);
		for (unsigned int i = 0; i < companions; i++) {
			u32 more = BIT(draw_below(&seed, list.n_events));

			if (can_be_group(&list, list.event, sets[s] | more))
				sets[s] |= more;
		}
		add_set(&list, list.event, sets[s]);
	}
	return !list.n_events || plans_well(&list, brute_force(&list, sets, list.n_events), true);
}

static void shuffle(struct xpmu_spec *spec, unsigned int n)
{
	while (n > 1) {
		struct xpmu_spec *chosen = &spec[draw_below(&seed, n--)];
		struct xpmu_spec last = spec[n];

		spec[n] = *chosen;
		*chosen = last;
	}
}

/* Fills groups to the brim and throws the rest away; then hides them. */
static bool hidden_plan_is_matched(void)
{
	unsigned int n_groups = 0, n_kept = 0;
	struct xpmu_spec kept[LONG_LIST];
	struct list list;

	draw_events(&list, LONG_LIST);
	for (; list.n_events > LONG_LIST / 3; n_groups++) {
		struct xpmu_spec *group = &kept[n_kept];
		unsigned int n = 0;

		for (int i = list.n_events - 1; i >= 0 && n < SHORT_LIST; i--) {
			group[n] = list.event[i];
			if (!can_be_group(&list, group, BIT(n + 1) - 1))
				continue;
			list.event[i] = list.event[--list.n_events];
			n++;
		}
		n_kept += n;
	}
	shuffle(kept, n_kept);
	for (unsigned int i = 0; i < n_kept; i++)
		add_set(&list, &kept[i], 1);
	return !n_kept || plans_well(&list, n_groups, false);
}

static bool holds_for(const struct xpmu_table *table, bool (*property)(void), unsigned int n_lists)
{
	int n_faults = 0;

	if (xpmu_open(table->name, &xpmu, NULL))
		return false;
	while (n_lists-- && n_faults < 5)
		n_faults += !property();
	fflush(stdout);
	xpmu_close(xpmu);
	return !n_faults;
}

FIXTURE(plans)
{
	unsigned int n_lists;
};

FIXTURE_SETUP(plans)
{
	self->n_lists = setting("XPMU_LISTS", 100);
	seed = setting("XPMU_SEED", 1);
}

FIXTURE_TEARDOWN(plans)
{
}

TEST_F_TIMEOUT(plans, short_lists_match_brute_force, PATIENCE)
{
	const struct xpmu_table *table;

	xpmu_for_each_table(table)
		EXPECT_TRUE(holds_for(table, short_list_is_minimal, self->n_lists));
}

TEST_F_TIMEOUT(plans, long_lists_match_a_hidden_plan, PATIENCE)
{
	const struct xpmu_table *table;

	xpmu_for_each_table(table)
		EXPECT_TRUE(holds_for(table, hidden_plan_is_matched, self->n_lists / 10));
}

/* In the order given, the driver would put one of them on the watchdog's counter. */
TEST(another_order_fits_beside_the_watchdog)
{
	const struct xpmu_plan_options how = { sizeof(how), XPMU_GROUP_PER_TASK, .watchdog = true };
	struct xpmu_request *request;
	struct xpmu_plan *plan;

	ASSERT_EQ(0, xpmu_open("power5p", &xpmu, NULL));
	ASSERT_EQ(0, xpmu_request_new(xpmu, 0, &request));
	ASSERT_EQ(0,
		  xpmu_request_add(request,
				   "PM_CYC PM_INST_CMPL PM_ST_REF_L1 r500009 PM_ST_MISS_L1", NULL));
	ASSERT_EQ(0, xpmu_plan_new(request, &how, &plan, NULL));
	EXPECT_EQ(1, xpmu_plan_groups(plan));
	xpmu_plan_free(plan);
	xpmu_request_free(request);
	xpmu_close(xpmu);
}

TEST_HARNESS_MAIN
