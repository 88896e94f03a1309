// SPDX-License-Identifier: GPL-2.0
/* What must hold of the tables' rows, look-ups and hooks. x86_tables_test.c has more. */

#include <ctype.h>

#include <kselftest_harness.h>

#include "draw.h"
#include "each_pmu.h"
#include "examples.h"

TEST(a_model_is_found_by_its_name)
{
	const struct xpmu_table *table = use("amd_fam10h");

	EXPECT_EQ(0, xpmu_find_model(table, table->models[0]));
	EXPECT_STREQ("c", table->models[xpmu_find_model(table, "C")]);
	EXPECT_EQ(-1, xpmu_find_model(table, "z"));
}

/* The module keeps apart only the events of which reaches_unchecked() says so. */
TEST(unchecked_counters_are_reached_through_alternatives)
{
	const struct xpmu_table *table = use("power5p");
	const struct xpmu_event *event;
	unsigned int n_reaching = 0;

	xpmu_for_each_event(event, &pmu) {
		for (u16 flags = 0; flags <= XPMU_PER_TASK; flags += XPMU_PER_TASK) {
			struct xpmu_member member = { .code = event->code, .flags = flags };
			struct xpmu_codes codes;
			bool reaches = false;

			xpmu_alternatives(table, event->code, flags, &codes);
			for (unsigned int i = 0; i < codes.n; i++) {
				xpmu_prepare(&pmu, &member, codes.code[i]);
				reaches |= member.need.counters & table->unchecked_counters;
			}
			EXPECT_EQ(reaches, table->reaches_unchecked(event->code, flags));
			EXPECT_FALSE(table->reaches_unchecked(event->code, flags | XPMU_SAMPLING));
			n_reaching += reaches;
		}
	}
	EXPECT_GT(n_reaching, 0);
}

static bool lists(const struct xpmu_equals *equals, u64 code)
{
	for (unsigned int i = 0; i < equals->n; i++) {
		if (equals->code[i] == code)
			return true;
	}
	return false;
}

TEST(equal_codes_fall_into_classes)
{
	for (unsigned int step = 0; next_pmu(&step);) {
		const struct xpmu_event *event;

		xpmu_for_each_event(event, &pmu) {
			u64 freest = xpmu_freest_code(&pmu, event->code);
			struct xpmu_member alias = { freest };
			struct xpmu_equals equals, others;
			struct xpmu_codes codes;

			xpmu_equals_of(&pmu, event->code, &equals);
			ASSERT_LE(equals.n, XPMU_MAX_EQUALS);
			ASSERT_EQ(equals.code[0], event->code);
			ASSERT_EQ(equals.code[freest != event->code], freest);
			ASSERT_TRUE(xpmu_event_flaw(&pmu, event) || !pmu.table->flaw(&pmu, &alias));
			/* Only the tables' rows give an alias another code than the vendor's. */
			ASSERT_TRUE(pmu.table->equals || freest == event->code)
			TH_LOG("%s", event->name);
			for (unsigned int i = 0; i < equals.n; i++) {
				ASSERT_EQ(xpmu_freest_code(&pmu, equals.code[i]), freest);
				xpmu_equals_of(&pmu, equals.code[i], &others);
				ASSERT_EQ(others.n, equals.n) TH_LOG("%s", event->name);
				ASSERT_TRUE(lists(&others, event->code));
				xpmu_alternatives(pmu.table, equals.code[i], false, &codes);
				for (unsigned int c = 0; c < codes.n; c++)
					ASSERT_TRUE(lists(&equals, codes.code[c]));
			}
		}
	}
}

static const struct xpmu_event *named(const char *name, size_t length)
{
	const struct xpmu_event *event;

	xpmu_for_each_event(event, &pmu) {
		if (!strncmp(event->name, name, length) && !event->name[length])
			return event;
	}
	return NULL;
}

TEST(a_synonym_is_an_alt_name_that_equals_its_stem)
{
	char unequal[256] = "";

	for (const char *const *name = (const char *[]){ "power9", "power10", NULL }; *name;
	     name++) {
		const struct xpmu_event *event;

		use(*name);
		xpmu_for_each_event(event, &pmu) {
			const char *suffix = strstr(event->name, "_ALT") ?:
						     strstr(event->name, "_DSRC");
			const struct xpmu_event *stem =
				suffix ? named(event->name, suffix - event->name) : NULL;
			bool equal = stem && xpmu_freest_code(&pmu, stem->code) ==
						     xpmu_freest_code(&pmu, event->code);

			ASSERT_EQ(!!(event->flags & XPMU_EVENT_SYNONYM), equal)
			TH_LOG("%s", event->name);
			if (stem && !equal)
				snprintf(strchr(unequal, 0), sizeof(unequal) - strlen(unequal),
					 "%s ", stem->name);
		}
	}
	EXPECT_STREQ(
		unequal,
		"PM_L3_CO_MEPF PM_L3_P0_CO_RTY PM_L3_P0_PF_RTY PM_L3_P1_CO_RTY PM_L3_P1_PF_RTY ");
}

TEST(where_the_driver_places_well_only_codes_have_flaws)
{
	u64 seed = 7, flawed = 0;

	for (unsigned int step = 0; next_pmu(&step);) {
		for (int round = 0; pmu.table->driver_places_well && round < 5000; round++) {
			struct xpmu_member group[MAX_DRAWN], bare = {};

			draw_group(&seed, pmu.table, group);
			bare.code = group->code;
			ASSERT_EQ(pmu.table->flaw(&pmu, group), pmu.table->flaw(&pmu, &bare));
			flawed += !!pmu.table->flaw(&pmu, group);
		}
	}
	EXPECT_GT(flawed, 1000);
}

TEST(a_code_without_a_name_has_its_equals)
{
	use("power10");
	EXPECT_STREQ(xpmu_event_counted_by(&pmu, 0x1e)->name, "PM_CYC");
	EXPECT_STREQ(xpmu_event_counted_by(&pmu, 0x300f2)->name, "PM_INST_DISP");
	EXPECT_STREQ(xpmu_event_counted_by(&pmu, 0x3c0000000c040)->name, "PM_DATA_FROM_L2MISS");
	EXPECT_STREQ(xpmu_event_counted_by(&pmu, 0x200f4)->name, "PM_RUN_CYC");
	EXPECT_EQ(xpmu_event_counted_by(&pmu, 0x100ff), NULL);
}

TEST(tables_keep_the_solvers_assumptions)
{
	for (unsigned int step = 0; next_pmu(&step);) {
		const struct xpmu_table *table = pmu.table;
		const struct xpmu_event *event;
		u32 sets[32] = {};

		ASSERT_LE(hweight32(table->counters), XPMU_MAX_COUNTERS);
		ASSERT_TRUE(!table->alternatives || hweight32(table->counters) <= 6);
		xpmu_for_each_event(event, &pmu) {
			struct xpmu_member member = { event->code };
			u32 counters;
			unsigned int c;

			if (xpmu_event_flaw(&pmu, event))
				continue;
			ASSERT_FALSE(event->flags & XPMU_EVENT_NEEDS_MASK);
			prepare_all(&member, 1);
			counters = member.need.counters;
			ASSERT_TRUE(counters && !(counters & ~table->counters));
			xpmu_for_each_bit(c, hweight32(counters) > 1 ? counters : 0) {
				ASSERT_EQ(sets[c] ?: counters, counters)
				TH_LOG("%s", event->name);
				sets[c] = counters;
			}
		}
	}
}

TEST(names_suit_perf_and_are_described)
{
	for (unsigned int step = 0; next_pmu(&step);) {
		const struct xpmu_event *event;

		xpmu_for_each_event(event, &pmu) {
			const char *name = event->name;

			ASSERT_TRUE(isupper(*name)) TH_LOG("%s", name);
			ASSERT_EQ(name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.")], 0)
			TH_LOG("%s", name);
			ASSERT_GT(strlen(event->description), 5)
			TH_LOG("%s", name);
			for (const struct xpmu_event *later = event; xpmu_next_event(&pmu, &later);)
				ASSERT_STRNE(later->name, name);
		}
	}
}

TEST(power_cpus_are_recognised)
{
	static const struct {
		u32 pvr, isa;
		const char *table;
		const char *model; /* NULL in a compatibility mode */
	} cpus[] = {
		{ 0x003b0201, 0, "power5p", "" },
		{ 0x003f0203, 0, "none" },
		{ 0x004a0201, 0, "none" },
		{ 0x004b0201, 207, "power8", "" },
		{ 0x004c0100, 207, "power8", "" },
		{ 0x004d0200, 207, "power8", "" },
		{ 0x004d0200, 0, "power8" },
		{ 0x004e1201, 300, "power9", "dd2.1" },
		{ 0x004e0202, 300, "power9", "dd2.2" },
		{ 0x004e1203, 300, "power9", "other" },
		{ 0x004e2202, 300, "power9", "other" },
		{ 0x004e1202, 207, "power9" },
		{ 0x00800200, 310, "power10", "" },
		{ 0x00800200, 300, "power10" },
		{ 0x00810200, 310, "none" },
		{ 0x00820200, 310, "power10", "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cpus); i++) {
		struct xpmu_cpu cpu = { XPMU_VENDOR_IBM, cpus[i].pvr, cpus[i].isa };
		int model;
		const struct xpmu_table *table = xpmu_identify(&cpu, &model);

		EXPECT_STREQ(table ? table->name : "none", cpus[i].table);
		if (table && cpus[i].model) {
			ASSERT_GE(model, 0);
			xpmu_pmu_init(&pmu, table, model);
			EXPECT_STREQ(xpmu_model_name(&pmu), cpus[i].model);
		} else if (table) {
			EXPECT_EQ(model, XPMU_COMPAT_MODE);
		}
	}
}

/* IBM's ids and the driver's alternatives are two sources for one fact. */
TEST(power5p_events_reach_the_counters_that_ibm_lists)
{
	const struct xpmu_table *table = use("power5p");

	for (unsigned int e = 0; e < table->n_events; e++) {
		u32 listed = 0, reachable = 0;
		struct xpmu_codes codes;

		xpmu_alternatives(table, table->events[e].code, false, &codes);
		for (unsigned int i = 0; i < codes.n; i++) {
			struct xpmu_member member = { codes.code[i] };

			prepare_all(&member, 1);
			reachable |= member.need.counters;
		}
		for (unsigned int c = 0; c < XPMU_PRESET_COUNTERS; c++)
			listed |= table->event_ids[e][c] >= 0 ? BIT(c) : 0;
		EXPECT_EQ(listed & ~reachable, 0)
		TH_LOG("%s", table->events[e].name);
	}
}

TEST(power5p_groups_hold_1887_pairs)
{
	const struct xpmu_table *table = use("power5p");
	unsigned int pairs = 0, memberships = 0, in_none = 0;

	for (unsigned int a = 0; a < table->n_events; a++) {
		unsigned int groups = 0;

		for (unsigned int w = 0; w < XPMU_PRESET_WORDS; w++)
			groups += __builtin_popcountll(pmu.presets_of[a][w]);
		memberships += groups;
		in_none += !groups;

		for (unsigned int b = 0; b < a; b++) {
			struct xpmu_member pair[] = { { table->events[a].code },
						      { table->events[b].code } };
			struct xpmu_verdict verdict;

			prepare_all(pair, 2);
			pairs += xpmu_check(&pmu, pair, 2, &verdict);
		}
	}
	EXPECT_EQ(table->n_presets, 188);
	EXPECT_EQ(memberships, 1123);
	EXPECT_EQ(in_none, 24);
	EXPECT_EQ(pairs, 1887);
}

/* The table is a second source for which codes heed the L1 qualifier. */
TEST(power8_guards_each_event_that_has_a_form_with_prefetches)
{
	const struct xpmu_table *table = use("power8");
	const struct xpmu_event *event;
	unsigned int guarded = 0;

	xpmu_for_each_event(event, &pmu) {
		u64 native = table->native_code(event->code, 0, false);
		bool has_form = false;

		for (u64 qualifier = 5; event->code >> 20 == 0 && qualifier <= 7; qualifier++) {
			const struct xpmu_event *form =
				xpmu_event_of(&pmu, event->code | qualifier << 20);

			has_form |= form && !xpmu_event_flaw(&pmu, form);
		}
		ASSERT_EQ(native, event->code | (has_form ? BIT(22) : 0)) TH_LOG("%s", event->name);
		ASSERT_EQ(xpmu_event_counted_by(&pmu, native),
			  xpmu_event_counted_by(&pmu, event->code));
		guarded += has_form;
	}
	EXPECT_EQ(guarded, 87);
}

TEST(some_pentium_4_events_suit_one_thread)
{
	const struct xpmu_table *table = use("intel_p4");
	unsigned int first_only = 0, second_only = 0;

	for (unsigned int index = 0; index < 64; index++) {
		first_only += !!table->thread_flaw(P4_CODE(index, 0), XPMU_SECOND_THREAD);
		second_only += !!table->thread_flaw(P4_CODE(index, 0), XPMU_FIRST_THREAD);
	}
	EXPECT_EQ(first_only, 2);
	EXPECT_EQ(second_only, 2);
	/* A replay event with a cause */
	EXPECT_NE(table->thread_flaw(P4_CODE(37, 0) | 1, XPMU_SECOND_THREAD), NULL);
}

TEST_HARNESS_MAIN
