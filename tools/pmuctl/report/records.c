// SPDX-License-Identifier: GPL-2.0

#include <errno.h>

#include "buffer.h"
#include "json.h"
#include "records.h"
#include "stream.h"

void records_begin(const char *name)
{
	if (options.json && !print_options.json_lines)
		json_array(name);
}

static void put_csv(const struct xpmu_cell *cells, size_t n)
{
	struct xpmu_cell names[XPMU_MAX_CELLS];

	/* A failure stays with the stream, where the command looks for it. */
	if (print_options.n_columns != n) {
		for (size_t i = 0; i < n; i++)
			names[i] = (struct xpmu_cell){ .text = cells[i].name };
		xpmu_csv_line(options.out, print_options.separator, names, n);
		print_options.n_columns = n;
	}
	xpmu_csv_line(options.out, print_options.separator, cells, n);
}

static void put_json_text(struct buffer *line, const char *text)
{
	struct json_object *record;
	const char *end = text;
	char *at;

	while (is_plain(*end) && *end != '"' && *end != '\\')
		end++;
	if (!*end) {
		at = buffer_extend(line, end - text + 2);
		*at = '"';
		*(char *)mempcpy(at + 1, text, end - text) = '"';
		return;
	}
	record = record_new();
	record_text(record, "text", text);
	errno = 0;
	text = json_object_to_json_string_ext(json_object_object_get(record, "text"), JSON_STYLE);
	buffer_add(line, must(errno == ENOMEM ? NULL : (char *)text));
	json_object_put(record);
}

/* Adds ,"name": and, for an empty cell, null. Record after record has the same names. */
static void put_json_key(struct buffer *line, const struct xpmu_cell *cell, size_t place)
{
	static struct key {
		const char *name;
		size_t length;
		char text[32];
	} keys[XPMU_MAX_CELLS];
	struct key *key = &keys[place];

	if (key->name != cell->name) {
		key->name = cell->name;
		key->length = sprintf(key->text, "%c\"%.20s\":null", place ? ',' : '{', key->name);
	}
	memcpy(buffer_extend(line, sizeof(key->text)), key->text, sizeof(key->text));
	line->length -= sizeof(key->text) - key->length + (cell->text ? strlen("null") : 0);
}

/* An object of json-c's for each record would cost more than all the rest of an interval. */
static void put_json(const struct xpmu_cell *cells, size_t n)
{
	static struct buffer line;

	line.length = 0;
	for (size_t i = 0; i < n; i++) {
		put_json_key(&line, &cells[i], i);
		if (cells[i].text && cells[i].is_number)
			buffer_add(&line, cells[i].text);
		else if (cells[i].text)
			put_json_text(&line, cells[i].text);
	}
	if (print_options.json_lines) {
		buffer_add(&line, "}\n");
		fwrite(line.text, 1, line.length, options.out);
	} else {
		buffer_add(&line, "}");
		stream_item(options.out, line.text);
	}
}

void records_put(const struct xpmu_cell *cells, size_t n)
{
	if (options.json)
		put_json(cells, n);
	else
		put_csv(cells, n);
}

static void put_note(const char *note)
{
	const struct xpmu_cell cells[] = { { "message", note }, { "kind", "note" } };
	char *text;

	if (options.json) {
		put_json(cells, print_options.json_lines ? 2 : 1);
		return;
	}
	text = printable(note);
	fprintf(stderr, "pmuctl: %s\n", text);
	free(text);
}

void records_end(const char *notes)
{
	records_begin("notes");
	if (notes) {
		char *copy = must(strdup(notes));

		/* Where both streams go to one place, the notes follow the report. */
		if (!options.json)
			fflush(options.out);
		for (char *rest = copy; rest;)
			put_note(strsep(&rest, "\n"));
		free(copy);
	}
	if (options.json && !print_options.json_lines)
		json_end();
}
