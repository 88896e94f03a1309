// SPDX-License-Identifier: GPL-2.0
/* The scaling of counts that took turns, on made-up readings. */

#include <math.h>

#include "count/tally.h"
#include "metric/pool.h"

#include <kselftest_harness.h>

static struct xpmu_tally tally_of(const struct xpmu_reading *readings, size_t n, bool additive)
{
	struct xpmu_sum sum = {};

	for (size_t i = 0; i < n; i++)
		xpmu_sum_add(&sum, &readings[i]);
	return xpmu_sum_finish(&sum, additive);
}

#define TALLY(readings) tally_of(readings, ARRAY_SIZE(readings), false)

TEST(a_whole_count_is_exact)
{
	struct xpmu_reading readings[] = { { (1ULL << 53) - 1, 7, 7 } };

	EXPECT_EQ((u64)TALLY(readings).scaled, (1ULL << 53) - 1);
}

TEST(each_target_has_its_own_share)
{
	struct xpmu_reading readings[] = { { 100, 1000, 125 }, { 8, 1000, 1000 } };
	struct xpmu_tally tally = TALLY(readings);

	EXPECT_EQ(llround(tally.scaled), 808);
	EXPECT_EQ(llround(tally.raw), 108);
	EXPECT_TRUE(tally.running / tally.enabled == 0.5625);
}

TEST(a_target_without_a_turn_gets_the_mean_rate)
{
	struct xpmu_reading readings[] = { { 100, 1000, 500 }, { 0, 250, 0 } };

	EXPECT_EQ(llround(TALLY(readings).scaled), 250);
	EXPECT_EQ(TALLY(readings).flags, 0);
}

static struct xpmu_tally pool_halves(const char *first_cause, const char *second_cause)
{
	const struct xpmu_tally halves[] = { { 10, 100, 50, 20, XPMU_PARTIAL, first_cause },
					     { 10, 100, 50, 20, XPMU_PARTIAL, second_cause } };
	struct xpmu_pool pool = {};

	xpmu_pool_add(&pool, &halves[0]);
	xpmu_pool_add(&pool, &halves[1]);
	return xpmu_pool_finish(&pool);
}

TEST(groups_make_up_for_missed_turns_but_for_no_other_gap)
{
	EXPECT_EQ(pool_halves(xpmu_no_turn, xpmu_no_turn).flags, 0);
	EXPECT_EQ(pool_halves(xpmu_no_turn, "a crash").flags, XPMU_PARTIAL);
	EXPECT_STREQ(pool_halves(xpmu_no_turn, "a crash").cause, "a crash");
}

TEST(among_parts_it_is_a_gap)
{
	struct xpmu_reading readings[] = { { 100, 1000, 500 }, { 0, 250, 0 } };

	EXPECT_EQ(llround(tally_of(readings, 2, true).scaled), 200);
	EXPECT_EQ(tally_of(readings, 2, true).flags, XPMU_PARTIAL);
}

TEST(a_sleeping_thread_adds_nothing)
{
	struct xpmu_reading readings[] = { { 100, 1000, 500 }, { 0, 0, 0 } };

	EXPECT_EQ(llround(TALLY(readings).scaled), 200);
}

TEST(never_having_run_is_not_zero)
{
	struct xpmu_reading starved[] = { { 0, 1000, 0 }, { 0, 0, 0 } };
	struct xpmu_reading quiet[] = { { 0, 1000, 1 } };

	EXPECT_TRUE(isnan(TALLY(starved).scaled));
	EXPECT_TRUE(TALLY(quiet).scaled == 0);
}

TEST(sums_outgrow_64_bits)
{
	static struct xpmu_reading readings[1500];

	for (size_t i = 0; i < ARRAY_SIZE(readings); i++)
		readings[i] = (struct xpmu_reading){ 1ULL << 62, 1ULL << 62, 1ULL << 58 };
	EXPECT_TRUE(TALLY(readings).scaled == 1500 * 0x1p66);
}

TEST_HARNESS_MAIN
