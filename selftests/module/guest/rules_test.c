// SPDX-License-Identifier: GPL-2.0
/*
 * The solver against the native driver. Each event gets three verdicts:
 * from the solver linked in here, from the module, and from the driver. An open
 * that succeeds through the module has passed the driver too. Where the solver
 * refuses, the tracepoint shows that the module's own solver did, and a raw
 * open asks the driver. A refused event is left out, and the group goes on.
 *
 * With the tracepoint off, the module leaves some groups to the driver. The
 * untraced variant shows that users get the same verdicts that way.
 *
 * XPMU_GROUPS and XPMU_SEED choose the groups. XPMU_PROVOKE=1 also runs the
 * groups that the POWER5+ driver cannot program, which fills the kernel log.
 * XPMU_WATCHDOG=0 or 1 demands that the NMI watchdog be off, or on.
 */

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <xpmu/attr.h>

#include <kselftest_harness.h>

#include "draw.h"
#include "examples.h"
#include "machine.h"
#include "obstacle.h"

enum outcome {
	BOTH_ACCEPT,
	BOTH_REFUSE,
	PREDICTED_FAULT,
	EQUAL_CODE,
	/* We refuse what the driver accepts: */
	GROUP_TABLE,
	DISABLED_SIBLING,
	SKIPPED_PMC4_RULE,
	SHARED_COUNTER,
	UNGUARDED,
	MEANINGLESS,
	SPARE_CYCLES,
	OLD_DRIVER,
	DISAGREEMENT,
	N_OUTCOMES,
};

static const char *const outcome_names[N_OUTCOMES] = {
	"accepted by both",
	"refused by both",
	"refused by both, though they could be placed",
	"accepted under an equal code",
	"refused by us for IBM's group table",
	"refused by us for a disabled sibling",
	"refused by us where the driver skips the PMC4 rule",
	"refused by us where the driver books PMC5 or PMC6 twice",
	"refused by us where the driver lets a demand event count prefetches",
	"refused by us for a code that counts nothing on this CPU",
	"refused by us where the driver would count cycles as another event",
	"where the driver of Linux 5.10 is known to differ",
	"disagreements",
};

FIXTURE(rules)
{
	const char *obstacle;
	struct machine machine;
	int refusals, log; /* the tracepoint's counter and /dev/kmsg, or -1 */
	bool old_driver;
	u64 outcomes[N_OUTCOMES];
	const struct xpmu_rule *last_rule;
};

FIXTURE_VARIANT(rules)
{
	bool traced;
	u64 seed;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(rules, traced) { .traced = true, .seed = 1 };
FIXTURE_VARIANT_ADD(rules, untraced) { .seed = 1ULL << 32 };
/* clang-format on */

struct open_group {
	struct xpmu_member member[XPMU_MAX_GROUP];
	int fd[XPMU_MAX_GROUP];
	struct perf_event_attr leader;
	unsigned int n;
	bool has_disabled;
};

/* 0 if there is none */
static u64 read_number(const char *path)
{
	FILE *file = fopen(path, "r");
	u64 number = 0;

	if (file && fscanf(file, "%llu", &number) != 1)
		number = 0;
	if (file)
		fclose(file);
	return number;
}

static int open_tracepoint(void)
{
	u64 id = read_number("/sys/kernel/tracing/events/xpmu/xpmu_refuse/id");

	return open_attr(make_attr(PERF_TYPE_TRACEPOINT, id), 0, -1, -1);
}

FIXTURE_SETUP(rules)
{
	struct perf_event_attr anchor = make_attr(PERF_TYPE_HARDWARE, 0);
	u64 watchdog = read_number("/proc/sys/kernel/nmi_watchdog");
	struct utsname kernel;

	if (!find_machine(&self->machine))
		CANNOT_RUN("no PMU of ours counts here");
	if (geteuid())
		CANNOT_RUN("needs root");
	ASSERT_EQ(setting("XPMU_WATCHDOG", watchdog), watchdog);
	uname(&kernel);
	self->old_driver = strverscmp(kernel.release, "6.1") < 0;

	/* These spare the kernel setting up a context for each group. */
	anchor.disabled = 1;
	ASSERT_GE(open_attr(anchor, 0, -1, -1), 0);
	ASSERT_GE(open_attr(anchor, -1, 0, -1), 0);
	self->refusals = variant->traced ? open_tracepoint() : -1;
	ASSERT_EQ(self->refusals >= 0, variant->traced);

	self->log = -1;
	if (self->machine.pmu.table->unchecked_counters && setting("XPMU_PROVOKE", 0)) {
		self->log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
		ASSERT_GE(self->log, 0);
		lseek(self->log, 0, SEEK_END);
	}
}

FIXTURE_TEARDOWN(rules)
{
}

static struct perf_event_attr attr_of(const struct xpmu_member *member, bool leads)
{
	struct perf_event_attr attr = member_attr(PERF_TYPE_RAW, member);

	attr.sample_period = member->flags & XPMU_SAMPLING ? 1 << 30 : 0;
	attr.disabled = leads || member->flags & XPMU_DISABLED;
	attr.pinned = leads && member->flags & XPMU_EBB_READY;
	attr.exclusive = attr.pinned;
	return attr;
}

static int open_member(const struct open_group *group, struct perf_event_attr attr, u32 type)
{
	bool per_task = group->member[group->n].flags & XPMU_PER_TASK;

	attr.type = type;
	return open_attr(attr, per_task ? 0 : -1, per_task ? -1 : 0, group->n ? group->fd[0] : -1);
}

static u64 count_new_refusals(FIXTURE_DATA(rules) * self)
{
	static u64 seen;
	u64 before = seen;

	return read(self->refusals, &seen, sizeof(seen)) > 0 ? seen - before : 0;
}

/* Whether the module refuses, and by its own solver as far as we can see */
static bool module_refuses(FIXTURE_DATA(rules) * self, const struct open_group *group,
			   struct perf_event_attr attr)
{
	int fd = open_member(group, attr, self->machine.type);

	if (fd >= 0)
		close(fd);
	if (fd >= 0 || errno != EINVAL)
		return false;
	return self->refusals < 0 || count_new_refusals(self) == 1;
}

/* Runs the group for a moment, and sees whether the driver complains. */
static bool driver_programs(FIXTURE_DATA(rules) * self, int leader)
{
	char record[512] = "";
	bool fine = true;

	ioctl(leader, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
	ioctl(leader, PERF_EVENT_IOC_DISABLE, PERF_IOC_FLAG_GROUP);
	while (read(self->log, record, sizeof(record) - 1) > 0)
		fine &= !strstr(record, "compute_mmcr failed");
	return fine;
}

/* From the codes alone, so that a slip in the solver cannot pass as this fault */
static bool lacks_pmc4_event(const struct open_group *group)
{
	bool needed = false;

	for (unsigned int i = 0; i <= group->n; i++) {
		unsigned int unit = group->member[i].code >> 12 & 15;

		if (unit < 6 || unit > 9)
			continue;
		if ((group->member[i].code >> 16 & 15) == 4)
			return false;
		needed = true;
	}
	return needed;
}

static bool is_new_rule(const struct xpmu_pmu *pmu, const struct xpmu_rule *rule)
{
	return strstr(rule->name, "reserved_") ||
	       (!strcmp(pmu->table->name, "power10") && !strcmp(rule->name, "threshold"));
}

/* POWER5+ has no such unit. */
static bool is_on_unit_5(const struct xpmu_rule *rule, u64 code)
{
	return !strcmp(rule->name, "bus_source") && (code >> 16 & 15) == 5;
}

/* The driver refuses every mask of four events, but takes them without one. */
static bool lacks_p4_mask(const struct xpmu_rule *rule, u64 code)
{
	return !strcmp(rule->name, "refused_mask") && !(code & GENMASK_ULL(56, 41));
}

/* With P4_CONFIG_ALIASABLE. The module keeps that way out for the NMI watchdog's sake. */
static bool is_aliasable_p4_cycles(const struct xpmu_pmu *pmu, u64 code)
{
	return !strcmp(pmu->table->name, "intel_p4") && code & BIT(9) &&
	       !((code ^ pmu->table->cycles) & ~pmu->table->ignored);
}

/* Linux 5.10 does not move a whole CPU's instruction count to PMC5. */
static bool needs_new_alternative(const struct xpmu_pmu *pmu, const struct open_group *group)
{
	for (unsigned int i = 0; i <= group->n; i++) {
		if (group->member[i].need.code == 0x2 || group->member[i].code == 0x2)
			return !strcmp(pmu->table->name, "power10") &&
			       !(group->member[i].flags & XPMU_PER_TASK);
	}
	return false;
}

/* Without patches/, the module wants their tagger in the group. */
static bool counts_p4_tags(const struct xpmu_pmu *pmu, u64 code)
{
	const struct xpmu_event *event = xpmu_bare_event(pmu, code);

	return pmu->table->counts_tags_of && event &&
	       (!strcmp(event->name, "FRONT_END_EVENT") || !strcmp(event->name, "EXECUTION_EVENT"));
}

/* Copies the members that the driver counts, and returns their number. */
static unsigned int enabled_members(const struct open_group *group, struct xpmu_member *enabled)
{
	unsigned int n = 0;

	for (unsigned int i = 0; i <= group->n; i++) {
		if (group->member[i].flags & XPMU_DISABLED)
			continue;
		enabled[n] = group->member[i];
		enabled[n++].flags |= XPMU_RELAXED;
	}
	return n;
}

static const struct xpmu_rule *rule_without_disabled(const struct xpmu_pmu *pmu,
						     const struct open_group *group)
{
	struct xpmu_member enabled[XPMU_MAX_GROUP];
	struct xpmu_verdict verdict;

	xpmu_join(pmu, enabled, enabled_members(group, enabled), &verdict);
	return verdict.rule;
}

/* The driver does not move a newcomer out of a disabled sibling's way. */
static u64 code_chosen_by_driver(const struct xpmu_pmu *pmu, const struct open_group *group)
{
	struct xpmu_member enabled[XPMU_MAX_GROUP];
	unsigned int n = enabled_members(group, enabled);
	struct xpmu_member *newcomer = &enabled[n - 1];
	struct xpmu_verdict verdict;

	xpmu_prepare(pmu, newcomer, newcomer->code);
	xpmu_join(pmu, enabled, n, &verdict);
	return newcomer->need.code;
}

/*
 * Whether the newcomer's L1 qualifier is all that the driver has overlooked in the members that
 * it counts. Siblings have come through the module, and so the driver does guard those.
 */
static bool is_unguarded_on_power8(const struct xpmu_pmu *pmu, const struct open_group *group)
{
	const struct xpmu_rule *qualifier = pmu->table->selectors;
	struct open_group unguarded = *group;
	struct xpmu_need *need = &unguarded.member[group->n].need;

	if (strcmp(pmu->table->name, "power8") ||
	    pmu->table->native_code(need->code, 0, false) == need->code)
		return false;
	while (strcmp(qualifier->name, "l1_qualifier"))
		qualifier++;
	need->claims &= ~qualifier->selectors;
	return rule_without_disabled(pmu, group) && !rule_without_disabled(pmu, &unguarded);
}

static enum outcome classify(FIXTURE_DATA(rules) * self, const struct open_group *group,
			     const struct xpmu_rule *rule, bool driver_accepts)
{
	const struct xpmu_pmu *pmu = &self->machine.pmu;
	u64 code = group->member[group->n].code;

	/* With these two we claim that the driver would accept. */
	if (rule == &xpmu_rule_no_preset)
		return driver_accepts ? GROUP_TABLE : DISAGREEMENT;
	if (rule == &xpmu_rule_shared_counter && !group->has_disabled) {
		if (!driver_accepts || (self->log >= 0 && driver_programs(self, group->fd[0])))
			return DISAGREEMENT;
		return SHARED_COUNTER;
	}

	if (!driver_accepts)
		return rule == &xpmu_rule_no_alternatives ? PREDICTED_FAULT : BOTH_REFUSE;
	if (self->old_driver && is_new_rule(pmu, rule))
		return OLD_DRIVER;
	if (finds_code_meaningless(rule) || lacks_p4_mask(rule, code) || is_on_unit_5(rule, code))
		return MEANINGLESS;
	if (is_unguarded_on_power8(pmu, group))
		return UNGUARDED;
	if (is_aliasable_p4_cycles(pmu, code))
		return SPARE_CYCLES;
	if (!group->has_disabled)
		return rule == pmu->table->partner && lacks_pmc4_event(group) ? SKIPPED_PMC4_RULE :
										DISAGREEMENT;
	rule = rule_without_disabled(pmu, group);
	return !rule || rule == pmu->table->partner || rule == &xpmu_rule_shared_counter ?
		       DISABLED_SIBLING :
		       DISAGREEMENT;
}

/* What the driver makes of the code that the solver has refused for @rule */
static enum outcome ask_driver(FIXTURE_DATA(rules) * self, const struct open_group *group,
			       struct perf_event_attr attr, const struct xpmu_rule *rule)
{
	int fd = open_member(group, attr, PERF_TYPE_RAW);
	enum outcome outcome = classify(self, group, rule, fd >= 0);

	if (fd >= 0)
		close(fd);
	return outcome;
}

static enum outcome add_member(FIXTURE_DATA(rules) * self, struct open_group *group,
			       const struct xpmu_member *wanted)
{
	struct perf_event_attr attr = attr_of(wanted, !group->n);
	struct xpmu_member *member = &group->member[group->n];
	const struct xpmu_pmu *pmu = &self->machine.pmu;
	enum outcome outcome = BOTH_ACCEPT;
	struct xpmu_verdict verdict;
	int fd;

	if (!group->n)
		group->leader = attr;
	*member = *wanted;
	member->flags = xpmu_attr_flags(&attr, wanted->flags & XPMU_PER_TASK);
	if (xpmu_attr_ebb_ready(&attr, &group->leader))
		member->flags |= XPMU_EBB_READY;
	xpmu_prepare(pmu, member, member->code);
	xpmu_join(pmu, group->member, group->n + 1, &verdict);
	self->last_rule = verdict.rule;

	if (verdict.rule) {
		/* The module goes first, since a sibling lifts its fence round a POWER5+ leader. */
		bool refuses = module_refuses(self, group, attr);

		outcome = ask_driver(self, group, attr, verdict.rule);
		if (!xpmu_join_any(pmu, group->member, group->n + 1, &verdict))
			return refuses ? outcome : DISAGREEMENT;
		if (outcome == DISAGREEMENT)
			return outcome;
		outcome = EQUAL_CODE;
	}

	fd = open_member(group, attr, self->machine.type);
	if (fd < 0) {
		count_new_refusals(self);
		return self->old_driver && (needs_new_alternative(pmu, group) ||
					    counts_p4_tags(pmu, member->code)) ?
			       OLD_DRIVER :
			       DISAGREEMENT;
	}
	if (group->has_disabled)
		xpmu_prepare(pmu, member, code_chosen_by_driver(pmu, group));
	if (group->n && attr.disabled) {
		member->flags |= XPMU_DISABLED;
		xpmu_prepare(pmu, member, member->need.code);
		group->has_disabled = true;
	}
	group->fd[group->n++] = fd;
	return outcome;
}

static void print_group(FIXTURE_DATA(rules) * self, const struct open_group *group, unsigned int n)
{
	printf("# disagreement, where we say %s:", self->last_rule ? self->last_rule->name : "ok");
	for (unsigned int i = 0; i < n; i++)
		printf(" { %#llx, %llu, %#x }", group->member[i].code, group->member[i].config1,
		       group->member[i].flags);
	putchar('\n');
}

static void try_group(FIXTURE_DATA(rules) * self, const struct xpmu_member *wanted, unsigned int n)
{
	enum outcome outcome = BOTH_ACCEPT;
	struct open_group group = {};

	/* Running a group, as SHARED_COUNTER did, lets the driver move its members. */
	for (unsigned int i = 0; i < n && outcome != SHARED_COUNTER; i++) {
		outcome = add_member(self, &group, &wanted[i]);
		if (self->outcomes[outcome]++ < 10 && outcome == DISAGREEMENT)
			print_group(self, &group, group.n + 1);
	}
	if (self->log >= 0 && group.n > 1 && outcome != SHARED_COUNTER &&
	    !driver_programs(self, group.fd[0])) {
		self->outcomes[DISAGREEMENT]++;
		self->last_rule = NULL;
		print_group(self, &group, group.n);
	}
	while (group.n--)
		close(group.fd[group.n]);
}

/* Permutes the members from @first on, and returns the number of orders. */
static unsigned int try_orders(FIXTURE_DATA(rules) * self, struct xpmu_member *group,
			       unsigned int n, unsigned int first)
{
	unsigned int orders = 0;

	if (first == n) {
		try_group(self, group, n);
		return 1;
	}
	for (unsigned int i = first; i < n; i++) {
		struct xpmu_member held = group[i];

		group[i] = group[first];
		group[first] = held;
		orders += try_orders(self, group, n, first + 1);
		group[first] = group[i];
		group[i] = held;
	}
	return orders;
}

static void print_outcomes(FIXTURE_DATA(rules) * self)
{
	for (int i = 0; i < N_OUTCOMES; i++) {
		if (self->outcomes[i] || i == DISAGREEMENT)
			printf("# %8llu %s\n", self->outcomes[i], outcome_names[i]);
	}
	fflush(stdout);
}

/* Each way in which this table may differ from its driver has been seen. */
static void expect_outcomes(struct __test_metadata *_metadata, FIXTURE_DATA(rules) * self)
{
	const struct xpmu_table *table = self->machine.pmu.table;

	print_outcomes(self);
	EXPECT_EQ(self->outcomes[DISAGREEMENT], 0);
	EXPECT_GT(self->outcomes[BOTH_ACCEPT], 0);
	EXPECT_GT(self->outcomes[BOTH_REFUSE], 0);
	EXPECT_EQ(!!self->outcomes[DISABLED_SIBLING], !table->driverless);
	EXPECT_EQ(!!self->outcomes[EQUAL_CODE], !!table->equals);
	EXPECT_EQ(!!self->outcomes[UNGUARDED], !strcmp(table->name, "power8"));
	EXPECT_EQ(!!self->outcomes[GROUP_TABLE], !!table->presets);
	EXPECT_EQ(!!self->outcomes[SHARED_COUNTER], !!table->unchecked_counters);
	EXPECT_EQ(!!self->outcomes[SKIPPED_PMC4_RULE], !!table->partner);
	EXPECT_EQ(!!self->outcomes[PREDICTED_FAULT], !!table->partner);
}

TEST_F(rules, examples)
{
	SKIP_AT_OBSTACLE();
	for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
		struct xpmu_member group[XPMU_MAX_GROUP];

		if (example_holds_for(&examples[i], &self->machine.pmu))
			try_group(self, group, example_group(&examples[i], group));
	}
	expect_outcomes(_metadata, self);
}

TEST_F_TIMEOUT(rules, random_groups, 7200)
{
	u64 wanted = setting("XPMU_GROUPS", 20000), seed = setting("XPMU_SEED", 0) + variant->seed;
	const struct xpmu_table *table = self->machine.pmu.table;
	u64 groups = 0, draws = 0;

	SKIP_AT_OBSTACLE();
	for (; groups < wanted; draws++) {
		struct xpmu_member group[MAX_DRAWN];
		unsigned int n = draw_group(&seed, table, group);

		for (unsigned int i = 0; table->driverless && i < n; i++)
			group[i].flags &= ~XPMU_SAMPLING;
		if (one_in(&seed, 12))
			group[draw_below(&seed, n)].flags |= XPMU_DISABLED;
		groups += try_orders(self, group, n, n <= 3 ? 0 : n);
	}
	printf("# %llu groups, from %llu draws\n", groups, draws);
	expect_outcomes(_metadata, self);
}

TEST_HARNESS_MAIN
