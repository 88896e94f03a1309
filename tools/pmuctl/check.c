// SPDX-License-Identifier: GPL-2.0
/* pmuctl check */

#include "advice.h"
#include "list.h"
#include "output.h"
#include "tryout.h"

/* In one group */
#define MAX_EVENTS 4096

enum {
	OPTION_RELAXED = OPTION_FIRST_FREE,
	OPTION_KERNEL,
	OPTION_FITS
};

static u16 group_flags = XPMU_PER_TASK;
static bool ask_kernel, list_fits;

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

struct judgement {
	struct specs specs; /* a view of the events */
	struct group group;
	struct xpmu_verdict verdict;
	bool fits;
	char reason[XPMU_REASON_MAX];
	char *kernel;
};

/*
 * Judges the group that starts at event @first. Without braces that is all
 * events; beside braces, as in perf, an event outside them stands alone.
 */
static bool judge(const struct specs *all, size_t first, struct judgement *result)
{
	struct spec *spec = &all->spec[first];
	size_t n = all->n_sets ? set_length(all, first) : all->n;
	bool ran = true;

	if (n > MAX_EVENTS)
		fail("a group of %zu events is above the limit of %d", n, MAX_EVENTS);

	result->specs = (struct specs){ .spec = spec, .n = n };
	group_init(&result->group, group_flags);
	for (size_t i = 0; i < n; i++)
		group_add(&result->group, &spec[i]);
	result->fits = group_fits(&result->group, &result->verdict);
	if (!result->fits)
		group_explain(&result->group, &result->verdict, result->reason);
	result->kernel = ask_kernel ? try_in_kernel(&result->group, &ran) : NULL;
	return result->fits && ran;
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
	char label[SPELLING_MAX], *clash = NULL;
	unsigned int i;

	xpmu_for_each_bit(i, result->verdict.members)
		append(&clash, "\n", "%s", spec_label(result->group.spec[i], label));
	cell_give(row, CLASH, clash);
	cell_give(row, RULE, format("%s", result->verdict.rule->name));
	cell_give(row, REASON, format("%s", result->reason));
}

static struct libscols_line *add_row(struct libscols_table *table, const struct judgement *result,
				     bool good)
{
	struct libscols_line *row = table_add(table, NULL);
	char label[SPELLING_MAX], *events = NULL;

	for (size_t i = 0; i < result->specs.n; i++)
		append(&events, "\n", "%s", spec_label(&result->specs.spec[i], label));
	cell_give(row, VERDICT, format("%s", good ? "ok" : "conflict"));
	cell_give(row, EVENTS, events);
	cell_give(row, KERNEL, result->kernel);
	if (result->fits)
		add_placement(row, result);
	else
		add_conflict(row, result);
	return row;
}

static void print_placement(const struct judgement *result)
{
	char label[SPELLING_MAX], *presets = preset_names(&result->group);
	unsigned int member = 0;

	print_item(COLOUR_GOOD, "ok:", 0, "the group fits");
	for (size_t i = 0; i < result->specs.n; i++) {
		const struct spec *spec = &result->specs.spec[i];
		char *counter;

		if (spec->tsc) {
			printf("  %-32s no counter\n", spec_label(spec, label));
			continue;
		}
		counter = counter_names(BIT(result->verdict.counter[member]), "");
		printf("  %-32s %s", spec_label(spec, label), counter);
		if (result->verdict.code[member] != spec->code)
			printf(", as 0x%llx", result->verdict.code[member]);
		putchar('\n');
		member++;
		free(counter);
	}
	if (presets)
		print_item(NULL, "IBM groups:", 2, join_lines(presets, ' '));
	free(presets);
}

/* Prints the ways out, or with a @row, adds them to that. */
static void give_advice(struct libscols_line *row, const struct judgement *result)
{
	char *kinds = NULL, *texts = NULL, *strings = NULL;
	struct advice advice[MAX_ADVICE];
	size_t n = advise(&result->specs, &result->group, &result->verdict, advice);

	for (size_t i = 0; i < n; i++) {
		const char *events = advice[i].events;
		char *line = format("%s%s%s", i ? "or " : "", advice[i].text, events ? ":" : "");

		if (row) {
			append(&kinds, "\n", "%s", advice[i].kind);
			append(&texts, "\n", "%s", advice[i].text);
			append(&strings, "\n", "%s", events ?: "-");
		} else {
			print_item(NULL, "", 0, line);
			if (events)
				printf("  perf stat -e '%s' ...\n", events);
		}
		free(line);
		free(advice[i].text);
		free(advice[i].events);
	}
	if (row) {
		cell_give(row, WAYS, kinds);
		cell_give(row, ADVICE, texts);
		cell_give(row, PERF, strings);
	}
}

static char *notes_on(const struct specs *specs)
{
	char label[SPELLING_MAX], *notes = NULL;

	for (size_t i = 0; i < specs->n; i++) {
		char *note = spec_note(&specs->spec[i]);

		if (note)
			append(&notes, "\n", "%s: %s", spec_label(&specs->spec[i], label), note);
		free(note);
	}
	return notes;
}

static void report(struct libscols_table *table, const struct judgement *result, bool good)
{
	struct libscols_line *row = table ? add_row(table, result, good) : NULL;
	char *notes = notes_on(&result->specs);

	if (!table && result->fits)
		print_placement(result);
	else if (!table)
		print_item(COLOUR_BAD, "conflict:", 2, result->reason);
	if (!result->fits)
		give_advice(row, result);
	if (row)
		cell_give(row, NOTES, notes);
	else if (notes)
		print_item(NULL, "note:", sizeof("note:"), notes);
	if (!row)
		free(notes);
	if (!table && result->kernel) {
		print_item(NULL, "kernel:", 2, result->kernel);
		free(result->kernel);
	}
}

static enum match can_join(const struct xpmu_event *event, void *context)
{
	struct group group = *(struct group *)context;
	struct spec spec = spec_of(event, group.n ? group.spec[0]->flags : 0);
	struct xpmu_verdict verdict;

	for (unsigned int i = 0; i < group.n; i++) {
		if (group.spec[i]->code == event->code)
			return MATCH_NONE;
	}
	if (xpmu_event_flaw(selected_pmu(), event))
		return MATCH_NONE;
	group_add(&group, &spec);
	return group_fits(&group, &verdict) ? MATCH_CLOSE : MATCH_NONE;
}

static bool check_arguments(const struct arguments *arguments)
{
	struct libscols_table *table = NULL;
	struct judgement result;
	struct specs specs = {};
	bool all_good = true;

	read_specs(arguments, &specs);
	for (size_t i = 0; i < specs.n; i += result.specs.n) {
		bool good = judge(&specs, i, &result);

		if (list_fits && result.specs.n < specs.n)
			fail("--fits takes one group");
		if (list_fits && good) {
			list_events(can_join, &result.group);
			free(result.kernel);
			break;
		}
		if (options.json && !table)
			table = TABLE_NEW("groups", columns);
		report(table, &result, good);
		all_good &= good;
	}
	if (table)
		print_json(&table, 1);
	free(specs.spec);
	return all_good;
}

/* Leaves in @result the line's first group that fails, or else its last. */
static bool judge_line(const struct specs *specs, struct judgement *result)
{
	for (size_t i = 0; judge(specs, i, result);) {
		i += result->specs.n;
		if (i == specs->n)
			return true;
		free(result->kernel);
	}
	return false;
}

static void print_line(const struct judgement *result, bool good)
{
	fputs_unlocked(good ? "ok" : "conflict", stdout);
	if (!result->fits) {
		fputs_unlocked(": ", stdout);
		fputs_unlocked(result->reason, stdout);
	}
	if (result->kernel)
		printf("; kernel: %s", result->kernel);
	putchar_unlocked('\n');
	free(result->kernel);
}

static bool check_file(const char *path)
{
	struct libscols_table *table = options.json ? TABLE_NEW("groups", columns) : NULL;
	struct specs specs = {};
	struct lines lines;
	struct parser parser = { &specs, &lines };
	bool all_good = true;
	const char *line;

	selected_pmu();
	lines_open(&lines, path);
	while ((line = lines_next(&lines))) {
		struct judgement result;
		bool good;

		parse_line(&parser, line);
		parse_end(&parser);
		if (!specs.n || parser.in_perf_command)
			continue;

		good = judge_line(&specs, &result);
		if (!table)
			print_line(&result, good);
		else
			cell_give(add_row(table, &result, good), LINE, format("%zu", lines.number));
		all_good &= good;
		specs.n = 0;
		specs.n_sets = 0;
	}
	if (specs.n)
		parse_fail(&parser, "the last line ends in a backslash");
	if (table)
		print_json(&table, 1);
	lines_close(&lines);
	free(specs.spec);
	return all_good;
}

static int run(const struct arguments *arguments)
{
	bool good;

	if (arguments->file && (arguments->n_words || list_fits))
		fail("-f goes with neither events nor --fits");
	good = arguments->file ? check_file(arguments->file) : check_arguments(arguments);
	return good ? EXIT_SUCCESS : EXIT_CONFLICT;
}

static void option(int key, const char *value)
{
	if (key == OPTION_RELAXED)
		group_flags |= XPMU_RELAXED;
	ask_kernel |= key == OPTION_KERNEL;
	list_fits |= key == OPTION_FITS;
}

static const struct option long_options[] = {
	COMMON_OPTIONS,
	FILE_OPTION,
	{ "relaxed", no_argument, NULL, OPTION_RELAXED },
	{ "kernel", no_argument, NULL, OPTION_KERNEL },
	{ "fits", no_argument, NULL, OPTION_FITS },
	{},
};

const struct command check_command = {
	.name = "check",
	.summary = "say whether events fit in one group, and if not, why",
	.help = "Usage: pmuctl check [OPTION]... EVENT...\n"
		"       pmuctl check [OPTION]... -f FILE\n"
		"\n"
		"Judges a group, opened in the order given for one task. Shows each event's\n"
		"counter, or else the fewest events that clash, the cause and a way out.\n"
		"Exits with 1 if a group does not fit.\n"
		"\n"
		"  -f, --file FILE  judge a group per line ('-' reads standard input)\n"
		"      --fits       list the events that could still join\n"
		"      --kernel     also open the group through the module, and see it run\n"
		"      --relaxed    on POWER5+, allow groups other than IBM's\n"
		"\n"
		"Examples:\n"
		"  pmuctl check -P power8 PM_CYC PM_FLOP PM_1PLUS_PPC_CMPL\n"
		"  pmuctl check -P power5p --fits PM_FPU_FDIV PM_FPU_FMA\n",
	.short_options = "f:",
	.long_options = long_options,
	.option = option,
	.run = run,
};
