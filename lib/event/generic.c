// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The events that no table lists: perf's generic names, software events and the TSC. */

#include <stdio.h>

#include "masks.h"
#include "spec.h"

/* Linux's index, the mask and the CCCR; with the bits that the table's codes have set too */
#define P4(index, mask, cccr) ((u64)(index) << 57 | (u64)(mask) << 41 | 0xf00031000ULL | (cccr))

/* What the tables' names start with, for each column of generic.def */
static const char *const drivers[] = { "power5p", "power8",   "power9",	 "power10",
				       "amd",	  "intel_p6", "intel_p4" };

static const struct generic {
	char name[28];
	u64 codes[ARRAY_SIZE(drivers)];
} generics[] = {
#define GENERIC(name, ...) { name, { __VA_ARGS__ } },
#include "generic.def"
};

/* The headers of Linux 5.10 lack it. */
#define PERF_COUNT_SW_CGROUP_SWITCHES 11

/* clang-format off */
#define SOFTWARE(string, id, text) { .name = (string), .code = PERF_COUNT_SW_##id, .description = (text) }

static const struct xpmu_event software[] = {
	SOFTWARE("task-clock", TASK_CLOCK, "Nanoseconds for which the task ran"),
	SOFTWARE("cpu-clock", CPU_CLOCK, "Nanoseconds of the CPU's clock"),
	SOFTWARE("page-faults", PAGE_FAULTS, "Page faults of any kind"),
	SOFTWARE("minor-faults", PAGE_FAULTS_MIN, "Page faults that needed no disk"),
	SOFTWARE("major-faults", PAGE_FAULTS_MAJ, "Page faults that waited for a disk"),
	SOFTWARE("context-switches", CONTEXT_SWITCHES, "Switches from one task to another"),
	SOFTWARE("cpu-migrations", CPU_MIGRATIONS, "Moves of the task to another CPU"),
	SOFTWARE("cgroup-switches", CGROUP_SWITCHES, "Switches to a task of another cgroup"),
	SOFTWARE("alignment-faults", ALIGNMENT_FAULTS, "Unaligned accesses that the kernel carried out"),
	SOFTWARE("emulation-faults", EMULATION_FAULTS, "Instructions that the kernel emulated"),
};

static const char *const second_names[][2] = {
	{ "cpu-cycles", "cycles" },
	{ "branch-instructions", "branches" },
	{ "idle-cycles-frontend", "stalled-cycles-frontend" },
	{ "idle-cycles-backend", "stalled-cycles-backend" },
	{ "faults", "page-faults" },
	{ "cs", "context-switches" },
	{ "migrations", "cpu-migrations" },
};

/* perf makes a cache event's name of a cache, an operation and a result. Ours come first. */
static const char *const caches[][5] = {
	{ "L1-dcache", "l1-d", "l1d", "L1-data" },
	{ "L1-icache", "l1-i", "l1i", "L1-instruction" },
	{ "LLC", "L2" },
	{ "dTLB", "d-tlb", "Data-TLB" },
	{ "iTLB", "i-tlb", "Instruction-TLB" },
	{ "branch", "bpu", "btb", "bpc" },
};

static const char *const operations[][5] = {
	{ "load", "loads", "read" },
	{ "store", "stores", "write" },
	{ "prefetch", "prefetches", "speculative-read", "speculative-load" },
};

static const char *const results[][5] = {
	{ "refs", "Reference", "ops", "access" },
	{ "misses", "miss" },
};
/* clang-format on */

bool xpmu_spec_is_of_kernel(const struct xpmu_spec *spec)
{
	return spec->source == XPMU_SOURCE_SOFTWARE &&
	       (spec->code == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		spec->code == PERF_COUNT_SW_CPU_MIGRATIONS ||
		spec->code == PERF_COUNT_SW_CGROUP_SWITCHES);
}

bool xpmu_spec_is_clock(const struct xpmu_spec *spec)
{
	return spec->source == XPMU_SOURCE_SOFTWARE &&
	       (spec->code == PERF_COUNT_SW_TASK_CLOCK || spec->code == PERF_COUNT_SW_CPU_CLOCK);
}

const struct xpmu_event xpmu_tsc = {
	.name = "tsc",
	.description = "Ticks of the time-stamp counter, which takes no counter in a group",
};

/* Moves past a word of one of the rows, and its hyphen. Returns that row, or -1. */
static int take_part(const char **at, const char *end, const char *const rows[][5], size_t n)
{
	for (size_t row = 0; row < n; row++) {
		for (const char *const *word = rows[row]; *word; word++) {
			size_t length = strlen(*word);
			const char *after = *at + length;

			if (length > (size_t)(end - *at) || !xpmu_starts_as(*at, *word, length) ||
			    (after < end && (*after != '-' || after + 1 == end)))
				continue;
			*at = after + (after < end);
			return (int)row;
		}
	}
	return -1;
}

#define TAKE_PART(at, end, rows) take_part(at, end, rows, ARRAY_SIZE(rows))

/* The last two parts come in any order, and stand for all loads unless they say otherwise. */
static bool respell_cache_event(const char *name, size_t length, char buffer[MAX_NAME])
{
	const char *end = name + length;
	int cache = TAKE_PART(&name, end, caches), operation, result;

	/* A cache alone, such as "L2", is too likely a slip, or a metric's name. */
	if (cache < 0 || name == end)
		return false;
	operation = TAKE_PART(&name, end, operations);
	result = TAKE_PART(&name, end, results);
	if (operation < 0)
		operation = TAKE_PART(&name, end, operations);
	snprintf(buffer, MAX_NAME, "%s-%s%s", caches[cache][0],
		 operations[operation < 0 ? 0 : operation][result <= 0],
		 result > 0 ? "-misses" : "");
	return name == end;
}

static const struct generic *find_generic(const char *name, size_t length)
{
	for (size_t i = 0; i < ARRAY_SIZE(generics); i++) {
		if (xpmu_is_word(name, length, generics[i].name))
			return &generics[i];
	}
	return NULL;
}

/* Replaces a second name by the first, and returns the second as perf spells it; or NULL. */
static const char *take_first_name(const char **name, size_t *length)
{
	for (size_t i = 0; i < ARRAY_SIZE(second_names); i++) {
		if (xpmu_is_word(*name, *length, second_names[i][0])) {
			*name = second_names[i][1];
			*length = strlen(*name);
			return second_names[i][0];
		}
	}
	return NULL;
}

/* Returns its spelling, or NULL for another name. @code is 0 if the PMU lacks it. */
static const char *find_code(const struct xpmu_table *table, const char *name, size_t length,
			     u64 *code)
{
	const struct generic *generic;
	char respelled[MAX_NAME];

	*code = table->cycles;
	if (xpmu_is_word(name, length, "cycles"))
		return "cycles";
	*code = table->instructions;
	if (xpmu_is_word(name, length, "instructions"))
		return "instructions";

	*code = 0;
	generic = find_generic(name, length);
	if (!generic && respell_cache_event(name, length, respelled))
		generic = find_generic(respelled, strlen(respelled));
	for (size_t i = 0; generic && i < ARRAY_SIZE(drivers); i++) {
		if (!strncmp(table->name, drivers[i], strlen(drivers[i])))
			*code = generic->codes[i];
	}
	return generic ? generic->name : NULL;
}

bool xpmu_is_generic(const char *name, size_t length)
{
	u64 code;

	take_first_name(&name, &length);
	return find_code(&xpmu_x86_tsc, name, length, &code);
}

static bool find_counterless(const struct xpmu_table *table, const char *name, size_t length,
			     struct xpmu_spec *spec)
{
	if ((table->number || table == &xpmu_x86_tsc) &&
	    xpmu_is_word(name, length, xpmu_tsc.name)) {
		*spec = (struct xpmu_spec){ &xpmu_tsc, .source = XPMU_SOURCE_MSR };
		return true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(software); i++) {
		if (xpmu_is_word(name, length, software[i].name)) {
			*spec = (struct xpmu_spec){ &software[i], .code = software[i].code,
						    .source = XPMU_SOURCE_SOFTWARE };
			return true;
		}
	}
	return false;
}

bool xpmu_spec_generic(const struct xpmu *xpmu, const char *name, size_t length,
		       struct xpmu_spec *spec)
{
	const char *second = take_first_name(&name, &length), *first;
	u64 code;

	if (find_counterless(xpmu->rules.table, name, length, spec)) {
		spec->label = second;
		return true;
	}
	first = find_code(xpmu->rules.table, name, length, &code);
	if (!code)
		return false;
	*spec = (struct xpmu_spec){
		.event = xpmu_event_counted_by(&xpmu->rules, code) ?:
				 xpmu_bare_event(&xpmu->rules, code),
		.label = second ?: first,
		.code = code,
	};
	return true;
}
