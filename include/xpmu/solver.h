/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The group solver, shared by the module and pmuctl. It allocates nothing and
 * keeps no state.
 */
#ifndef XPMU_SOLVER_H
#define XPMU_SOLVER_H

#include <xpmu/table.h>

#define XPMU_MAX_COUNTERS 9
/* One more than can fit, so that a group cut to this size is still refused */
#define XPMU_MAX_GROUP (XPMU_MAX_COUNTERS + 1)
#define XPMU_MAX_CODES 4
/*
 * The most codes that one search can try, 4 + 4^2 + ... + 4^6: only tables of
 * up to six counters have alternatives.
 */
#define XPMU_MAX_STEPS 5460

/* In attr.config2, which no native driver reads */
#define XPMU_CONFIG2_RELAXED BIT_ULL(0)

enum xpmu_member_flags {
	XPMU_EXCLUDE_USER = BIT(0),
	XPMU_EXCLUDE_KERNEL = BIT(1),
	XPMU_EXCLUDE_HV = BIT(2),
	XPMU_SAMPLING = BIT(3),
	XPMU_PER_TASK = BIT(4),
	XPMU_RELAXED = BIT(5),
	/* A sibling that is switched off. A leader takes its group with it. */
	XPMU_DISABLED = BIT(6),
	/* The attributes are those that an event-based branch requires. */
	XPMU_EBB_READY = BIT(7),
};

#define XPMU_EXCLUSIONS (XPMU_EXCLUDE_USER | XPMU_EXCLUDE_KERNEL | XPMU_EXCLUDE_HV)

enum xpmu_roles {
	XPMU_FOLLOWER = BIT(0), /* relies on a selector that it cannot set */
	XPMU_PARTNER = BIT(1), /* sets it */
};

/* What one event code takes of the hardware */
struct xpmu_need {
	u64 code;
	/* The shared selectors that it claims, and the values it wants there */
	u64 claims, values;
	/*
	 * Any one of these will do. Within a table, two such sets of more than
	 * one counter are equal or disjoint.
	 */
	u32 counters;
	u32 roles;
};

static inline void xpmu_claim(struct xpmu_need *need, u64 selector, u64 value)
{
	need->claims |= selector;
	/* Multiplying by the lowest bit shifts the value into place. */
	need->values |= (value * (selector & -selector)) & selector;
}

/* An event in a group. Set the first three, then call xpmu_prepare(). */
struct xpmu_member {
	u64 code;
	u64 config1;
	u16 flags;
	u16 event; /* for presets: its index in the table, or XPMU_NO_EVENT */
	struct xpmu_need need;
};

/* Whether the driver could give the event's counter to another group's at the same time */
static inline bool xpmu_needs_exclusive_group(const struct xpmu_table *table, u64 code, u16 flags)
{
	return table->exclusive_groups &&
	       (!table->reaches_unchecked || table->reaches_unchecked(code, flags));
}

/* The least that there is to know of a group, of which all members are enabled */
struct xpmu_opening {
	unsigned int n;
	bool relaxed; /* by its leader */
	bool last_is_plain; /* it neither samples nor excludes a mode */
	u64 code[XPMU_MAX_GROUP];
};

/* An event's code, followed by its alternatives */
struct xpmu_codes {
	unsigned int n;
	u64 code[XPMU_MAX_CODES];
};

struct xpmu_verdict {
	const struct xpmu_rule *rule; /* NULL if the group fits */
	/* If it does not: who clashes, and over which counters, if any */
	u32 members;
	u32 counters;
	/* If it does: each member's counter, and the code that goes there */
	u8 counter[XPMU_MAX_GROUP];
	u64 code[XPMU_MAX_GROUP];
};

/* The rules that belong to no one family */
extern const struct xpmu_rule xpmu_rule_one_counter;
extern const struct xpmu_rule xpmu_rule_few_counters;
extern const struct xpmu_rule xpmu_rule_shared_counter;
extern const struct xpmu_rule xpmu_rule_no_alternatives;
extern const struct xpmu_rule xpmu_rule_no_preset;

/* solver.c */
void xpmu_prepare(const struct xpmu_pmu *pmu, struct xpmu_member *member, u64 current_code);
bool xpmu_join(const struct xpmu_pmu *pmu, struct xpmu_member *group, unsigned int n,
	       struct xpmu_verdict *verdict);

/* explain.c */
bool xpmu_check(const struct xpmu_pmu *pmu, const struct xpmu_member *group, unsigned int n,
		struct xpmu_verdict *verdict);
void xpmu_explain(const struct xpmu_pmu *pmu, const struct xpmu_member *group, unsigned int n,
		  struct xpmu_verdict *verdict);

/* reason.c */
#define XPMU_REASON_MAX 640
size_t xpmu_reason(const struct xpmu_table *table, const struct xpmu_verdict *verdict,
		   const char *const *names, char reason[XPMU_REASON_MAX]);

/* alternatives.c. A row lists codes that count the same; 0 pads it. */
typedef u32 xpmu_equal_codes[3];

void xpmu_alternatives(const struct xpmu_table *table, u64 code, bool per_task,
		       struct xpmu_codes *codes);
bool xpmu_add_equals(struct xpmu_codes *codes, u64 code, const xpmu_equal_codes *rows,
		     unsigned int n_rows);
void xpmu_add_twins(struct xpmu_codes *codes, const xpmu_equal_codes *pairs, unsigned int n_pairs);

/* equals.c */
#define XPMU_MAX_EQUALS 7

struct xpmu_equals {
	unsigned int n;
	u64 code[XPMU_MAX_EQUALS];
};

void xpmu_equals_of(const struct xpmu_pmu *pmu, u64 code, struct xpmu_equals *equals);
u64 xpmu_freest_code(const struct xpmu_pmu *pmu, u64 code);
const struct xpmu_event *xpmu_event_counted_by(const struct xpmu_pmu *pmu, u64 code);
bool xpmu_equals_may_help(const struct xpmu_pmu *pmu, u64 code);
bool xpmu_join_any(const struct xpmu_pmu *pmu, struct xpmu_member *group, unsigned int n,
		   struct xpmu_verdict *verdict);

/* presets.c */
void xpmu_index_presets(struct xpmu_pmu *pmu);
u16 xpmu_preset_event(const struct xpmu_pmu *pmu, u64 code);
bool xpmu_share_a_preset(const struct xpmu_pmu *pmu, const struct xpmu_opening *opening);
bool xpmu_match_presets(const struct xpmu_pmu *pmu, const struct xpmu_member *group, unsigned int n,
			u64 matches[XPMU_PRESET_WORDS]);

#endif
