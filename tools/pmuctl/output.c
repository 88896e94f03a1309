// SPDX-License-Identifier: GPL-2.0

#include <limits.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "output.h"
#include "pmuctl.h"

/* A table is held in memory until it is printed. */
#define MAX_ROWS 100000

#define RECORD_INDENT 14
#define GLOSSARY_INDENT 32

/* INT_MAX if the output is no terminal */
static int output_width(void)
{
	static int width;
	struct winsize size;

	if (!width && ioctl(fileno(options.out), TIOCGWINSZ, &size))
		width = INT_MAX;
	else if (!width)
		width = size.ws_col ?: 80;
	return width;
}

static bool output_is_terminal(void)
{
	return output_width() != INT_MAX;
}

static bool output_has_colour(void)
{
	return output_is_terminal() && !*(getenv("NO_COLOR") ?: "") &&
	       strcmp(getenv("TERM") ?: "", "dumb") != 0;
}

struct libscols_table *table_new(const char *name, const struct column *columns, size_t n_columns)
{
	struct libscols_table *table = must(scols_new_table());

	scols_table_set_name(table, name);
	scols_table_set_stream(table, options.out);
	for (size_t i = 0; i < n_columns; i++) {
		const struct column *wanted = &columns[i];
		bool hidden = wanted->json_only && !options.json;
		struct libscols_column *column = must(
			scols_table_new_column(table, wanted->name, 0,
					       wanted->flags | (hidden ? SCOLS_FL_HIDDEN : 0)));

		scols_column_set_json_type(column, wanted->type);
		if (wanted->type != SCOLS_JSON_ARRAY_STRING &&
		    wanted->type != SCOLS_JSON_ARRAY_NUMBER)
			continue;
		scols_column_set_flags(column, scols_column_get_flags(column) | SCOLS_FL_WRAP);
		scols_column_set_wrapfunc(column, scols_wrapnl_chunksize, scols_wrapnl_nextchunk,
					  NULL);
		scols_column_set_safechars(column, "\n");
	}
	return table;
}

struct libscols_line *table_add(struct libscols_table *table, const char *const *cells)
{
	struct libscols_line *line = must(scols_table_new_line(table, NULL));

	if (scols_table_get_nlines(table) > MAX_ROWS)
		fail("the result is above the limit of %d rows", MAX_ROWS);
	for (size_t i = 0; cells && i < scols_table_get_ncols(table); i++) {
		if (cells[i])
			cell_give(line, i, must(strdup(cells[i])));
	}
	return line;
}

void cell_give(struct libscols_line *line, size_t column, char *text)
{
	scols_line_refer_data(line, column, text);
}

const char *cell_text(struct libscols_line *line, size_t column)
{
	return scols_cell_get_data(scols_line_get_cell(line, column));
}

/* libsmartcols writes an empty cell of an array column as [null]. */
static void put_without_null_items(const char *text)
{
	for (const char *open; (open = strstr(text, "[\n"));) {
		const char *item = open + 2 + strspn(open + 2, " ");

		fwrite(text, 1, open + 1 - text, options.out);
		text = strncmp(item, "null\n", 5) ? open + 1 : strchr(item, ']');
	}
	fputs(text, options.out);
}

void print_json(struct libscols_table **tables, size_t n)
{
	for (size_t i = 0; i < n; i++) {
		char *text = NULL, *end;

		scols_table_enable_json(tables[i], 1);
		scols_print_table_to_string(tables[i], &text);
		scols_unref_table(tables[i]);

		/* Each table is an object of one member: merge their braces. */
		end = strrchr(must(text), ']');
		end[1] = '\0';
		fputs(i ? "," : "{", options.out);
		put_without_null_items(text + 1);
		free(text);
	}
	fputs("\n}\n", options.out);
}

/* The length of the words that go on one line; the first goes whatever its size */
static int line_length(const char *text, int room)
{
	int length = (int)strcspn(text, "\n");
	const char *space;

	if (length <= room)
		return length;
	space = memrchr(text, ' ', room > 0 ? room + 1 : 0);
	return space ? (int)(space - text) : (int)strcspn(text, "\n ");
}

void print_item(const char *colour, const char *label, int indent, const char *text)
{
	bool coloured = colour && output_has_colour();
	int column = (int)strlen(label);

	fprintf(options.out, "%s%s%s", coloured ? colour : "", label, coloured ? "\033[m" : "");
	for (; *text; column = 0) {
		int start = column < indent ? indent : column + !!column;
		int length = line_length(text, output_width() - start);

		fprintf(options.out, "%*s%.*s", start - column, "", length, text);
		text += length + !!text[length];
		if (*text)
			fputc('\n', options.out);
	}
	fputc('\n', options.out);
}

static void print_lines(struct libscols_table *table,
			void (*print)(struct libscols_table *table, struct libscols_line *line,
				      bool first))
{
	struct libscols_iter *iter;
	struct libscols_line *line;

	if (options.json) {
		print_json(&table, 1);
		return;
	}
	iter = must(scols_new_iter(SCOLS_ITER_FORWARD));
	for (bool first = true; !scols_table_next_line(table, iter, &line); first = false)
		print(table, line, first);
	scols_free_iter(iter);
	scols_unref_table(table);
}

static void print_record(struct libscols_table *table, struct libscols_line *line, bool first)
{
	if (!first)
		fputc('\n', options.out);
	for (size_t i = 0; i < scols_table_get_ncols(table); i++) {
		struct libscols_column *column = scols_table_get_column(table, i);
		const char *text = cell_text(line, i);
		char *label;

		if (!text || scols_column_is_hidden(column))
			continue;
		label = format("%s:", scols_cell_get_data(scols_column_get_header(column)));
		print_item(COLOUR_NAME, label, RECORD_INDENT, text);
		free(label);
	}
}

/* A block of "column: cell" lines for each row */
void print_records(struct libscols_table *table)
{
	print_lines(table, print_record);
}

static void print_entry(struct libscols_table *table, struct libscols_line *line, bool first)
{
	print_item(COLOUR_NAME, cell_text(line, 0), GLOSSARY_INDENT,
		   cell_text(line, scols_table_get_ncols(table) - 1) ?: "");
}

/* The first column, explained by the last */
void print_glossary(struct libscols_table *table)
{
	print_lines(table, print_entry);
}

void print_aligned(struct libscols_table *table, bool heading)
{
	scols_table_enable_noheadings(table, !heading);
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	if (!scols_table_is_empty(table))
		scols_print_table(table);
	scols_unref_table(table);
}

/* Only a terminal gets the heading. */
void print_columns(struct libscols_table *table)
{
	if (options.json)
		print_json(&table, 1);
	else
		print_aligned(table, output_is_terminal());
}
