// SPDX-License-Identifier: GPL-2.0
/* CSV as pmuctl writes it, and as spreadsheets save it again. The heading tells the columns. */

#include <ctype.h>

#include "reader.h"

#define MAX_COLUMNS 1024
#define PEEK_BYTES 256

/* Where @word ends in @line, or NULL */
static const char *after_word(const char *line, const char *word)
{
	for (const char *at = line; (at = strcasestr(at, word)); at++) {
		const char *end = at + strlen(word);

		if ((at == line || !isalnum((unsigned char)at[-1])) &&
		    !isalnum((unsigned char)*end))
			return end;
	}
	return NULL;
}

char *csv_separator(const char *line)
{
	const char *kind = after_word(line, "kind"), *name = after_word(line, "name");
	const char *start, *end;

	if (!kind || !name || !after_word(line, "value"))
		return NULL;
	/* It lies between the first of the two and the next word, within any quotes and spaces. */
	start = kind < name ? kind : name;
	for (end = start; *end && !isalnum((unsigned char)*end);)
		end++;
	while (end - start > 1 && strchr(" \"", *start) && start[1] != '"')
		start++;
	while (end - start > 1 && strchr(" \"", end[-1]))
		end--;
	start += end - start > 1 && *start == '"';
	return must(strndup(start, end - start));
}

static bool is_blank(const struct reader *reader, int c)
{
	return (c == ' ' || c == '\t') && c != *reader->separator;
}

/* Whether the text after @from ends in the separator */
static bool ends_field(const struct reader *reader, size_t from, size_t separator_length)
{
	const struct buffer *text = &reader->text;

	return text->length - from >= separator_length &&
	       !memcmp(text->text + text->length - separator_length, reader->separator,
		       separator_length);
}

/* Follows an opening quote. Returns the byte after the closing one. */
static int keep_quoted(struct reader *reader)
{
	for (;;) {
		int c = reader_byte(reader);

		if (c == EOF)
			refuse(reader, "a quote is not closed");
		if (c == '"') {
			c = reader_byte(reader);
			if (c != '"')
				return c;
		}
		reader_keep(reader, c);
	}
}

/* Adds a field and a NUL to reader->text. Returns what ended it: 0 for the separator. */
static int keep_field(struct reader *reader, size_t separator_length)
{
	char last = reader->separator[separator_length - 1];
	struct buffer *text = &reader->text;
	size_t unquoted;
	int c;

	do
		c = reader_byte(reader);
	while (is_blank(reader, c));
	if (c == '"')
		c = keep_quoted(reader);
	for (unquoted = text->length; c != EOF && c != '\n' && c != '\r'; c = reader_byte(reader)) {
		reader_keep(reader, c);
		if ((char)c == last && ends_field(reader, unquoted, separator_length)) {
			text->length -= separator_length;
			c = 0;
			break;
		}
	}
	while (text->length > unquoted && is_blank(reader, text->text[text->length - 1]))
		text->length--;
	reader_keep(reader, '\0');
	return c;
}

/* Leaves the fields in reader->text, one after the other. Returns how many they are. */
static size_t keep_line(struct reader *reader, bool *is_last)
{
	size_t separator_length = strlen(reader->separator), n = 1;
	int end;

	reader->line = reader->n_lines + 1;
	reader->text.length = 0;
	while (!(end = keep_field(reader, separator_length)))
		n++;
	*is_last = end == EOF;
	return n;
}

static const char *next_field(const char *field)
{
	return field + strlen(field) + 1;
}

static void take_heading(struct reader *reader, size_t n)
{
	const char *name = reader->text.text;
	bool seen[N_FIELDS + 1] = {};

	if (n > MAX_COLUMNS)
		refuse(reader, "the heading is above the limit of %d columns", MAX_COLUMNS);
	reader->columns = must(reallocarray(reader->columns, n, sizeof(*reader->columns)));
	reader->n_columns = n;
	for (size_t i = 0; i < n; i++, name = next_field(name)) {
		/* Where files were joined, a byte order mark stands before each heading. */
		enum field field = field_named(name + strspn(name, "\xef\xbb\xbf"));

		if (field < N_FIELDS && seen[field])
			refuse(reader, "two columns are named %s", field_names[field]);
		reader->columns[i] = field;
		seen[field] = true;
	}
	if (!seen[FIELD_kind] || !seen[FIELD_name] || !seen[FIELD_value])
		refuse(reader, "the heading needs the columns kind, name and value");
	reader->follows_heading = true;
}

/* Takes off the apostrophe that keeps a spreadsheet from running the text. */
static const char *unguarded(const char *field)
{
	return field + (field[0] == '\'' && field[1] && strchr("=+-@ \t\r\n'", field[1]));
}

/* Returns their number, less the empty ones at the end. */
static size_t take_fields(struct reader *reader, size_t n)
{
	const char *field = reader->text.text;
	size_t n_used = 0;

	memset(reader->fields, 0, sizeof(reader->fields));
	for (size_t i = 0; i < n; i++, field++) {
		if (!*field)
			continue;
		n_used = i + 1;
		if (i < reader->n_columns && reader->columns[i] < N_FIELDS)
			reader->fields[reader->columns[i]] = unguarded(field);
		field += strlen(field);
	}
	return n_used;
}

/* With stderr, a report has pmuctl's notes among its lines. */
static void take_note(struct reader *reader, size_t n)
{
	const char *field = reader->text.text;
	char *note = NULL;

	for (size_t i = 0; i < n && i < MAX_COLUMNS; i++, field = next_field(field)) {
		if (*field)
			append(&note, " ", "%s%s", field,
			       i + 1 < n && *next_field(field) ? reader->separator : "");
	}
	reader_note(reader, note + strlen(NOTE_START));
	free(note);
}

static bool is_heading(const struct reader *reader)
{
	return !reader->n_columns || !strcasecmp(reader->fields[FIELD_kind] ?: "", "kind");
}

/* The start of the next line, which is then read again */
static const char *peek_line(struct reader *reader)
{
	struct buffer *ahead = &reader->ahead;
	int c = 0;

	ahead->length = 0;
	reader->n_taken = 0;
	buffer_extend(ahead, 0);
	while (ahead->length < PEEK_BYTES && c != '\n' && c != '\r' &&
	       (c = getc_unlocked(reader->file)) != EOF)
		*buffer_extend(ahead, 1) = (char)c;
	return ahead->text;
}

/* Whether @line goes on from its time to a word by @separator */
static bool follows_time(const char *line, const char *separator)
{
	size_t length = strlen(separator);

	line += strncmp(line, "time", strlen("time")) ? strspn(line, "0123456789.") :
							strlen("time");
	return !strncmp(line, separator, length) && islower((unsigned char)line[length]);
}

/* Each --append has its own -x, and writes no heading if that is the first one's. */
static void follow_separator(struct reader *reader)
{
	const char *line;
	char *separator = NULL;

	if (reader->n_taken < reader->ahead.length)
		return;
	/* Only a heading starts with this letter, and most files need no closer look. */
	if (!reader->first_separator && ungetc(getc_unlocked(reader->file), reader->file) != 't')
		return;
	line = peek_line(reader);
	if (*line == 't')
		separator = csv_separator(line);
	else if (reader->first_separator && isdigit((unsigned char)*line))
		separator = must(strdup(reader->first_separator));
	if (!separator || !strcmp(separator, reader->separator) || !follows_time(line, separator)) {
		free(separator);
		return;
	}
	if (reader->first_separator)
		free(reader->separator);
	else
		reader->first_separator = reader->separator;
	reader->separator = separator;
	reader->decimal_mark = 0;
	if (*line == 't')
		reader->n_columns = 0;
}

bool read_csv(struct reader *reader)
{
	for (bool is_last = false; !is_last;) {
		size_t n, n_used;

		follow_separator(reader);
		n = keep_line(reader, &is_last);
		n_used = take_fields(reader, n);
		if (!n_used || !strncmp(reader->text.text, "# ", 2))
			continue;
		if (!strncmp(reader->text.text, NOTE_START, strlen(NOTE_START))) {
			take_note(reader, n);
		} else if (is_heading(reader)) {
			take_heading(reader, n);
		} else if (n_used > reader->n_columns) {
			refuse(reader, "%zu fields, but the heading has %zu", n_used,
			       reader->n_columns);
		} else if (is_last && n < reader->n_columns && !reader->drops_empty_ends) {
			refuse(reader, "the file ends in the middle of a record");
		} else {
			reader->drops_empty_ends |= n < reader->n_columns;
			return true;
		}
	}
	return false;
}
