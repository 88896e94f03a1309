/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the loader share: from bytes to records, and from those to values. */
#ifndef PMUCTL_REPORT_READER_H
#define PMUCTL_REPORT_READER_H

#include "buffer.h"

#define MAX_RECORD_BYTES (1 << 20)
#define NOTE_START "pmuctl: "

/* clang-format off */
#define FIELDS(X)								\
	X(time) X(kind) X(name) X(state) X(value) X(raw) X(enabled) X(running)	\
	X(counted) X(group) X(node) X(parent) X(label) X(percent) X(pmu)	\
	X(flags) X(cause) X(unit) X(supporting) X(scope) X(part) X(runs)	\
	X(stddev) X(least) X(most) X(outlier) X(clock) X(region) X(thread)	\
	X(calls) X(message)
#define AS_ENUM(name) FIELD_##name,
enum field { FIELDS(AS_ENUM) N_FIELDS };
/* clang-format on */

struct reader {
	FILE *file;
	const char *path;
	size_t line, n_lines; /* where the record began, and how many have ended */
	/* What was read to tell the format, and is read again */
	struct buffer ahead;
	size_t n_taken;

	char *separator; /* NULL for JSON */
	char *first_separator; /* once a later heading has had another */
	char decimal_mark; /* or 0 while that is not known */

	/* The record. A field that is missing or empty is NULL. */
	const char *fields[N_FIELDS];
	bool follows_heading; /* or starts an object of JSON */
	struct buffer text;
	struct buffer notes; /* from outside the records */

	/* For one format each */
	enum field *columns;
	size_t n_columns;
	bool drops_empty_ends; /* of its lines, as some spreadsheets do */
	struct json_tokener *tokener;
	struct json_object *object;
	size_t depth;
};

/* reader.c */
extern const char *const field_names[N_FIELDS];
/* In any letter case; N_FIELDS if there is no such field */
enum field field_named(const char *name);
_Noreturn void refuse(const struct reader *reader, const char *format, ...) printf_like(2);
void reader_note(struct reader *reader, const char *note);
/* Gives up unless @c is the end of the file. */
int reader_stop(const struct reader *reader, int c);

/* The next byte, or EOF. It is never NUL. */
static inline int reader_byte(struct reader *reader)
{
	int c = reader->n_taken < reader->ahead.length ?
			(unsigned char)reader->ahead.text[reader->n_taken++] :
			getc_unlocked(reader->file);

	if (c == '\n')
		reader->n_lines++;
	return c > 0 ? c : reader_stop(reader, c);
}

/* Adds a byte to reader->text. */
static inline void reader_keep(struct reader *reader, int c)
{
	if (reader->text.length >= MAX_RECORD_BYTES)
		refuse(reader, "a record is above the limit of 1 MiB, or a quote is not closed");
	*buffer_extend(&reader->text, 1) = (char)c;
}

/* read_csv.c: the separator, if @line is a heading; or NULL */
char *csv_separator(const char *line);
/* These read the next record, and return false at the end. */
bool read_csv(struct reader *reader);
bool read_json(struct reader *reader);

/* decode.c */
enum record_kind {
	RECORD_VALUE,
	RECORD_REGION,
	RECORD_NOTE,
	RECORD_OTHER
};

struct record {
	enum record_kind kind;
	struct xpmu_section section;
	struct xpmu_value value;
	bool has_time;
	double clock_error; /* of clock - time, from their rounding */
};

/* The text in @record lasts. */
void decode_record(struct reader *reader, struct record *record);

#endif
