// SPDX-License-Identifier: GPL-2.0
/* The solver, on every table, without a kernel. */

#include <kselftest_harness.h>

#include "draw.h"
#include "each_pmu.h"
#include "examples.h"

TEST(examples_break_their_rules)
{
	for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
		unsigned int tried = 0;

		for (unsigned int step = 0; next_pmu(&step);) {
			struct xpmu_member group[XPMU_MAX_GROUP];
			unsigned int n = example_group(&examples[i], group);
			struct xpmu_verdict verdict;

			if (!example_holds_for(&examples[i], &pmu))
				continue;
			tried++;
			prepare_all(group, n);
			EXPECT_TRUE(n == 1 || xpmu_check(&pmu, group, n - 1, &verdict));
			if (!xpmu_check(&pmu, group, n, &verdict))
				xpmu_explain(&pmu, group, n, &verdict);
			EXPECT_STREQ(verdict.rule ? verdict.rule->name : "ok", examples[i].rule)
			TH_LOG("example %zu on %s", i, pmu.table->name);
		}
		EXPECT_GT(tried, 0);
	}
}

/* Whether the members in @subset, opened by themselves, have more than a partner amiss */
static bool clashes(const struct xpmu_member *group, u32 subset)
{
	struct xpmu_member chosen[XPMU_MAX_GROUP];
	struct xpmu_verdict verdict;
	unsigned int i, n = 0;

	xpmu_for_each_bit(i, subset) {
		chosen[n] = group[i];
		chosen[n++].need.roles |= XPMU_PARTNER;
	}
	return !xpmu_check(&pmu, chosen, n, &verdict);
}

TEST(the_clash_is_real_and_smallest)
{
	u64 seed = 3, sizes[MAX_DRAWN + 1] = {};

	for (unsigned int step = 0; next_pmu(&step);) {
		for (int round = 0; round < 20000; round++) {
			struct xpmu_member group[MAX_DRAWN];
			unsigned int size, n = draw_group(&seed, pmu.table, group);
			struct xpmu_verdict verdict;

			prepare_all(group, n);
			if (xpmu_check(&pmu, group, n, &verdict))
				continue;
			xpmu_explain(&pmu, group, n, &verdict);
			size = hweight32(verdict.members);
			sizes[size]++;
			if (verdict.rule == pmu.table->partner) {
				ASSERT_EQ(size, 1);
				ASSERT_FALSE(xpmu_check(&pmu,
							&group[__builtin_ctz(verdict.members)], 1,
							&verdict));
				continue;
			}
			ASSERT_TRUE(clashes(group, verdict.members));
			for (u32 subset = 1; subset < BIT(n); subset++)
				ASSERT_FALSE(hweight32(subset) < size && clashes(group, subset));
			/* A sentence about too few counters must be true. */
			if (verdict.counters && verdict.rule != &xpmu_rule_shared_counter)
				ASSERT_LT(hweight32(verdict.counters), size);
		}
	}
	for (unsigned int size = 1; size <= 7; size++) {
		EXPECT_GT(sizes[size], 0)
		TH_LOG("no clash of %u events", size);
	}
}

TEST(placements_use_each_counter_once)
{
	u64 seed = 4, placed = 0;

	for (unsigned int step = 0; next_pmu(&step);) {
		for (int round = 0; round < 20000; round++) {
			struct xpmu_member group[MAX_DRAWN];
			unsigned int n = draw_group(&seed, pmu.table, group);
			struct xpmu_verdict verdict;
			u32 used = 0;

			prepare_all(group, n);
			if (!xpmu_check(&pmu, group, n, &verdict))
				continue;
			for (unsigned int i = 0; i < n; i++, placed++) {
				u32 counter = BIT(verdict.counter[i]);

				xpmu_prepare(&pmu, &group[i], verdict.code[i]);
				ASSERT_NE(counter & group[i].need.counters & pmu.table->counters &
						  ~used,
					  0);
				used |= counter;
			}
		}
	}
	EXPECT_GT(placed, 50000);
}

static const struct xpmu_table *counted_table;
static unsigned int steps;

static void counted_alternatives(struct xpmu_codes *codes, bool per_task)
{
	counted_table->alternatives(codes, per_task);
	steps += codes->n;
}

/* Six events that all have alternatives, in every combination */
TEST(the_search_is_short)
{
	static const struct {
		const char *pmu;
		u64 codes[6];
	} worst[] = {
		{ "power8", { 0x200f4, 0x400fa, 0x1e, 0x2, 0x10134, 0x3e054 } },
		{ "power5p", { 0x100100005, 0x100100009, 0x1000230e3, 0xf, 0x500009, 0xc0 } },
	};

	for (size_t w = 0; w < ARRAY_SIZE(worst); w++) {
		struct xpmu_table table;
		unsigned int most = 0;

		counted_table = use(worst[w].pmu);
		table = *counted_table;
		table.alternatives = counted_alternatives;
		pmu.table = &table;

		for (unsigned int choice = 0; choice < 6 * 6 * 6 * 6 * 6 * 6; choice++) {
			struct xpmu_member group[6];
			struct xpmu_verdict verdict;

			for (unsigned int i = 0, left = choice; i < 6; i++, left /= 6)
				group[i] = (struct xpmu_member){ worst[w].codes[left % 6],
								 .flags = ANY };
			prepare_all(group, 6);
			steps = 0;
			xpmu_join(&pmu, group, 6, &verdict);
			most = steps > most ? steps : most;
		}
		TH_LOG("%s: at most %u codes tried", table.name, most);
		EXPECT_GT(most, 6);
		EXPECT_LE(most, XPMU_MAX_STEPS);
	}
}

TEST(an_oversized_group_is_refused)
{
	for (unsigned int step = 0; next_pmu(&step);) {
		struct xpmu_member group[XPMU_MAX_GROUP] = {};
		struct xpmu_verdict verdict;

		for (unsigned int i = 0; i < XPMU_MAX_GROUP; i++)
			group[i].code = pmu.table->cycles;
		prepare_all(group, XPMU_MAX_GROUP);
		EXPECT_FALSE(xpmu_join(&pmu, group, XPMU_MAX_GROUP, &verdict));
	}
}

/* Opens what it can of a random group, and prepares the rest as far as one that is refused. */
static unsigned int draw_up_to_refusal(u64 *seed, struct xpmu_member *group,
				       struct xpmu_verdict *verdict)
{
	unsigned int n = 1, drawn = draw_group(seed, pmu.table, group);

	prepare_all(group, drawn);
	while (xpmu_join(&pmu, group, n, verdict) && n < drawn)
		n++;
	return n;
}

static bool is_unknown_to_a_driver(const struct xpmu_rule *rule)
{
	return rule == &xpmu_rule_no_preset || rule == &xpmu_rule_shared_counter ||
	       rule == pmu.table->partner || strstr(rule->name, "reserved_") ||
	       finds_code_meaningless(rule);
}

/* The module must not leave to the driver what the driver gets wrong. */
TEST(the_driver_is_trusted_only_where_it_agrees)
{
	u64 seed = 5, trusted = 0, refused = 0;

	for (unsigned int step = 0; next_pmu(&step);) {
		for (int round = 0; pmu.table->driver_agrees && round < 200000; round++) {
			struct xpmu_member group[MAX_DRAWN];
			struct xpmu_verdict verdict;
			struct xpmu_opening opening = { draw_up_to_refusal(&seed, group,
									   &verdict) };
			unsigned int last = opening.n - 1;

			for (unsigned int i = 0; i < opening.n; i++) {
				opening.code[i] = group[i].code;
				opening.relaxed |= group[i].flags & XPMU_RELAXED;
			}
			opening.last_is_plain = !(group[last].flags &
						  (XPMU_EXCLUSIONS | XPMU_SAMPLING));
			trusted += pmu.table->driver_agrees(&pmu, &opening);
			if (!verdict.rule && opening.code[last] != group[last].code)
				ASSERT_EQ(opening.code[last], verdict.code[last]);
			if (!verdict.rule || !pmu.table->driver_agrees(&pmu, &opening))
				continue;
			refused++;
			ASSERT_FALSE(is_unknown_to_a_driver(verdict.rule))
			TH_LOG("%s: %s", pmu.table->name, verdict.rule->name);
		}
	}
	EXPECT_GT(trusted, 100000);
	EXPECT_GT(refused, 30000);
}

/* The module looks no further where xpmu_equals_may_help() says so. */
TEST(an_equal_code_helps_only_where_it_may)
{
	u64 seed = 6, helped = 0, unbeaten = 0;

	for (unsigned int step = 0; next_pmu(&step);) {
		for (int round = 0; pmu.table->equals && round < 100000; round++) {
			struct xpmu_member group[MAX_DRAWN];
			struct xpmu_verdict verdict, own;
			unsigned int n = draw_up_to_refusal(&seed, group, &own);
			u64 code = group[n - 1].code;
			u32 roles = 0;

			if (!own.rule)
				continue;
			if (!xpmu_join_any(&pmu, group, n, &verdict)) {
				ASSERT_EQ(verdict.rule, own.rule);
				ASSERT_EQ(group[n - 1].code, code);
				unbeaten += !xpmu_equals_may_help(&pmu, code);
				continue;
			}
			helped++;
			ASSERT_EQ(xpmu_freest_code(&pmu, group[n - 1].code),
				  xpmu_freest_code(&pmu, code));
			ASSERT_TRUE(xpmu_join(&pmu, group, n, &verdict));
			/* A group with a follower is never left to the driver. */
			for (unsigned int i = 0; i < n; i++)
				roles |= group[i].need.roles;
			ASSERT_TRUE(xpmu_equals_may_help(&pmu, code) || roles & XPMU_FOLLOWER ||
				    own.rule == pmu.table->partner)
			TH_LOG("%s: %#llx", pmu.table->name, code);
		}
	}
	EXPECT_GT(helped, 5000);
	EXPECT_GT(unbeaten, 5000);
}

TEST(a_long_reason_is_cut_short)
{
	struct xpmu_verdict verdict = { &xpmu_rule_few_counters, GENMASK(3, 0), 0x405 };
	char reason[XPMU_REASON_MAX], name[XPMU_REASON_MAX] = "";
	const char *names[XPMU_MAX_GROUP] = { "A", "B", "C", "D" };

	xpmu_reason(use("power8"), &verdict, names, reason);
	EXPECT_STREQ(reason,
		     "A, B, C and D outnumber the counters that they can use: PMC1, PMC3 and PMC11");

	names[1] = memset(name, 'x', sizeof(name) - 1);
	EXPECT_EQ(xpmu_reason(pmu.table, &verdict, names, reason), sizeof(reason) - 1);
	EXPECT_EQ(strlen(reason), sizeof(reason) - 1);
}

TEST_HARNESS_MAIN
