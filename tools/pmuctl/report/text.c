// SPDX-License-Identifier: GPL-2.0
/* One period of pmuctl stat, for people. */

#include <math.h>

#include "text.h"

/* What the deepest tree leaves of 80 columns */
#define BAR_WIDTH 10

static size_t n_printed;

static char *bar(const struct tree *tree, const struct branch *branch)
{
	static const char full[BAR_WIDTH + 1] = "##########";
	const struct xpmu_value *value = branch->value;
	int width = (int)lround(fmin(fmax(value->of_total, 0), 1) * BAR_WIDTH);
	char marks[NUMBER_MAX], *text = NULL;

	if (has_number(value) && width && branch->parent)
		append(&text, " ", "%.*s", width, full);
	if (*marks_text(value, marks))
		append(&text, " ", "%s", marks);
	if (branch == tree->causes[0])
		append(&text, " ", "<- largest");
	return text;
}

static void print_tree(const struct xpmu_section *section, struct tree *tree)
{
	struct libscols_table *table = text_table(" ");
	char *title = format("CAUSE%s", safe(tree->modes));
	bool has_spread = most_runs(section) > 1;
	char text[NUMBER_MAX];

	table_column(table, title, SCOLS_FL_TREE);
	table_column(table, "COUNTED", SCOLS_FL_RIGHT);
	table_column(table, "CPI", SCOLS_FL_RIGHT);
	table_column(table, "SPREAD", has_spread ? SCOLS_FL_RIGHT : SCOLS_FL_HIDDEN);
	table_column(table, "SHARE", SCOLS_FL_RIGHT);
	table_column(table, "", 0);
	tree_add_lines(tree, table);
	for (size_t i = 0; i < tree->n; i++) {
		const struct branch *branch = &tree->branches[i];
		const struct xpmu_value *value = branch->value;

		if (!branch->shown)
			continue;
		cell_printf(branch->line, 1, "%s", percent_text(value->share, text));
		cell_printf(branch->line, 2, "%s", number_text(value, value->value, false, text));
		cell_printf(branch->line, 3, "%s", spread_text(value, text));
		cell_printf(branch->line, 4, "%s", percent_text(value->of_total, text));
		cell_give(branch->line, 5, bar(tree, branch));
	}
	table_print(table, true);
	free(title);
}

/* An interval that is more than lines of a list starts with its time. */
static void start_block(const struct xpmu_section *section)
{
	if (!print_options.by_interval)
		return;
	fprintf(options.out, "%s%s%s%.3f s\n", n_printed ? "\n" : "",
		section->clock > 0 ? clock_text(section->clock) : "",
		section->clock > 0 ? ", after " : "After ", section->time);
}

void print_values(const struct xpmu_section *whole, const struct xpmu_section *parts,
		  size_t n_parts)
{
	bool heading = !print_options.by_interval || !n_printed;
	struct tree tree;

	tree_init(&tree, whole);
	/* Whole trees would scroll past unread. */
	if (tree.n && print_options.by_interval && output_is_terminal() &&
	    !print_options.all_rows && !print_options.depth)
		tree_shorten(&tree);
	if (n_parts || is_of_files(whole)) {
		start_block(whole);
		print_parts(whole, &tree, parts, n_parts);
	} else if (!tree.n) {
		print_list(whole, heading);
	} else if (tree.is_brief) {
		print_causes(whole, &tree, !print_list(whole, heading) && heading);
	} else {
		start_block(whole);
		if (print_list(whole, true))
			fputc('\n', options.out);
		print_tree(whole, &tree);
	}
	if (tree.n)
		print_tree_advice(&tree);
	tree_free(&tree);
}

static void print_footer(const struct report *report, const struct xpmu_section *whole)
{
	unsigned int runs = most_runs(whole);

	fprintf(options.out, "\n%.3f s", whole->time);
	if (report->time_stddev > 0)
		fprintf(options.out, " +-%.1f%%", 100 * report->time_stddev / whole->time);
	if (report->n_groups)
		fprintf(options.out, ", %zu group%s", report->n_groups,
			report->n_groups == 1 ? "" : "s");
	if (print_options.names_pmu && whole->pmu)
		fprintf(options.out, ", on %s", safe(whole->pmu));
	if (runs > 1 && is_of_files(whole))
		fprintf(options.out, "; the mean of %u files", runs);
	else if (runs > 1)
		fprintf(options.out, "; the mean of %u runs, +- their standard deviation", runs);
	fputc('\n', options.out);
}

/* A saved report may have lost its whole, or its order. */
static void print_loose_parts(const struct report *report)
{
	struct xpmu_section *parts = must(calloc(report->n_sections, sizeof(*parts)));
	struct merger *merger = merger_for(MERGE_PARTS);
	size_t n_parts = 0;

	merger_add(merger, report);
	for (size_t i = 0; i < report->n_sections; i++) {
		if (!is_whole(&report->sections[i]))
			parts[n_parts++] = report->sections[i];
	}
	print_values(merger_result(merger)->sections, parts, n_parts);
	merger_free(merger);
	free(parts);
}

void print_period(const struct report *report)
{
	const struct xpmu_section *first = report->sections;

	if (n_printed && !print_options.by_interval)
		fputc('\n', options.out);
	if (is_whole(first))
		print_values(first, first + 1, report->n_sections - 1);
	else
		print_loose_parts(report);
	print_footnotes();
	if (!print_options.by_interval)
		print_footer(report, first);
	n_printed++;
}
