/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What there is to know about one PMU: its CPUs, events, fields and rules. */
#ifndef XPMU_TABLE_H
#define XPMU_TABLE_H

#include <xpmu/types.h>

enum xpmu_vendor {
	XPMU_VENDOR_UNKNOWN,
	XPMU_VENDOR_IBM,
	XPMU_VENDOR_AMD,
	XPMU_VENDOR_INTEL,
	XPMU_VENDOR_OTHER_X86,
};

struct xpmu_cpu {
	enum xpmu_vendor vendor;
	/* POWER: the real PVR, and the ISA level in force (207 is v2.07) */
	u32 pvr;
	unsigned int isa;
	/* x86, with the extended family and model folded in */
	unsigned int family, model, stepping;
	bool guest; /* x86: under a hypervisor, which may claim any model */
};

enum xpmu_threads {
	XPMU_FIRST_THREAD = BIT(0),
	XPMU_SECOND_THREAD = BIT(1),
};

/* What identify() returns in place of a model */
enum {
	XPMU_OTHER_CPU = -1,
	XPMU_COMPAT_MODE = -2,
};

enum xpmu_event_flags {
	/* A further name for an event that has one already, perhaps with an equal code */
	XPMU_EVENT_SYNONYM = BIT(0),
	/* EVENT.MASK, and such a one that goes with no other mask */
	XPMU_EVENT_MASK = BIT(1),
	XPMU_EVENT_CHOICE = BIT(2),
	/* It has no default mask, so the code is only the event's number. */
	XPMU_EVENT_NEEDS_MASK = BIT(3),
};

struct xpmu_event {
	const char *name;
	u64 code;
	u16 absent; /* a bit for each model that lacks the event */
	u16 flags;
	u16 qualifier; /* of a mask that only modifies the others: its bits */
#ifndef __KERNEL__
	const char *description;
#endif
};

#define XPMU_EVENT(id, config, text) { .name = #id, .code = (config), XPMU_TEXT(text) },

/* A file in format/ */
struct xpmu_field {
	const char *name;
	u64 mask;
	u8 word; /* 0 for attr.config, 1 for config1, 2 for config2 */
	bool in_alias; /* these fields together spell a whole code */
#ifndef __KERNEL__
	const char *description;
#endif
};

/* A reason to refuse. @text completes a sentence that starts with events. */
struct xpmu_rule {
	const char *name;
	const char *text;
	u64 selectors; /* the bits of xpmu_need that the rule is about */
};

#define XPMU_PRESET_COUNTERS 6
#define XPMU_NO_EVENT 0xffff

/* A group that the vendor has defined and verified */
struct xpmu_preset {
	const char *name;
	u64 mmcr0, mmcr1, mmcra;
	u16 events[XPMU_PRESET_COUNTERS]; /* indexes into the table's events */
};

struct xpmu_codes;
struct xpmu_member;
struct xpmu_need;
struct xpmu_opening;
struct xpmu_pmu;

struct xpmu_table {
	const char *name;
	const char *title;
	const char *const *models; /* the last one is the default */
	unsigned int n_models;
	unsigned int first_model; /* its bit in @absent: tables may share events */
	/* Optional, by model: the refusal of a code that takes this model */
	const struct xpmu_rule *model_rules;
	int (*identify)(const struct xpmu_cpu *cpu);
	bool perf_has_names; /* of its own for this CPU, which ours would double */
	bool driverless; /* Linux has no driver. Ours, xpmu_p5, cannot sample. */
	u64 probe; /* if the driver must be tested before it is trusted: see probe.h */

	const struct xpmu_event *events;
	unsigned int n_events;
	u64 cycles, instructions; /* the codes behind perf's generic names */
	/* Optional: rows of codes that count the same, each closed by XPMU_END_OF_ROW */
	const u64 *equals;
	unsigned int n_equals;
	const struct xpmu_field *fields;
	unsigned int n_fields;
	/* On x86, the bits of a code that hold the event and its unit mask */
	u64 number, umask;
	u64 ignored; /* the native driver drops these bits, or sets them itself */
	u64 per_node; /* set in the codes that count a whole node */

	u32 counters; /* a bit each, below XPMU_MAX_COUNTERS */
	const char *counter_name;
	unsigned int first_counter; /* the vendor's number for bit 0 */
	u32 unchecked_counters; /* the native driver lets events share these */

	/* Why the event cannot open even alone, or NULL */
	const struct xpmu_rule *(*flaw)(const struct xpmu_pmu *pmu,
					const struct xpmu_member *member);
	/* Completes a need of which only the code is set. Takes any code. */
	void (*needs)(const struct xpmu_member *member, struct xpmu_need *need);
	/* Optional: adds the codes that count the same, in the driver's order */
	void (*alternatives)(struct xpmu_codes *codes, bool per_task);
	/*
	 * Optional: true if the native driver, asked to add the last code, reaches
	 * the solver's verdict, flaws included. rules_test.c must bear that out. It
	 * may replace that code by the equal one that the driver would move it to.
	 */
	bool (*driver_agrees)(const struct xpmu_pmu *pmu, struct xpmu_opening *opening);
	/* In its place: the driver agrees on any group, and flaw() looks only at the code. */
	bool driver_places_well;
	u32 second_way; /* but with these bits it has a place for an event that the solver lacks */
	/*
	 * Optional: whether the first counts what the second tags, so that they
	 * must run at the same time.
	 */
	bool (*counts_tags_of)(u64 counting, u64 tagging);
	/* The driver would put groups that should take turns on one counter. */
	bool exclusive_groups;
	/* Optional: whether the driver may pick an unchecked counter. Takes xpmu_member_flags. */
	bool (*reaches_unchecked)(u64 code, u16 flags);
	/*
	 * Optional: the code to open the native driver with, given enum
	 * xpmu_member_flags and whether cores run two threads
	 */
	u64 (*native_code)(u64 code, u16 flags, bool threaded);
	/* Optional, if cores run two threads: why the code miscounts on one of these, or NULL */
	const struct xpmu_rule *(*thread_flaw)(u64 code, enum xpmu_threads threads);

	/*
	 * Members that claim the same selector must agree on its value, but only
	 * one may claim an @exclusive bit, and not all @pooled bits may be
	 * claimed at once.
	 */
	const struct xpmu_rule *selectors;
	unsigned int n_selectors;
	u64 exclusive, pooled;
	/* Broken by an XPMU_FOLLOWER that has no XPMU_PARTNER beside it */
	const struct xpmu_rule *partner;
	u64 (*partner_code)(u64 follower);

	/* With presets, a group must be part of one unless it is relaxed. */
	const struct xpmu_preset *presets;
	unsigned int n_presets;
	const s16 (*event_ids)[XPMU_PRESET_COUNTERS];
};

#define XPMU_ARRAY(member, array) .member = (array), .n_##member = ARRAY_SIZE(array)

#define XPMU_PRESET_WORDS 3
#define XPMU_PRESET_EVENTS 512

#define XPMU_END_OF_ROW (~0ULL)
#define XPMU_EQUAL_SLOTS 2048

#define XPMU_MAX_GAPS 64

/* The codes that agree with @event in @bits are other models' alone. */
struct xpmu_gap {
	const struct xpmu_event *event;
	u64 bits;
};

/* A table, narrowed to one model and indexed for the solver */
struct xpmu_pmu {
	const struct xpmu_table *table;
	unsigned int model;
	unsigned int n_gaps;
	struct xpmu_gap gaps[XPMU_MAX_GAPS];
	/* By a byte of an event's number: its first gap, counted from 1; or 0 */
	u8 first_gap[256];
	/* A hash by code, of indexes into the table's equals */
	u16 equals_by_code[XPMU_EQUAL_SLOTS];
	/* For tables with presets: each event's presets, and a hash by code */
	u64 presets_of[XPMU_PRESET_EVENTS][XPMU_PRESET_WORDS];
	u16 by_code[2 * XPMU_PRESET_EVENTS];
};

extern const struct xpmu_rule xpmu_rule_needs_mask;

/* NULL-terminated */
extern const struct xpmu_table *const xpmu_tables[];

#define xpmu_for_each_table(t) for (unsigned int t##_n = 0; ((t) = xpmu_tables[t##_n]); t##_n++)

/* The table's models that have the event, a bit each */
static inline u32 xpmu_models_of(const struct xpmu_table *table, const struct xpmu_event *event)
{
	return ~event->absent >> table->first_model &
	       GENMASK(table->n_models ? table->n_models - 1 : 0, 0);
}

static inline bool xpmu_is_code_of(const struct xpmu_table *table, const struct xpmu_event *event,
				   u64 code)
{
	return !((event->code ^ code) & ~table->ignored) && !(event->flags & XPMU_EVENT_NEEDS_MASK);
}

/* Whether all cores of a node see one count, from the northbridge's counters */
static inline bool xpmu_is_per_node(const struct xpmu_table *table, u64 code)
{
	return table->per_node && (code & table->per_node) == table->per_node;
}

/* Visits the events that the PMU's model has. */
#define xpmu_for_each_event(event, pmu) for ((event) = NULL; xpmu_next_event(pmu, &(event));)

bool xpmu_next_event(const struct xpmu_pmu *pmu, const struct xpmu_event **event);

const struct xpmu_table *xpmu_identify(const struct xpmu_cpu *cpu, int *model);
const struct xpmu_table *xpmu_find_table(const char *name, size_t length);
int xpmu_find_model(const struct xpmu_table *table, const char *name);
void xpmu_pmu_init(struct xpmu_pmu *pmu, const struct xpmu_table *table, unsigned int model);
const char *xpmu_model_name(const struct xpmu_pmu *pmu);

const struct xpmu_event *xpmu_event_of(const struct xpmu_pmu *pmu, u64 code);
const struct xpmu_rule *xpmu_event_flaw(const struct xpmu_pmu *pmu, const struct xpmu_event *event);

u64 xpmu_field_get(const struct xpmu_field *field, u64 word);

#define XPMU_TERMS_MAX 128
int xpmu_spell_code(const struct xpmu_table *table, u64 code, char terms[XPMU_TERMS_MAX]);

#endif
