// SPDX-License-Identifier: GPL-2.0
/* Regions as a tree, with the values that fit beside it; then, for each, what did not. */

#include <math.h>

#include "buffer.h"
#include "index.h"
#include "text.h"

#define MAX_VALUE_COLUMNS 24

struct region {
	const struct xpmu_section *whole;
	struct xpmu_section *threads;
	size_t n_threads;
	struct region *parent;
	const char *name; /* the end of its path */
	struct libscols_line *line;
	bool has_more; /* than the tree shows */
};

struct view {
	struct region *regions;
	size_t n_regions;
	bool has_threads, has_shares, brief;
	size_t first_value; /* the number of its column */

	/* The values that may get a column are numbered first. */
	struct index rows;
	const struct xpmu_value *columns[MAX_VALUE_COLUMNS];
	size_t widths[MAX_VALUE_COLUMNS][2]; /* with all digits, and brief */
	size_t n_columns;
};

/* The last '/' that no '\' goes before, or NULL */
static const char *last_slash(const char *path)
{
	const char *slash = NULL;

	for (const char *at = path; *at; at++) {
		if (*at == '/')
			slash = at;
		else if (*at == '\\' && at[1])
			at++;
	}
	return slash;
}

static void find_regions(struct view *view, const struct report *report,
			 const struct report *wholes)
{
	struct index paths = {};

	view->n_regions = wholes->n_sections;
	view->regions = must(calloc(view->n_regions, sizeof(*view->regions)));
	for (size_t i = 0; i < view->n_regions; i++) {
		view->regions[i].whole = &wholes->sections[i];
		index_text(&paths, wholes->sections[i].region);
	}
	for (size_t i = 0; i < report->n_sections; i++) {
		const struct xpmu_section *section = &report->sections[i];
		struct region *region = &view->regions[index_text(&paths, section->region)];

		if (!is_whole(section))
			*PUSH(region->threads, region->n_threads) = *section;
		view->has_threads |= region->n_threads > 1;
	}
	for (struct region *region = view->regions; region < view->regions + view->n_regions;
	     region++) {
		const char *path = region->whole->region ?: "", *slash = last_slash(path);
		char *above = must(strndup(path, slash ? slash - path : 0));
		size_t parent = slash ? index_text(&paths, intern(above)) : SIZE_MAX;

		region->parent = parent < view->n_regions ? &view->regions[parent] : NULL;
		region->name = region->parent ? slash + 1 : path;
		free(above);
	}
	index_clear(&paths);
}

/* A tree of causes shows only its root here. */
static bool may_have_column(const struct xpmu_value *value)
{
	return is_listed(value) ||
	       (value->kind == XPMU_VALUE_CPI && !value->parent && !value->supporting);
}

static void measure_values(struct view *view, const struct xpmu_section *whole)
{
	char text[NUMBER_MAX];

	index_next_pass(&view->rows);
	for (size_t row = 0; row < whole->n_values; row++) {
		const struct xpmu_value *value = &whole->values[row];
		size_t i = may_have_column(value) ? index_row(&view->rows, 0, value) : SIZE_MAX;

		if (i >= MAX_VALUE_COLUMNS)
			continue;
		if (i == view->n_columns) {
			view->columns[view->n_columns++] = value;
			view->widths[i][0] = view->widths[i][1] = strlen(value_name(value));
		}
		for (int brief = 0; brief < 2; brief++) {
			size_t width = strlen(marked_text(value, value->value, brief, text));

			if (width > view->widths[i][brief])
				view->widths[i][brief] = width;
		}
		view->has_shares |= value->share < 0.9995;
	}
}

static size_t columns_that_fit(const struct view *view, size_t width)
{
	size_t n = 0;

	for (; n < view->n_columns; n++) {
		width += strlen(COLUMN_GAP) + view->widths[n][view->brief];
		if (width > text_width())
			break;
	}
	return n;
}

static char *unescaped(const char *name)
{
	char *text = must(strdup(name)), *to = text, *shown;

	for (const char *at = name; *at; at++)
		*to++ = *at == '\\' && at[1] ? *++at : *at;
	*to = '\0';
	shown = format("%s", safe(text));
	free(text);
	return shown;
}

static double least_share(const struct xpmu_section *whole)
{
	double share = NAN;

	for (size_t i = 0; i < whole->n_values; i++) {
		if (may_have_column(&whole->values[i]))
			share = fmin(share, whole->values[i].share);
	}
	return share;
}

static struct libscols_line *add_line(const struct view *view, struct libscols_table *table,
				      struct region *region)
{
	char text[NUMBER_MAX];
	size_t column = 0;

	if (!region || region->line)
		return region ? region->line : NULL;
	region->line = table_line(table, add_line(view, table, region->parent));
	cell_give(region->line, column++, unescaped(region->name));
	cell_printf(region->line, column++, "%s",
		    fixed_text((double)region->whole->calls, 0, text));
	if (view->has_threads)
		cell_printf(region->line, column++, "%zu", region->n_threads);
	cell_printf(region->line, column++, "%s",
		    fixed_text(region->whole->time, region->whole->time < 0.01 ? 6 : 3, text));
	if (view->has_shares)
		cell_printf(region->line, column, "%s",
			    percent_text(least_share(region->whole), text));
	return region->line;
}

static void add_values(struct view *view, struct region *region)
{
	const struct xpmu_section *whole = region->whole;
	char text[NUMBER_MAX];

	region->has_more = whole->n_values && (region->n_threads > 1 || most_runs(whole) > 1);
	index_next_pass(&view->rows);
	for (size_t row = 0; row < whole->n_values; row++) {
		const struct xpmu_value *value = &whole->values[row];
		size_t i = may_have_column(value) ? index_row(&view->rows, 0, value) : SIZE_MAX;

		if (i < view->n_columns)
			cell_printf(region->line, view->first_value + i, "%s",
				    marked_text(value, value->value, view->brief, text));
		else
			region->has_more |= !value->supporting || print_options.all_rows;
	}
}

static void print_overview(struct view *view)
{
	struct libscols_table *table = text_table(COLUMN_GAP);
	size_t width;

	for (size_t i = 0; i < view->n_regions; i++)
		measure_values(view, view->regions[i].whole);
	table_column(table, "REGION", SCOLS_FL_TREE);
	table_column(table, "CALLS", SCOLS_FL_RIGHT);
	if (view->has_threads)
		table_column(table, "THREADS", SCOLS_FL_RIGHT);
	table_column(table, "SECONDS", SCOLS_FL_RIGHT);
	if (view->has_shares)
		table_column(table, "COUNTED", SCOLS_FL_RIGHT);
	view->first_value = scols_table_get_ncols(table);
	for (size_t i = 0; i < view->n_regions; i++)
		add_line(view, table, &view->regions[i]);

	width = table_width(table);
	view->brief = columns_that_fit(view, width) < view->n_columns;
	view->n_columns = columns_that_fit(view, width);
	for (size_t i = 0; i < view->n_columns; i++)
		table_column(table, value_name(view->columns[i]), SCOLS_FL_RIGHT);
	for (size_t i = 0; i < view->n_regions; i++)
		add_values(view, &view->regions[i]);
	table_print(table, true);
}

static void print_details(const struct region *region)
{
	const struct xpmu_section *whole = region->whole;

	fprintf(options.out, "\n== %s", safe(whole->region ?: ""));
	if (region->n_threads > 1)
		fprintf(options.out, ", in %zu threads", region->n_threads);
	else if (is_of_files(whole) && most_runs(whole))
		fprintf(options.out, ", in %u of the %s", most_runs(whole), runs_or_files(whole));
	fputc('\n', options.out);
	print_values(whole, region->threads, region->n_threads > 1 ? region->n_threads : 0);
}

void print_regions(const struct report *report)
{
	struct merger *merger = merger_for(MERGE_PARTS);
	char *const *record_words = print_options.record_words;
	struct view view = {};

	merger_add(merger, report);
	find_regions(&view, report, merger_result(merger));
	print_overview(&view);
	/* Sampling knows nothing of regions. */
	print_options.record_words = NULL;
	for (size_t i = 0; i < view.n_regions; i++) {
		if (view.regions[i].has_more)
			print_details(&view.regions[i]);
		free(view.regions[i].threads);
	}
	print_options.record_words = record_words;
	print_footnotes();
	index_clear(&view.rows);
	free(view.regions);
	merger_free(merger);
}
