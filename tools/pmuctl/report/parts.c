// SPDX-License-Identifier: GPL-2.0
/* A column for each thread or CPU where they fit, and otherwise their range. */

#include "index.h"
#include "text.h"

#define NARROWEST_COLUMN 5

/* What a table gives up, in this order, to fit */
enum squeeze {
	AT_EASE,
	NO_UNITS,
	FEW_DIGITS,
	NO_GAPS,
	NO_SHARES
};

struct view {
	const struct xpmu_section *whole, *parts;
	size_t n_parts;
	struct tree *tree;

	/* Beside the whole: the parts, or one section that has their range */
	const struct xpmu_section *beside;
	size_t n_beside;
	/* For each of the whole's rows, its like in each of those, or NULL */
	const struct xpmu_value **likes;

	enum squeeze squeeze;
	bool is_range, brief;
	bool has_spread, has_shares, has_units;
};

static const char *part_name(const struct xpmu_section *part)
{
	static const char *const numbered[] = { "cpu", "core", "socket", "node", "thread" };
	const char *scope = part->part ? part->scope ?: "" : "thread";
	const char *name = safe(part->part ?: part->thread ?: "");
	char text[NUMBER_MAX];

	for (size_t i = 0; i < ARRAY_SIZE(numbered); i++) {
		if (!strcmp(scope, numbered[i]) && !name[strspn(name, "0123456789")]) {
			snprintf(text, sizeof(text), "%s %s", scope, name);
			return intern(text);
		}
	}
	return name;
}

static void set_beside(struct view *view, const struct xpmu_section *beside, size_t n)
{
	size_t n_rows = view->whole->n_values;
	struct index rows = {};

	view->beside = beside;
	view->n_beside = n;
	free(view->likes);
	view->likes = must(calloc(n_rows * n + 1, sizeof(*view->likes)));
	for (size_t row = 0; row < n_rows; row++)
		index_row(&rows, 0, &view->whole->values[row]);
	for (size_t i = 0; i < n; i++) {
		index_next_pass(&rows);
		for (size_t j = 0; j < beside[i].n_values; j++) {
			size_t row = index_row(&rows, 0, &beside[i].values[j]);

			if (row < n_rows)
				view->likes[row * n + i] = &beside[i].values[j];
		}
	}
	index_clear(&rows);
}

static void add_columns(const struct view *view, struct libscols_table *table)
{
	table_column(table, view->tree->n ? "NAME, OR CAUSE IN CPI" : "NAME", SCOLS_FL_TREE);
	if (view->has_shares && view->squeeze < NO_SHARES)
		table_column(table, "COUNTED", SCOLS_FL_RIGHT);
	if (view->n_parts)
		table_column(table, "ALL", SCOLS_FL_RIGHT);
	if (view->has_spread)
		table_column(table, "SPREAD", SCOLS_FL_RIGHT);
	for (size_t i = 0; !view->is_range && i < view->n_beside; i++)
		table_column(table, part_name(&view->beside[i]), SCOLS_FL_RIGHT);
	if (view->is_range) {
		table_column(table, "LEAST", SCOLS_FL_RIGHT);
		table_column(table, "MEAN", SCOLS_FL_RIGHT);
		table_column(table, "MOST", SCOLS_FL_RIGHT);
		table_column(table, "STANDS OUT", 0);
	}
	if (view->squeeze == AT_EASE)
		table_column(table, "UNIT", 0);
}

static void fill_range(const struct view *view, struct libscols_line *line, size_t column,
		       const struct xpmu_value *value)
{
	bool has_range = value->runs > 1;
	char text[NUMBER_MAX];

	/* The column of the whole says why there is no number. */
	if (has_number(value) || !view->n_parts)
		cell_printf(line, column + 1, "%s",
			    marked_text(value, value->value, view->brief, text));
	if (!has_number(value))
		return;
	cell_printf(line, column, "%s",
		    number_text(value, has_range ? value->least : value->value, view->brief, text));
	cell_printf(line, column + 2, "%s",
		    number_text(value, has_range ? value->most : value->value, view->brief, text));
	if (value->outlier)
		cell_printf(line, column + 3, "%s", safe(value->outlier));
}

static void fill_line(const struct view *view, struct libscols_line *line,
		      const struct xpmu_value *value)
{
	const struct xpmu_value **likes =
		&view->likes[(value - view->whole->values) * view->n_beside];
	char text[NUMBER_MAX];
	size_t column = 1;

	if (view->has_shares && view->squeeze < NO_SHARES)
		cell_printf(line, column++, "%s", percent_text(value->share, text));
	if (view->n_parts)
		cell_printf(line, column++, "%s",
			    marked_text(value, value->value, view->brief, text));
	if (view->has_spread)
		cell_printf(line, column++, "%s", spread_text(value, text));
	for (size_t i = 0; i < view->n_beside; i++, column += view->is_range ? 4 : 1) {
		if (likes[i] && view->is_range)
			fill_range(view, line, column, likes[i]);
		else if (likes[i])
			cell_printf(line, column, "%s",
				    marked_text(likes[i], likes[i]->value, view->brief, text));
	}
	if (view->squeeze == AT_EASE)
		cell_printf(line, column, "%s", long_unit(value) ?: "");
}

static void add_causes(const struct view *view, struct libscols_table *table)
{
	const struct tree *tree = view->tree;

	for (size_t i = 0; i < ARRAY_SIZE(tree->causes) && tree->causes[i]; i++) {
		struct libscols_line *line = table_line(table, NULL);

		cell_give(line, 0, cause_label(tree->causes[i]));
		fill_line(view, line, tree->causes[i]->value);
	}
}

static struct libscols_table *make_table(const struct view *view)
{
	struct libscols_table *table = text_table(view->squeeze >= NO_GAPS ? " " : COLUMN_GAP);
	struct tree *tree = view->tree;

	add_columns(view, table);
	for (size_t i = 0; i < view->whole->n_values; i++) {
		const struct xpmu_value *value = &view->whole->values[i];
		struct libscols_line *line;

		if (!is_listed(value))
			continue;
		line = table_line(table, NULL);
		cell_printf(line, 0, "%s", value_name(value));
		fill_line(view, line, value);
	}
	tree_add_lines(tree, table);
	for (size_t i = 0; i < tree->n; i++) {
		const struct branch *branch = &tree->branches[i];

		if (branch->shown)
			fill_line(view, branch->line, branch->value);
		if (branch == tree->causes[0] && !tree->is_brief)
			cell_printf(branch->line, 0, "%s <- largest", branch_label(branch));
	}
	if (tree->is_brief)
		add_causes(view, table);
	return table;
}

/* Returns whether it has printed. A range is printed even if it does not fit. */
static bool print_if_fits(struct view *view)
{
	enum squeeze last = view->is_range ? NO_SHARES : FEW_DIGITS;

	for (view->squeeze = view->has_units ? AT_EASE : NO_UNITS; view->squeeze <= last;
	     view->squeeze++) {
		struct libscols_table *table;

		view->brief = view->squeeze >= FEW_DIGITS;
		table = make_table(view);
		if (view->squeeze == NO_SHARES || table_width(table) <= text_width()) {
			table_print(table, true);
			return true;
		}
		scols_unref_table(table);
	}
	return false;
}

static void print_range(struct view *view)
{
	struct merger *merger = merger_for(MERGE_PEERS);

	for (size_t i = 0; i < view->n_parts; i++)
		merger_add_section(merger, &view->parts[i], part_name(&view->parts[i]));
	view->is_range = true;
	set_beside(view, view->n_parts ? merger_result(merger)->sections : view->whole, 1);
	print_if_fits(view);
	merger_free(merger);
}

void print_parts(const struct xpmu_section *whole, struct tree *tree,
		 const struct xpmu_section *parts, size_t n_parts)
{
	struct view view = { whole, parts, n_parts, tree };
	bool may_fit = n_parts && n_parts * NARROWEST_COLUMN < text_width();

	view.has_spread = n_parts && most_runs(whole) > 1;
	for (size_t i = 0; i < whole->n_values; i++) {
		const struct xpmu_value *value = &whole->values[i];

		view.has_units |= is_listed(value) && long_unit(value);
		view.has_shares |= (is_listed(value) || !value->supporting) &&
				   value->share < 0.9995;
	}
	if (may_fit)
		set_beside(&view, parts, n_parts);
	if (!may_fit || !print_if_fits(&view))
		print_range(&view);
	free(view.likes);
}
