// SPDX-License-Identifier: GPL-2.0

#include <math.h>

#include "report/compare.h"
#include "report/records.h"
#include "report/text.h"

static const char *const verdicts[] = {
	[BEYOND_NOISE] = "changed", [WITHIN_NOISE] = "within noise", [NOISE_UNKNOWN] = "unknown",
	[NO_NUMBER] = "no value",   [ONLY_OLD] = "only old",	     [ONLY_NEW] = "only new",
};

static double number_of(const struct xpmu_value *value)
{
	return value && has_number(value) ? value->value : NAN;
}

/* The field of that name, as a report would have it */
static struct xpmu_cell borrow(const struct xpmu_cell *cells, const char *name)
{
	while (strcmp(cells->name, name))
		cells++;
	return *cells;
}

static void put_change(const struct comparison *comparison, const struct change *change)
{
	struct xpmu_cell row[XPMU_MAX_CELLS], cells[XPMU_MAX_CELLS], *cell = cells;

	xpmu_value_cells(&(struct xpmu_section){}, &change->marked, 0, row);
	*cell++ = borrow(row, "kind");
	*cell++ = borrow(row, "name");
	xpmu_cell_number(cell++, "old", number_of(change->old), XPMU_SIGNIFICANT);
	xpmu_cell_number(cell++, "new", number_of(change->new), XPMU_SIGNIFICANT);
	xpmu_cell_number(cell++, "change", 100 * change->change, 1);
	xpmu_cell_number(cell++, "noise", 100 * change->noise, 1);
	*cell++ = (struct xpmu_cell){ "verdict", verdicts[change->verdict] };
	*cell++ = borrow(row, "state");
	*cell++ = borrow(row, "flags");
	*cell++ = borrow(row, "cause");
	*cell++ = borrow(row, "unit");
	*cell++ = borrow(row, "node");
	*cell++ = (struct xpmu_cell){ "region", change->region };
	*cell++ = (struct xpmu_cell){ "old_pmu", comparison->old.pmu };
	*cell++ = (struct xpmu_cell){ "new_pmu", comparison->new.pmu };
	records_put(cells, cell - cells);
}

static bool is_small(const struct xpmu_value *value)
{
	return !value || !has_number(value) || fabs(value->of_total) < SMALL_SHARE;
}

/* As in a report, only the rows that matter: on either side */
static bool is_shown(const struct change *change)
{
	const struct xpmu_value *row = &change->marked;

	if (print_options.all_rows)
		return true;
	if (row->kind == XPMU_VALUE_CPI)
		return !row->supporting &&
		       (!row->parent || !is_small(change->old) || !is_small(change->new));
	return !row->supporting;
}

static char *change_text(const struct change *change)
{
	char text[NUMBER_MAX];

	if (isnan(change->change))
		return NULL;
	if (isinf(change->change))
		return format("from 0");
	return format("%s%s", change->change >= 0.0005 ? "+" : "",
		      percent_text(change->change, text));
}

static char *side_text(const struct xpmu_value *value, bool brief)
{
	char text[NUMBER_MAX];

	return value ? format("%s", number_text(value, value->value, brief, text)) : NULL;
}

static void add_line(struct libscols_table *table, const struct change *change, bool brief)
{
	struct libscols_line *line = table_line(table, NULL);
	char text[NUMBER_MAX];

	cell_give(line, 0, change_text(change));
	if (isfinite(change->noise))
		cell_printf(line, 1, "%s", percent_text(change->noise, text));
	cell_printf(line, 2, "%s", verdicts[change->verdict]);
	cell_give(line, 3, side_text(change->old, brief));
	cell_give(line, 4, side_text(change->new, brief));
	marks_text(&change->marked, text);
	cell_printf(line, 5, "%s%s%s%s%s", safe(change->region ?: ""), change->region ? ": " : "",
		    value_name(&change->marked), *text ? "  " : "", text);
}

static struct libscols_table *make_table(const struct comparison *comparison, bool brief)
{
	struct libscols_table *table = text_table(COLUMN_GAP);
	bool has_noise = false;

	for (size_t i = 0; i < comparison->n_changes; i++)
		has_noise |= !isnan(comparison->changes[i].noise);
	table_column(table, "CHANGE", SCOLS_FL_RIGHT);
	table_column(table, "NOISE", has_noise ? SCOLS_FL_RIGHT : SCOLS_FL_HIDDEN);
	table_column(table, "VERDICT", 0);
	table_column(table, "OLD", SCOLS_FL_RIGHT);
	table_column(table, "NEW", SCOLS_FL_RIGHT);
	table_column(table, "NAME", 0);
	for (size_t i = 0; i < comparison->n_changes; i++) {
		if (is_shown(&comparison->changes[i]))
			add_line(table, &comparison->changes[i], brief);
	}
	return table;
}

static void print_side(const char *label, const struct summary *summary)
{
	const struct xpmu_section *first = summary->report->sections;
	char *text = format("%s", safe(summary->path));

	if (summary->pmu)
		append(&text, ", ", "on %s", safe(summary->pmu));
	if (!first->region)
		append(&text, ", ", "%.3f s", first->time);
	if (summary->n_periods > summary->n_runs)
		append(&text, ", ", "%zu intervals added up", summary->n_periods);
	if (most_runs(first) > 1)
		append(&text, ", ", "the mean of %u %s", most_runs(first), runs_or_files(first));
	print_item(NULL, label, 5, text);
	free(text);
}

static void print_text(const struct comparison *comparison)
{
	struct libscols_table *table = make_table(comparison, false);
	size_t n_hidden = comparison->n_changes - scols_table_get_nlines(table);

	if (output_is_terminal() && table_width(table) > text_width()) {
		scols_unref_table(table);
		table = make_table(comparison, true);
	}
	table_print(table, true);
	if (n_hidden)
		fprintf(options.out, "(--all-rows shows %zu more)\n", n_hidden);
	print_footnotes();
	fputc('\n', options.out);
	print_side("OLD", &comparison->old);
	print_side("NEW", &comparison->new);
}

static int run(const struct arguments *arguments)
{
	struct comparison comparison;

	if (arguments->n_words != 2)
		fail("name two saved reports: the old one, then the new one");
	print_check_options();
	compare_files(&comparison, arguments->words[0], arguments->words[1]);
	if (prints_records()) {
		records_begin("changes");
		for (size_t i = 0; i < comparison.n_changes; i++)
			put_change(&comparison, &comparison.changes[i]);
	} else {
		print_text(&comparison);
	}
	records_end(comparison.notes);
	comparison_free(&comparison);
	return EXIT_SUCCESS;
}

const struct command diff_command = {
	.name = "diff",
	.summary = "compare two saved reports",
	.help = "Usage: pmuctl diff [OPTION]... OLD NEW\n"
		"\n"
		"Gives the change in each count, metric, cause or region, the largest first,\n"
		"and whether it is beyond the noise of the runs.\n"
		"\n" FORMAT_HELP "\n"
		"Examples:\n"
		"  pmuctl stat -r 5 -x, -o old.csv -- ./solver\n"
		"  pmuctl stat -r 5 -x, -o new.csv -- ./solver\n"
		"  pmuctl diff old.csv new.csv\n",
	.short_options = PRINT_LETTERS,
	.long_options = (const struct option[]){ COMMON_OPTIONS, FORMAT_OPTIONS, {} },
	.option = print_option,
	.run = run,
};
