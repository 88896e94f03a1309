/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A spec is one event as the user asks for it: its code, its modes and its name. */
#ifndef XPMU_EVENT_SPEC_H
#define XPMU_EVENT_SPEC_H

#include <linux/perf_event.h>

#include "pmu.h"

/* Ends the name of the module's PMU for AMD's northbridge events on whole CPUs */
#define NODE_SUFFIX "_nb"

/* perf's modifiers, beyond the modes */
enum xpmu_spec_wishes {
	XPMU_PINNED = BIT(0), /* :D, to be counted all the time */
	/* :W. Its braces part without complaint if they must, each event then beside instructions. */
	XPMU_WEAK = BIT(1),
	XPMU_SAMPLE_READ = BIT(2), /* :S */
};

struct xpmu_spec {
	const struct xpmu_event *event; /* the row that it builds on, or NULL */
	const char *label; /* if the row does not give it: a generic name, or that of name= */
	u64 code, config1;
	u64 period;
	unsigned int braces; /* the same within one pair, and 0 outside any */
	u16 flags; /* for the solver: XPMU_EXCLUDE_*, XPMU_SAMPLING and XPMU_RELAXED */
	u8 source; /* enum xpmu_source */
	u8 modes; /* those that were named, from which the exclusions follow */
	u8 wishes;
	u8 precision; /* the number of :p */
	bool exact; /* this very code, where an equal one would not do */
	bool renamed; /* by name= */
	bool for_metric;
};

/* A name stands for the code that its alias carries. */
static inline u64 xpmu_code_of(const struct xpmu *xpmu, const struct xpmu_event *event)
{
	return xpmu->rules.table->alternatives ? xpmu_freest_code(&xpmu->rules, event->code) :
						 event->code;
}

static inline struct xpmu_spec xpmu_spec_of(const struct xpmu *xpmu, const struct xpmu_event *event)
{
	return (struct xpmu_spec){ .event = event, .code = xpmu_code_of(xpmu, event) };
}

static inline bool xpmu_spec_takes_counter(const struct xpmu_spec *spec)
{
	return spec->source == XPMU_SOURCE_CORE;
}

static inline bool xpmu_spec_is_per_node(const struct xpmu *xpmu, const struct xpmu_spec *spec)
{
	return xpmu_spec_takes_counter(spec) && xpmu_is_per_node(xpmu->rules.table, spec->code);
}

/* spec.c */
/* Whether one counter can serve both, under whatever names and codes */
bool xpmu_spec_same(const struct xpmu *xpmu, const struct xpmu_spec *a, const struct xpmu_spec *b);
/* Whether the kernel counts it as it switches tasks, so that it is 0 in user mode */
bool xpmu_spec_is_of_kernel(const struct xpmu_spec *spec);
bool xpmu_spec_is_clock(const struct xpmu_spec *spec);

/* Adds @modes to those that it names. Returns false if its source has no modes. */
bool xpmu_spec_add_modes(struct xpmu_spec *spec, unsigned int modes);
void xpmu_spec_copy_modes(struct xpmu_spec *spec, const struct xpmu_spec *from);
/* Fills in type, codes and modes alone. */
int xpmu_spec_encode(const struct xpmu *xpmu, const struct xpmu_spec *spec,
		     struct perf_event_attr *attr, struct xpmu_error *error);

/* generic.c */
extern const struct xpmu_event xpmu_tsc;
/* Whether it is one of perf's names for hardware events, on any CPU */
bool xpmu_is_generic(const char *name, size_t length);
/* Reads those, "tsc" and the software events. False if the PMU lacks it. */
bool xpmu_spec_generic(const struct xpmu *xpmu, const char *name, size_t length,
		       struct xpmu_spec *spec);

static inline bool xpmu_spec_lacks_mask(const struct xpmu_spec *spec)
{
	return spec->event && spec->event->flags & XPMU_EVENT_NEEDS_MASK &&
	       spec->event->code == spec->code;
}

/* spell.c */
/* For perf. With @whole_cpus, a northbridge event takes the PMU that counts each node once. */
const char *xpmu_spec_for_perf(const struct xpmu *xpmu, const struct xpmu_spec *spec, bool raw,
			       bool whole_cpus, char buffer[XPMU_SPELLING_MAX]);
/* As xpmu_request_spell() */
const char *xpmu_spec_spell(const struct xpmu *xpmu, const struct xpmu_spec *spec,
			    enum xpmu_style style, char buffer[XPMU_SPELLING_MAX]);
void xpmu_spec_add_label(struct xpmu_text *list, const char *separator, const struct xpmu *xpmu,
			 const struct xpmu_spec *spec);
/* EVENT:MASK:MASK, or NULL if the code is no combination of masks */
const char *xpmu_spell_masks(const struct xpmu *xpmu, u64 code, char buffer[XPMU_SPELLING_MAX]);

#endif
