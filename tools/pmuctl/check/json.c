// SPDX-License-Identifier: GPL-2.0
/* A judgement, for programs. */

#include "advice.h"

/* clang-format off */
enum {
	LINE, VERDICT, EVENTS, COUNTERS, CODES, PRESETS, RULE, CLASH, REASON,
	WAYS, ADVICE, PERF, NOTES, KERNEL,
};

static const struct column columns[] = {
	[LINE] = { "line", SCOLS_JSON_NUMBER },
	[VERDICT] = { "verdict" },
	[EVENTS] = { "events", SCOLS_JSON_ARRAY_STRING },
	[COUNTERS] = { "counters", SCOLS_JSON_ARRAY_STRING },
	[CODES] = { "codes", SCOLS_JSON_ARRAY_STRING },
	[PRESETS] = { "ibm_groups", SCOLS_JSON_ARRAY_STRING },
	[RULE] = { "rule" },
	[CLASH] = { "clash", SCOLS_JSON_ARRAY_STRING },
	[REASON] = { "reason" },
	[WAYS] = { "ways_out", SCOLS_JSON_ARRAY_STRING },
	[ADVICE] = { "advice", SCOLS_JSON_ARRAY_STRING },
	[PERF] = { "perf", SCOLS_JSON_ARRAY_STRING },
	[NOTES] = { "notes", SCOLS_JSON_ARRAY_STRING },
	[KERNEL] = { "kernel" },
};
/* clang-format on */

struct libscols_table *judgements_new(void)
{
	return TABLE_NEW("groups", columns);
}

static void add_placement(struct libscols_line *row, const struct judgement *result)
{
	char *counters = NULL, *codes = NULL;
	unsigned int member = 0;

	for (size_t i = 0; i < result->specs.n; i++) {
		char *name;

		if (result->specs.spec[i].tsc) {
			append(&counters, "\n", "none");
			append(&codes, "\n", "0x0");
			continue;
		}
		name = counter_names(BIT(result->verdict.counter[member]), "");
		append(&counters, "\n", "%s", name);
		append(&codes, "\n", "0x%llx", result->verdict.code[member++]);
		free(name);
	}
	cell_give(row, COUNTERS, counters);
	cell_give(row, CODES, codes);
	cell_give(row, PRESETS, preset_names(&result->group));
}

static void add_conflict(struct libscols_line *row, const struct judgement *result)
{
	char *clash = NULL;
	unsigned int i;

	xpmu_for_each_bit(i, result->verdict.members)
		append_label(&clash, "\n", result->group.spec[i]);
	cell_give(row, CLASH, clash);
	cell_printf(row, RULE, "%s", result->verdict.rule->name);
	cell_printf(row, REASON, "%s", result->reason);
}

static void add_advice(struct libscols_line *row, const struct judgement *result)
{
	char *kinds = NULL, *texts = NULL, *strings = NULL;
	struct advice advice[MAX_ADVICE];
	size_t n = advise(result, advice);

	for (size_t i = 0; i < n; i++) {
		append(&kinds, "\n", "%s", advice[i].kind);
		append(&texts, "\n", "%s", advice[i].text);
		append(&strings, "\n", "%s", advice[i].events ?: "-");
	}
	cell_give(row, WAYS, kinds);
	cell_give(row, ADVICE, texts);
	cell_give(row, PERF, strings);
	advice_free(advice, n);
}

static struct libscols_line *add_row(struct libscols_table *table, const struct judgement *result)
{
	struct libscols_line *row = table_add(table, NULL);

	cell_printf(row, VERDICT, result->good ? "ok" : "conflict");
	cell_give(row, EVENTS, spec_labels(result->specs.spec, result->specs.n, "\n"));
	if (*result->kernel)
		cell_printf(row, KERNEL, "%s", result->kernel);
	if (result->fits)
		add_placement(row, result);
	else
		add_conflict(row, result);
	return row;
}

void add_judgement(struct libscols_table *table, const struct judgement *result)
{
	struct libscols_line *row = add_row(table, result);

	if (!result->fits)
		add_advice(row, result);
	cell_give(row, NOTES, specs_notes(&result->specs));
}

void add_line_judgement(struct libscols_table *table, const struct judgement *result, size_t line)
{
	cell_printf(add_row(table, result), LINE, "%zu", line);
}
