/* SPDX-License-Identifier: GPL-2.0 */
/* Results are tables, so that text and JSON come from the same cells. */
#ifndef PMUCTL_OUTPUT_H
#define PMUCTL_OUTPUT_H

#include <libsmartcols/libsmartcols.h>

#include "pmuctl.h"

struct column {
	const char *name;
	/* SCOLS_JSON_*. An array's cell has an item on each line. */
	int type;
	int flags; /* SCOLS_FL_* */
	bool json_only;
};

struct libscols_table *table_new(const char *name, const struct column *columns, size_t n_columns);
#define TABLE_NEW(name, columns) table_new(name, columns, ARRAY_SIZE(columns))

/* Copies a cell for each column. NULL leaves one empty. */
struct libscols_line *table_add(struct libscols_table *table, const char *const *cells);
/* Takes the allocated text over. */
void cell_give(struct libscols_line *line, size_t column, char *text);
#define cell_printf(line, column, ...) cell_give(line, column, format(__VA_ARGS__))
const char *cell_text(struct libscols_line *line, size_t column);

/* Each prints the table as text, or as JSON under --json, and frees it. */
void print_columns(struct libscols_table *table);
void print_records(struct libscols_table *table);
void print_glossary(struct libscols_table *table);

/* As text, aligned and never cut. Frees it. */
void print_aligned(struct libscols_table *table, bool heading);

/* One object with a member for each table. Frees them. */
void print_json(struct libscols_table **tables, size_t n);

/* @text under a label, with a hanging indent; a terminal gets it wrapped. */
void print_item(const char *colour, const char *label, int indent, const char *text);

#define COLOUR_GOOD "\033[32m"
#define COLOUR_BAD "\033[31m"
#define COLOUR_NAME "\033[1m"

#endif
