// SPDX-License-Identifier: GPL-2.0
/* The report for people: a table of events, and the CPI tree. */

#include <math.h>

#include "../output.h"
#include "report.h"

/* What the deepest tree leaves of 80 columns */
#define BAR_WIDTH 20

/* Wide enough for most, so that the tables of -I line up */
#define TIME_WIDTH 9
#define COUNT_WIDTH 19

static const char not_counted[] = "not counted";

static char *with_commas(long double number)
{
	char *digits = format("%.0Lf", number);
	size_t left = strlen(digits);
	char *text = must(calloc(2, left + 1)), *at = text;

	for (const char *digit = digits; left--; digit++) {
		*at++ = *digit;
		if (left && left % 3 == 0)
			*at++ = ',';
	}
	free(digits);
	return text;
}

static char *percentage(double fraction)
{
	return isnan(fraction) ? NULL : format("%.1f%%", 100 * fraction);
}

/* Returns whether there were any. */
static bool print_events(const struct report *report, const struct rows *rows, double seconds,
			 bool heading)
{
	const struct column columns[] = {
		{ "TIME", 0, SCOLS_FL_RIGHT, !report->by_interval },
		{ "COUNT", 0, SCOLS_FL_RIGHT },
		{ "COUNTED", 0, SCOLS_FL_RIGHT },
		{ "EVENT" },
	};
	struct libscols_table *table = TABLE_NEW("events", columns);
	bool any = false;

	for (size_t i = 0; i < rows->n; i++) {
		const struct row *row = &rows->row[i];
		struct libscols_line *line;
		char *count;

		if (row->kind == ROW_CPI || row->data_only)
			continue;
		any = true;
		count = isnan(row->value) ? NULL : with_commas(row->value);
		line = table_add(table, NULL);
		cell_printf(line, 0, "%*.3f", TIME_WIDTH, seconds);
		cell_printf(line, 1, "%*s", COUNT_WIDTH, count ?: not_counted);
		cell_printf(line, 2, "%6.1f%%", 100 * row->share);
		cell_give(line, 3,
			  row->kind == ROW_MEMBW ? format("bytes/s of DRAM, node %d", row->node) :
						   format("%s", row->name));
		free(count);
	}
	print_aligned(table, heading);
	return any;
}

static char *bar(const struct row *row)
{
	double of_total = fmin(fmax(row->of_total, 0), 1);
	long width = lround(of_total * BAR_WIDTH);

	if (isnan(row->value))
		return format("%s", not_counted);
	if (row_is_noise(row))
		return format("noise");
	return memset(must(calloc(1, width + 1)), '#', width);
}

static void print_tree(const struct rows *rows, const char *title)
{
	const struct column columns[] = {
		{ title, 0, SCOLS_FL_TREE },
		{ "COUNTED", 0, SCOLS_FL_RIGHT },
		{ "CPI", 0, SCOLS_FL_RIGHT },
		{ "SHARE", 0, SCOLS_FL_RIGHT },
		{ "" },
	};
	struct libscols_table *table = TABLE_NEW("cpi", columns);
	struct libscols_line **lines = must(calloc(rows->n, sizeof(*lines)));

	for (size_t i = 0; i < rows->n; i++) {
		const struct row *row = &rows->row[i];

		if (row->kind != ROW_CPI || row->data_only)
			continue;
		lines[i] = table_add(table, NULL);
		if (row->parent)
			scols_line_add_child(lines[row->parent - rows->row], lines[i]);
		cell_printf(lines[i], 0, "%s", row->label);
		cell_give(lines[i], 1, percentage(row->share));
		cell_give(lines[i], 2, isnan(row->value) ? NULL : format("%.3Lf", row->value));
		cell_give(lines[i], 3, percentage(row->of_total));
		cell_give(lines[i], 4, bar(row));
	}
	print_aligned(table, true);
	free(lines);
}

static char *tree_title(const struct report *report, const struct request *request, double seconds)
{
	char buffer[SPELLING_MAX], *title;
	const struct spec *first = &request->specs.spec[request->cpi.first];

	/* The modes, such as ":u", as the events spell them */
	title = format("CAUSE%s", strchrnul(spec_label(first, buffer), ':'));
	if (report->by_interval)
		append(&title, ", ", "until %.3f s", seconds);
	return title;
}

void print_text(const struct report *report, const struct request *request, const struct rows *rows,
		double seconds)
{
	bool has_tree = request->cpi.n;
	char *title;

	if (has_tree && report->n_printed)
		fputc('\n', options.out);
	if (print_events(report, rows, seconds, has_tree || !report->n_printed) && has_tree)
		fputc('\n', options.out);
	if (has_tree) {
		title = tree_title(report, request, seconds);
		print_tree(rows, title);
		free(title);
	}
	if (!report->by_interval)
		fprintf(options.out, "\n%.3f s, %zu group%s\n", seconds, request->counters.n_groups,
			request->counters.n_groups == 1 ? "" : "s");
}
