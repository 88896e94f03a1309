// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * IBM POWER5+
 *
 * Most events reach PMC1 to 4 over a bus of four bytes. Each byte carries one
 * unit's signals, and six of the units get there through two multiplexers,
 * TTM0 and TTM1. PMC5 and PMC6 count instructions and cycles, in every mode and
 * without an interrupt.
 */

#include <xpmu/solver.h>

#include "tables.h"

#define CODE_PMCSEL GENMASK_ULL(6, 0)
#define CODE_BUS_BIT GENMASK_ULL(2, 0)
#define CODE_ON_BUS BIT_ULL(7)
#define CODE_STORAGE_SEL GENMASK_ULL(10, 8)
#define CODE_BYTE GENMASK_ULL(14, 12)
#define CODE_UNIT GENMASK_ULL(19, 16)
#define CODE_PMC GENMASK_ULL(23, 20)

#define CYCLES 0xf
#define INSTRUCTIONS 0x100009
#define RUN_CYCLES 0x100005
#define PMC5_CODE 0x500009
#define PMC6_CODE 0x600005

enum {
	UNIT_FPU = 0,
	UNIT_ISU0 = 1,
	UNIT_IFU = 2,
	UNIT_ISU1 = 3,
	UNIT_IDU = 4,
	UNIT_NONE = 5, /* the driver takes it, and then may fail to program any event */
	UNIT_ISU0_TTM1 = 6,
	UNIT_STORAGE = 7,
	UNIT_LSU1 = 12,
	UNIT_LSU1_LOW = 13, /* in a code, bytes 4 to 7 of LSU1 */
};

#define SEL_BYTE(n) (GENMASK_ULL(3, 0) << 4 * (n))
#define SEL_TTM0 GENMASK_ULL(18, 16)
#define SEL_TTM1 GENMASK_ULL(21, 19)
#define SEL_L2 GENMASK_ULL(23, 22)
#define SEL_L3 GENMASK_ULL(25, 24)
#define SEL_MEMORY GENMASK_ULL(28, 26)
#define SEL_FABRIC GENMASK_ULL(30, 29)
#define SEL_EXCLUSIONS GENMASK_ULL(33, 31)
/* ISU0 can use either multiplexer, so it needs one that nobody else claims. */
#define SEL_SPARE_TTM BIT_ULL(34)
#define SEL_ALL_TTMS (SEL_TTM0 | SEL_TTM1 | SEL_SPARE_TTM)

static const struct xpmu_rule selectors[] = {
	{ "multiplexers", "come from three units, which have two multiplexers between them",
	  SEL_SPARE_TTM },
	{ "exclusions", "exclude different modes, but PMC1 to 4 freeze together", SEL_EXCLUSIONS },
	{ "ttm0", "need different units on multiplexer TTM0", SEL_TTM0 },
	{ "ttm1", "need different units on multiplexer TTM1", SEL_TTM1 },
	{ "bus_byte0", "need different units on bus byte 0", SEL_BYTE(0) },
	{ "bus_byte1", "need different units on bus byte 1", SEL_BYTE(1) },
	{ "bus_byte2", "need different units on bus byte 2", SEL_BYTE(2) },
	{ "bus_byte3", "need different units on bus byte 3", SEL_BYTE(3) },
	{ "l2_selector", "need different settings of the L2 selector", SEL_L2 },
	{ "l3_selector", "need different settings of the L3 selector", SEL_L3 },
	{ "memory_selector", "need different settings of the memory selector", SEL_MEMORY },
	{ "fabric_selector", "need different settings of the fabric selector", SEL_FABRIC },
};

static const struct xpmu_rule wired_counter = {
	.name = "wired_counter",
	.text = "names a counter above PMC4, where only 0x500009 and 0x600005 exist",
};

static const struct xpmu_rule limited_counter = {
	.name = "limited_counter",
	.text = "needs PMC5 when it counts a whole CPU, and PMC5 can neither sample nor exclude a mode",
};

static const struct xpmu_rule no_such_source = {
	.name = "bus_source",
	.text = "names a unit or byte that the event bus does not have",
};

enum {
#define EVENT(id, ...) id,
#include "../events/power5p.def"
#undef EVENT
	N_EVENTS,
	NO_EVENT = XPMU_NO_EVENT,
};

static const struct xpmu_event events[] = {
#define EVENT(id, code, a, b, c, d, e, f, text) XPMU_EVENT(id, code, text)
#include "../events/power5p.def"
#undef EVENT
};

static const s16 event_ids[][XPMU_PRESET_COUNTERS] = {
#define EVENT(id, code, a, b, c, d, e, f, text) { a, b, c, d, e, f },
#include "../events/power5p.def"
};

static const struct xpmu_preset presets[] = {
#define GROUP(id, mmcr0, mmcr1, mmcra, ...) { #id, mmcr0, mmcr1, mmcra, { __VA_ARGS__ } },
#include "../events/power5p-groups.def"
};

_Static_assert(N_EVENTS <= XPMU_PRESET_EVENTS, "too many events to index");
_Static_assert(ARRAY_SIZE(presets) <= 64 * XPMU_PRESET_WORDS, "too many presets to index");

static const struct xpmu_field fields[] = {
	{ "event", GENMASK_ULL(23, 0), .in_alias = true, XPMU_TEXT("the whole code") },
	{ "pmcsel", CODE_PMCSEL, XPMU_TEXT("the event within its source") },
	{ "bus", CODE_ON_BUS, XPMU_TEXT("the event uses the event bus") },
	{ "grs", CODE_STORAGE_SEL, XPMU_TEXT("the storage subsystem selector") },
	{ "byte", CODE_BYTE, XPMU_TEXT("its byte of the event bus") },
	{ "unit", CODE_UNIT, XPMU_TEXT("the unit that drives that byte") },
	{ "pmc", CODE_PMC, XPMU_TEXT("the counter; 0 for any of PMC1 to 4") },
	{ "relaxed", XPMU_CONFIG2_RELAXED, .word = 2,
	  XPMU_TEXT("the group need not be one of IBM's") },
};

static const xpmu_equal_codes equals[] = {
	{ RUN_CYCLES, PMC6_CODE }, /* PM_RUN_CYC */
	{ INSTRUCTIONS, 0x200009 }, /* PM_INST_CMPL */
	{ 0x300009, 0x400009 }, /* PM_INST_DISP */
	{ 0x200015, 0x300015 }, /* PM_LSU_LMQ_SRQ_EMPTY_CYC */
	{ 0x100c0, 0x40001f }, /* PM_GCT_FULL_CYC */
	{ 0x120e4, 0x400002 }, /* PM_GRP_DISP_REJECT */
	{ 0x230e2, 0x323087 }, /* PM_BR_PRED_CR */
	{ 0x230e3, 0x223087, 0x3230a0 }, /* PM_BR_PRED_TA */
	{ 0x410c7, 0x441084 }, /* PM_THRD_L2MISS_BOTH_CYC */
	{ 0x800c4, 0xc20e0 }, /* PM_DTLB_MISS */
	{ 0xc50c6, 0xc60e0 }, /* PM_MRK_DTLB_MISS */
};

static const xpmu_equal_codes twins[] = {
	{ CYCLES, PMC6_CODE },
	{ INSTRUCTIONS, PMC5_CODE },
	{ 0x200009, PMC5_CODE },
};

/* Each decoder and adder on the bus feeds two counters, by their pmcsel. */
static const u32 mirrors[][2] = {
	{ 0x100021, 0x400007 }, { 0x100023, 0x400017 }, { 0x100025, 0x40000e },
	{ 0x100027, 0x40001e }, { 0x200007, 0x300020 }, { 0x200017, 0x300022 },
	{ 0x20000e, 0x300024 }, { 0x20001e, 0x300026 }, { 0x10000d, 0x30002e },
	{ 0x10000e, 0x30002f }, { 0x100010, 0x400028 }, { 0x100028, 0x400010 },
	{ 0x200010, 0x300028 }, { 0x200028, 0x300010 },
};

static int identify(const struct xpmu_cpu *cpu)
{
	return cpu->pvr >> 16 == 0x003b ? 0 : XPMU_OTHER_CPU;
}

static bool can_use_pmc5_pmc6(const struct xpmu_member *member)
{
	return !(member->flags & (XPMU_EXCLUSIONS | XPMU_SAMPLING));
}

static const struct xpmu_rule *flaw(const struct xpmu_pmu *pmu, const struct xpmu_member *member)
{
	u64 code = member->code;
	unsigned int unit = FIELD_GET(CODE_UNIT, code);

	if (FIELD_GET(CODE_PMC, code) > 4) {
		/* The driver moves this to PMC1, by its low word alone. */
		if ((u32)code == PMC6_CODE && !can_use_pmc5_pmc6(member))
			return NULL;
		if (code != PMC5_CODE && code != PMC6_CODE)
			return &wired_counter;
		if (!can_use_pmc5_pmc6(member) && !(member->flags & XPMU_PER_TASK))
			return &limited_counter;
	}
	if (code & CODE_ON_BUS && unit != UNIT_LSU1 &&
	    (unit > UNIT_LSU1 || unit == UNIT_NONE || FIELD_GET(CODE_BYTE, code) > 3))
		return &no_such_source;
	return NULL;
}

static void needs_bus(struct xpmu_need *need)
{
	/* Which part of the storage subsystem drives each bit of a byte */
	static const u32 storage[] = { SEL_L2, SEL_L2, SEL_L2,	   SEL_L3,
				       SEL_L3, SEL_L3, SEL_MEMORY, SEL_FABRIC };
	unsigned int unit = FIELD_GET(CODE_UNIT, need->code);
	unsigned int byte = FIELD_GET(CODE_BYTE, need->code);

	switch (unit) {
	case UNIT_FPU:
	case UNIT_IFU:
	case UNIT_ISU1:
		xpmu_claim(need, SEL_TTM0, unit);
		break;
	case UNIT_ISU0:
	case UNIT_ISU0_TTM1:
		unit = UNIT_ISU0;
		xpmu_claim(need, SEL_SPARE_TTM, 0);
		break;
	case UNIT_STORAGE:
		xpmu_claim(need, storage[FIELD_GET(CODE_BUS_BIT, need->code)],
			   FIELD_GET(CODE_STORAGE_SEL, need->code));
		xpmu_claim(need, SEL_TTM1, unit);
		break;
	case UNIT_IDU:
		xpmu_claim(need, SEL_TTM1, unit);
		break;
	default:
		break;
	}
	xpmu_claim(need, SEL_BYTE(byte % 4), byte > 3 ? UNIT_LSU1_LOW : unit);
}

static void needs(const struct xpmu_member *member, struct xpmu_need *need)
{
	unsigned int pmc = FIELD_GET(CODE_PMC, need->code);

	if (pmc > 4) {
		need->counters = can_use_pmc5_pmc6(member) ? BIT(pmc - 1) : 0;
		return;
	}
	need->counters = pmc ? BIT(pmc - 1) : GENMASK(3, 0);
	xpmu_claim(need, SEL_EXCLUSIONS, member->flags & XPMU_EXCLUSIONS);
	if (need->code & CODE_ON_BUS)
		needs_bus(need);
}

static void add_mirror(struct xpmu_codes *codes)
{
	u64 code = codes->code[0];
	u32 tap = code & (CODE_PMC | CODE_PMCSEL);

	/* The driver takes a mirror with the top bit set for an error. */
	if (code & BIT_ULL(63))
		return;
	for (unsigned int i = 0; i < ARRAY_SIZE(mirrors); i++) {
		if (tap == mirrors[i][0] || tap == mirrors[i][1]) {
			code ^= mirrors[i][0] ^ mirrors[i][1];
			codes->code[codes->n++] = code;
			return;
		}
	}
}

static void alternatives(struct xpmu_codes *codes, bool per_task)
{
	/* The driver looks up the low word only. */
	if (!xpmu_add_equals(codes, (u32)codes->code[0], equals, ARRAY_SIZE(equals)))
		add_mirror(codes);
	if (per_task)
		xpmu_add_twins(codes, twins, ARRAY_SIZE(twins));
}

/* The driver looks at the low word only. */
static bool can_reach_pmc5(u32 code)
{
	return code == INSTRUCTIONS || code == 0x200009 || code == PMC5_CODE;
}

static bool can_reach_pmc6(u32 code)
{
	return code == CYCLES || code == RUN_CYCLES || code == PMC6_CODE;
}

/* Only a task's cycles and instructions are the same as those that PMC5 and PMC6 count. */
static bool reaches_unchecked(u64 code, u16 flags)
{
	u32 low = code;

	if (flags & (XPMU_EXCLUSIONS | XPMU_SAMPLING))
		return false;
	if (flags & XPMU_PER_TASK)
		return can_reach_pmc5(low) || can_reach_pmc6(low);
	return low == PMC5_CODE || low == PMC6_CODE || low == RUN_CYCLES;
}

/* The driver knows nothing of IBM's groups, and lets two events share PMC5 or PMC6. */
static bool driver_agrees(const struct xpmu_pmu *pmu, struct xpmu_opening *opening)
{
	u64 *last = &opening->code[opening->n - 1];
	unsigned int reach_pmc5 = 0, reach_pmc6 = 0;
	bool allowed;

	if (FIELD_GET(CODE_UNIT, *last) == UNIT_NONE)
		return false;
	if (opening->n == 1)
		return true;
	for (unsigned int i = 0; i < opening->n; i++) {
		if (opening->code[i] & CODE_ON_BUS)
			continue;
		reach_pmc5 += can_reach_pmc5(opening->code[i]);
		reach_pmc6 += can_reach_pmc6(opening->code[i]);
	}
	allowed = opening->relaxed || xpmu_share_a_preset(pmu, opening);

	/* A full group needs PMC6. Saying who goes there spares the driver a search. */
	if (opening->n == XPMU_PRESET_COUNTERS && reach_pmc6 == 1 && *last == RUN_CYCLES)
		*last = PMC6_CODE;
	/* A newcomer that can stay on PMC6 moves nobody to PMC5. */
	return allowed && reach_pmc6 < 2 &&
	       (reach_pmc5 < 2 || (*last == PMC6_CODE && opening->last_is_plain));
}

const struct xpmu_table xpmu_power5p = {
	.name = "power5p",
	.title = "IBM POWER5+",
	.identify = identify,
	XPMU_ARRAY(events, events),
	.cycles = CYCLES,
	.instructions = INSTRUCTIONS,
	XPMU_ARRAY(fields, fields),
	.counters = GENMASK(5, 0),
	.counter_name = "PMC",
	.first_counter = 1,
	.unchecked_counters = GENMASK(5, 4),
	.flaw = flaw,
	.needs = needs,
	.alternatives = alternatives,
	.driver_agrees = driver_agrees,
	.exclusive_groups = true,
	.reaches_unchecked = reaches_unchecked,
	XPMU_ARRAY(selectors, selectors),
	.pooled = SEL_ALL_TTMS,
	XPMU_ARRAY(presets, presets),
	.event_ids = event_ids,
};
