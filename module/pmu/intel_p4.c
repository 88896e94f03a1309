// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Intel's Pentium 4. A code is two registers: an ESCR, which selects the event,
 * and the CCCR of the counter that it feeds. The ESCR holds Linux's index of
 * the event, from which the driver finds the hardware's number.
 *
 * The hardware offers an event two ESCRs and up to six counters, but Linux
 * gives half to each hyper-thread, whether there is a second or not. These are
 * the first thread's.
 */

#include <xpmu/solver.h>

#include "tables.h"

#define CODE_INDEX GENMASK_ULL(62, 57)
#define CODE_MASK GENMASK_ULL(56, 41)
#define CODE_TAG GENMASK_ULL(40, 37)
#define CODE_TAG_ENABLE BIT_ULL(36)
#define CODE_MODES GENMASK_ULL(35, 32)
#define CODE_EDGE BIT_ULL(24)
#define CODE_THRESHOLD GENMASK_ULL(23, 20)
#define CODE_COMPLEMENT BIT_ULL(19)
#define CODE_COMPARE BIT_ULL(18)
#define CODE_THREADS GENMASK_ULL(17, 16)
#define CODE_ENABLE BIT_ULL(12)
#define CODE_ALIASABLE BIT_ULL(9)
#define CODE_PEBS BIT_ULL(7)
#define CODE_METRIC GENMASK_ULL(5, 0)

#define CODE_UMASK (CODE_MASK | CODE_TAG | CODE_TAG_ENABLE | CODE_METRIC)
#define CODE_FILTER (CODE_EDGE | CODE_THRESHOLD | CODE_COMPLEMENT)
#define CODE_MEANING (CODE_INDEX | CODE_UMASK | CODE_FILTER | CODE_COMPARE | CODE_PEBS)
#define LAST_METRIC 9

/* A thread's nine slots, and the counters that they are on the first thread */
#define BPU_SLOTS BIT(0) /* 0 */
#define BPU_1_SLOTS BIT(1) /* 2 */
#define MS_SLOTS GENMASK(3, 2) /* 4 and 5 */
#define FLAME_SLOTS GENMASK(5, 4) /* 8 and 9 */
#define IQ_SLOTS GENMASK(8, 6) /* 12, 13 and 16 */

/* An ESCR: its bit among the selectors, its number in a CCCR, and its slots */
#define ESCR(bit, select, slots) ((bit) | (select) << 8 | (slots) << 16)
#define ESCR_BIT(escr) BIT(0xff & (escr))
#define ESCR_SELECT(escr) ((escr) >> 8 & 0xff)
#define ESCR_SLOTS(escr) ((escr) >> 16)

enum escr {
	BPU_ESCR0 = ESCR(0, 0, BPU_SLOTS),
	BSU_ESCR0 = ESCR(1, 7, BPU_SLOTS),
	FSB_ESCR0 = ESCR(2, 6, BPU_SLOTS),
	ITLB_ESCR0 = ESCR(3, 3, BPU_SLOTS),
	MOB_ESCR0 = ESCR(4, 2, BPU_SLOTS),
	PMH_ESCR0 = ESCR(5, 4, BPU_SLOTS),
	BSU_ESCR1 = ESCR(6, 7, BPU_1_SLOTS),
	FSB_ESCR1 = ESCR(7, 6, BPU_1_SLOTS),
	MS_ESCR0 = ESCR(8, 0, MS_SLOTS),
	TBPU_ESCR0 = ESCR(9, 2, MS_SLOTS),
	TC_ESCR0 = ESCR(10, 1, MS_SLOTS),
	DAC_ESCR0 = ESCR(11, 5, FLAME_SLOTS),
	FIRM_ESCR0 = ESCR(12, 1, FLAME_SLOTS),
	SAAT_ESCR0 = ESCR(13, 2, FLAME_SLOTS),
	ALF_ESCR0 = ESCR(14, 1, IQ_SLOTS),
	CRU_ESCR0 = ESCR(15, 4, IQ_SLOTS),
	CRU_ESCR2 = ESCR(16, 5, IQ_SLOTS),
	RAT_ESCR0 = ESCR(17, 2, IQ_SLOTS),
};

/* clang-format off */
#define RULE(escr) \
	{ #escr, "each need the event select register " #escr, ESCR_BIT(escr) }

static const struct xpmu_rule escr_rules[] = {
	RULE(BPU_ESCR0), RULE(BSU_ESCR0), RULE(FSB_ESCR0),
	RULE(ITLB_ESCR0), RULE(MOB_ESCR0), RULE(PMH_ESCR0),
	RULE(BSU_ESCR1), RULE(FSB_ESCR1), RULE(MS_ESCR0),
	RULE(TBPU_ESCR0), RULE(TC_ESCR0), RULE(DAC_ESCR0),
	RULE(FIRM_ESCR0), RULE(SAAT_ESCR0), RULE(ALF_ESCR0),
	RULE(CRU_ESCR0), RULE(CRU_ESCR2), RULE(RAT_ESCR0),
};

enum { MODEL_NORTHWOOD, MODEL_PRESCOTT };

#define PRESCOTT BIT(MODEL_PRESCOTT)
#define P4 (BIT(MODEL_NORTHWOOD) | PRESCOTT)

/*
 * In the rows, a number has the ESCR select above the index, and a mask the tag
 * above the event mask. The driver would set the select, modes, threads and
 * enable itself; with them, codes equal libpfm's.
 */
#define TAGGING(n) (0x10000 | 0x20000 << (n))
#define CODE(number, umask)						\
	((u64)((number) & 0xff) << 57 | ((number) >> 8) << 13 |		\
	 (u64)((umask) & 0xffff) << 41 | (u64)((umask) >> 16) << 36 |	\
	 CODE_MODES | CODE_THREADS | CODE_ENABLE)
#define BOUND(name, index, escr, accepted, umask, models, text)		\
	EVENT(name, (index) | ESCR_SELECT(escr) << 8, umask, models, text)
#define EVENTS_FILE "../events/intel_p4.def"
#include "x86_events.h"

/* A third reading, for the rest of the BOUND rows. They are in index order. */
static const struct binding {
	enum escr escr;
	u16 accepted;
} bindings[] = {
#undef BOUND
#undef ROW
#define BOUND(name, index, escr, accepted, ...) { escr, accepted },
#define ROW(...)
#include EVENTS_FILE
};
/* clang-format on */

#define CYCLES CODE(NUMBER_GLOBAL_POWER_EVENTS, 0x1)
#define IS_EVENT(code, name) ((u32)FIELD_GET(CODE_INDEX, code) == (NUMBER_##name & 0xff))

static const struct xpmu_field fields[] = {
	{ "escr", GENMASK_ULL(62, 32), .in_alias = true, XPMU_TEXT("the event select register") },
	{ "cccr", GENMASK_ULL(31, 0), .in_alias = true,
	  XPMU_TEXT("the counter's control register") },
	{ "event", CODE_INDEX, XPMU_TEXT("Linux's index of the event") },
	{ "umask", CODE_MASK, XPMU_TEXT("the event mask") },
	{ "tag", CODE_TAG, XPMU_TEXT("the tags to give micro-ops") },
	{ "tag_enable", CODE_TAG_ENABLE, XPMU_TEXT("give those tags") },
	{ "metric", CODE_METRIC, XPMU_TEXT("the cause of replays to tag") },
	{ "compare", CODE_COMPARE, XPMU_TEXT("apply cmask, inv and edge") },
	{ "edge", CODE_EDGE, XPMU_TEXT("count how often the condition begins") },
	{ "inv", CODE_COMPLEMENT, XPMU_TEXT("count the cycles that do not exceed cmask") },
	{ "cmask", CODE_THRESHOLD, XPMU_TEXT("count the cycles with more events than this") },
};

static const char *const models[] = { "northwood", "prescott" };

static const struct xpmu_rule model_rules[] = {
	[MODEL_PRESCOTT] = { "model", "needs a Prescott or later" },
};

static const struct xpmu_rule unknown_index = {
	.name = "unknown_event",
	.text = "is an event that Linux's driver does not know",
};

static const struct xpmu_rule refused_mask = {
	.name = "refused_mask",
	.text = "needs a mask that Linux's driver refuses",
};

static const struct xpmu_rule refused_metric = {
	.name = "refused_metric",
	.text = "asks for PEBS, or for a replay metric that Linux's driver lacks",
};

static const struct xpmu_rule no_cause = {
	.name = "no_cause",
	.text = "needs the mask of a cause, such as L1_LD_MISS, or it would count the one that was last chosen",
};

static const struct xpmu_rule no_comparison = {
	.name = "no_comparison",
	.text = "sets edge, inv or cmask, which do nothing without compare",
};

static const struct xpmu_rule first_thread_only = {
	.name = "first_thread",
	.text = "counts only on a CPU that is the first thread of its core: on a second, Linux's driver takes registers of the first",
};

static const struct xpmu_rule second_thread_only = {
	.name = "second_thread",
	.text = "counts only on a CPU that is the second thread of its core: on a first, Linux's driver takes registers of the second",
};

static const struct xpmu_rule shared_replays = {
	.name = "first_thread",
	.text = "counts only on a CPU that is the first thread of its core: both threads choose the cause of replays in one register",
};

static int identify(const struct xpmu_cpu *cpu)
{
	if (cpu->vendor != XPMU_VENDOR_INTEL || cpu->family != 0xf)
		return XPMU_OTHER_CPU;
	if (cpu->model == 3 || cpu->model == 4 || cpu->model == 6)
		return MODEL_PRESCOTT;
	return MODEL_NORTHWOOD;
}

static const struct binding *binding_of(u64 code)
{
	unsigned int index = FIELD_GET(CODE_INDEX, code);

	return index < ARRAY_SIZE(bindings) ? &bindings[index] : NULL;
}

static const struct xpmu_rule *flaw(const struct xpmu_pmu *pmu, const struct xpmu_member *member)
{
	const struct binding *binding = binding_of(member->code);
	u64 code = member->code;
	u32 cccr = code;

	if (!binding)
		return &unknown_index;
	if (!binding->accepted || FIELD_GET(CODE_MASK, code) & ~binding->accepted)
		return &refused_mask;
	if (cccr & CODE_PEBS || (u32)FIELD_GET(CODE_METRIC, cccr) > LAST_METRIC)
		return &refused_metric;
	if (!(code & (CODE_MASK | CODE_TAG_ENABLE)))
		return &xpmu_rule_needs_mask;
	if (IS_EVENT(code, REPLAY_EVENT) && !(cccr & CODE_METRIC))
		return &no_cause;
	if (cccr & CODE_FILTER && !(cccr & CODE_COMPARE))
		return &no_comparison;
	return xpmu_model_flaw(pmu, member);
}

static void needs(const struct xpmu_member *member, struct xpmu_need *need)
{
	const struct binding *binding = binding_of(need->code);

	if (!binding)
		return;
	need->counters = ESCR_SLOTS(binding->escr);
	need->claims = ESCR_BIT(binding->escr);
}

static bool counts_tags_of(u64 counting, u64 tagging)
{
	u32 mask = FIELD_GET(CODE_MASK, counting);

	if (IS_EVENT(counting, FRONT_END_EVENT))
		return IS_EVENT(tagging, UOPS_TYPE);
	/* Each tag has a mask for retired micro-ops, and one for discarded ones. */
	return IS_EVENT(counting, EXECUTION_EVENT) && tagging & CODE_TAG_ENABLE &&
	       (mask | mask >> 4) & FIELD_GET(CODE_TAG, tagging);
}

/*
 * The NMI watchdog holds the one counter for cycles. If we allow it, the driver
 * then takes another, and sets it to count each clock in which the core is
 * awake. That is the same only in all modes, and while no halted thread shares
 * the core with a busy one.
 */
static u64 native_code(u64 code, u16 flags, bool threaded)
{
	bool same = !((code ^ CYCLES) & CODE_MEANING) &&
		    !(flags & (XPMU_EXCLUDE_USER | XPMU_EXCLUDE_KERNEL)) &&
		    (flags & XPMU_PER_TASK || !threaded);

	return same ? code | CODE_ALIASABLE : code & ~CODE_ALIASABLE;
}

static const struct xpmu_rule *thread_flaw(u64 code, enum xpmu_threads threads)
{
	if (code & CODE_METRIC)
		return threads & XPMU_SECOND_THREAD ? &shared_replays : NULL;
	/* The driver gives these the same ESCR on both threads. */
	if (IS_EVENT(code, RETIRED_MISPRED_BRANCH_TYPE) || IS_EVENT(code, BSQ_ALLOCATION))
		return threads & XPMU_SECOND_THREAD ? &first_thread_only : NULL;
	if (IS_EVENT(code, IOQ_ACTIVE_ENTRIES) || IS_EVENT(code, BSQ_ACTIVE_ENTRIES))
		return threads & XPMU_FIRST_THREAD ? &second_thread_only : NULL;
	return NULL;
}

const struct xpmu_table xpmu_intel_p4 = {
	.name = "intel_p4",
	.title = "Intel Pentium 4",
	XPMU_ARRAY(models, models),
	.model_rules = model_rules,
	.identify = identify,
	XPMU_ARRAY(events, events),
	.cycles = CYCLES,
	/* NBOGUSNTAG and BOGUSNTAG, as in the driver */
	.instructions = CODE(NUMBER_INSTR_RETIRED, 0x5),
	XPMU_ARRAY(fields, fields),
	.number = CODE_INDEX,
	.umask = CODE_UMASK,
	.ignored = ~CODE_MEANING,
	.counters = BPU_SLOTS | BPU_1_SLOTS | MS_SLOTS | FLAME_SLOTS | IQ_SLOTS,
	.counter_name = "slot",
	.flaw = flaw,
	.needs = needs,
	.driver_places_well = true,
	.second_way = CODE_ALIASABLE,
	.counts_tags_of = counts_tags_of,
	.exclusive_groups = true,
	.native_code = native_code,
	.thread_flaw = thread_flaw,
	.probe = CODE(NUMBER_TC_MS_XFER, 0x1),
	XPMU_ARRAY(selectors, escr_rules),
	.exclusive = ~0ULL,
};
