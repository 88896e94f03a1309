// SPDX-License-Identifier: GPL-2.0
/* CSV and JSON, which have the same fields. pmuctl(1) gives their meaning. */

#include <math.h>

#include "../output.h"
#include "report.h"

enum field {
	TIME,
	KIND,
	NAME,
	STATE,
	VALUE,
	RAW,
	ENABLED,
	RUNNING,
	COUNTED,
	GROUP,
	NODE,
	PARENT,
	LABEL,
	PERCENT,
};

static const struct column fields[] = {
	[TIME] = { "time", SCOLS_JSON_NUMBER },
	[KIND] = { "kind" },
	[NAME] = { "name" },
	[STATE] = { "state" },
	[VALUE] = { "value", SCOLS_JSON_NUMBER },
	[RAW] = { "raw", SCOLS_JSON_NUMBER },
	[ENABLED] = { "enabled", SCOLS_JSON_NUMBER },
	[RUNNING] = { "running", SCOLS_JSON_NUMBER },
	[COUNTED] = { "counted", SCOLS_JSON_NUMBER },
	[GROUP] = { "group", SCOLS_JSON_NUMBER },
	[NODE] = { "node", SCOLS_JSON_NUMBER },
	[PARENT] = { "parent" },
	[LABEL] = { "label" },
	[PERCENT] = { "percent", SCOLS_JSON_NUMBER },
};

static void set_number(struct libscols_line *line, enum field field, int decimals,
		       long double number)
{
	if (!isnan(number))
		cell_printf(line, field, "%.*Lf", decimals, number);
}

static void add_record(struct libscols_table *table, const struct row *row, double seconds)
{
	static const char *const kinds[] = {
		[ROW_EVENT] = "event",
		[ROW_CPI] = "cpi",
		[ROW_MEMBW] = "membw",
	};
	const char *cells[ARRAY_SIZE(fields)] = {
		[KIND] = kinds[row->kind], [NAME] = row->name,
		[STATE] = "counted",	   [PARENT] = row->parent ? row->parent->name : NULL,
		[LABEL] = row->label,
	};
	struct libscols_line *line;

	if (isnan(row->value))
		cells[STATE] = "not counted";
	else if (row_is_noise(row))
		cells[STATE] = "noise";
	line = table_add(table, cells);

	set_number(line, TIME, 6, seconds);
	set_number(line, COUNTED, 2, 100 * row->share);
	if (row->kind == ROW_CPI) {
		set_number(line, VALUE, 6, row->value);
		set_number(line, PERCENT, 2, 100 * row->of_total);
		return;
	}
	set_number(line, VALUE, 0, row->value);
	set_number(line, RAW, 0, isnan(row->value) ? NAN : row->tally.raw);
	set_number(line, ENABLED, 0, row->tally.enabled);
	set_number(line, RUNNING, 0, row->tally.running);
	set_number(line, GROUP, 0, row->group + 1);
	if (row->kind == ROW_MEMBW)
		set_number(line, NODE, 0, row->node);
}

static struct libscols_table *make_records(const struct rows *rows, double seconds)
{
	struct libscols_table *table = TABLE_NEW("counts", fields);

	for (size_t i = 0; i < rows->n; i++)
		add_record(table, &rows->row[i], seconds);
	return table;
}

/* With no @line, the heading. No field holds a quote or a line break. */
static void print_csv_line(struct libscols_line *line, const char *separator)
{
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		const char *text = line ? cell_text(line, i) ?: "" : fields[i].name;
		const char *quote = strpbrk(text, separator) ? "\"" : "";

		fprintf(options.out, "%s%s%s%s", i ? separator : "", quote, text, quote);
	}
	fputc('\n', options.out);
}

static void print_csv(const struct report *report, struct libscols_table *table)
{
	if (!report->n_printed)
		print_csv_line(NULL, report->separator);
	for (size_t i = 0; i < scols_table_get_nlines(table); i++)
		print_csv_line(scols_table_get_line(table, i), report->separator);
	scols_unref_table(table);
}

/* JSON holds its notes, so that stderr stays JSON. */
static void print_with_notes(struct libscols_table *records, char *notes)
{
	static const struct column columns[] = { { "message" } };
	struct libscols_table *tables[] = { records, TABLE_NEW("notes", columns) };

	while (notes)
		table_add(tables[1], (const char *[]){ strsep(&notes, "\n") });
	print_json(tables, ARRAY_SIZE(tables));
}

static void note_gaps(struct report *report, const struct rows *rows)
{
	for (size_t i = 0; i < rows->n; i++) {
		const struct row *row = &rows->row[i];

		if (row->tally.enabled && !row->tally.running) {
			report_note(
				report,
				"some groups never got the counters: count for longer, or use --exact");
			return;
		}
	}
}

void report_print(struct report *report, const struct request *request, double seconds)
{
	struct rows rows;

	rows_make(&rows, request);
	if (!report->by_interval)
		note_gaps(report, &rows);

	if (options.json)
		print_with_notes(make_records(&rows, seconds), report->notes);
	else if (report->separator)
		print_csv(report, make_records(&rows, seconds));
	else
		print_text(report, request, &rows, seconds);
	for (char *rest = report->notes; rest && !options.json;)
		fprintf(stderr, "pmuctl: %s\n", strsep(&rest, "\n"));

	if (fflush(options.out))
		fail("cannot write the report: %m");
	fflush(stderr);
	report->n_printed++;
	free(report->notes);
	report->notes = NULL;
	rows_free(&rows);
}
