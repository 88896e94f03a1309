// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <math.h>

#include "csv.h"

#define STRIDE 16

/*
 * A line leaves in one piece if it can, since the stream may have no buffer. The
 * calls below take where the next byte goes, and return where the one after does.
 */
struct line {
	FILE *out;
	const char *separator;
	bool has_usual_separator, failed;
	char text[1024];
};

/* A spreadsheet may split a line at any usual separator, whichever is ours. */
static const bool ends_plain_text[256] = {
	[0] = true,   ['"'] = true, ['\n'] = true, ['\r'] = true,
	[','] = true, [';'] = true, ['\t'] = true,
};

static char *send(struct line *line, const char *at)
{
	size_t length = at - line->text;

	line->failed |= fwrite(line->text, 1, length, line->out) != length;
	return line->text;
}

static inline char *put(struct line *line, char *at, char c)
{
	if (__builtin_expect(at == line->text + sizeof(line->text), false))
		at = send(line, at);
	*at = c;
	return at + 1;
}

/* In strides, so as not to check for room at each byte */
static inline char *put_text(struct line *line, char *at, const char *text)
{
	for (;; at += STRIDE, text += STRIDE) {
		if (__builtin_expect(at > line->text + sizeof(line->text) - STRIDE, false))
			at = send(line, at);
#pragma GCC unroll 16
		for (int i = 0; i < STRIDE; i++) {
			char c = text[i];

			if (!c)
				return at + i;
			at[i] = c;
		}
	}
}

/* An apostrophe makes it text to a spreadsheet. One that is there gets another, to be told apart. */
static bool needs_apostrophe(const char *text)
{
	switch (*text) {
	case '=':
	case '+':
	case '-':
	case '@':
	case ' ':
	case '\t':
	case '\r':
	case '\n':
	case '\'':
		return true;
	default:
		return false;
	}
}

static bool needs_quotes(const struct line *line, const char *text)
{
	const char *end = text;

	while (!ends_plain_text[(u8)*end])
		end++;
	return *end || (end > text && end[-1] == ' ') ||
	       (!line->has_usual_separator && strpbrk(text, line->separator));
}

static char *put_cell(struct line *line, char *at, const struct xpmu_cell *cell)
{
	bool is_plain_number = cell->is_number && line->has_usual_separator;
	bool quoted = !is_plain_number && needs_quotes(line, cell->text);

	if (quoted)
		at = put(line, at, '"');
	if (!cell->is_number && needs_apostrophe(cell->text))
		at = put(line, at, '\'');
	if (!quoted)
		return put_text(line, at, cell->text);
	for (const char *text = cell->text; *text; text++) {
		if (*text == '"')
			at = put(line, at, '"');
		at = put(line, at, *text);
	}
	return put(line, at, '"');
}

int xpmu_csv_line(FILE *out, const char *separator, const struct xpmu_cell *cells, size_t n)
{
	char first = *separator, *at;
	bool is_one_byte = first && !separator[1];
	struct line line;

	if (!first)
		return -EINVAL;
	line.out = out;
	line.separator = separator;
	line.has_usual_separator = is_one_byte && ends_plain_text[(u8)first];
	line.failed = false;
	at = line.text;
	for (const struct xpmu_cell *cell = cells, *end = cells + n; cell < end;) {
		if (cell->text)
			at = put_cell(&line, at, cell);
		if (++cell == end)
			break;
		at = is_one_byte ? put(&line, at, first) : put_text(&line, at, separator);
	}
	send(&line, put(&line, at, '\n'));
	return line.failed ? -EIO : 0;
}

int xpmu_csv_heading(FILE *out, const char *separator, unsigned int flags)
{
	struct xpmu_cell cells[XPMU_MAX_CELLS];
	size_t n = xpmu_value_cells(&(struct xpmu_section){}, NULL, flags, cells);

	for (size_t i = 0; i < n; i++)
		cells[i].text = cells[i].name;
	return xpmu_csv_line(out, separator, cells, n);
}

int xpmu_csv_write(FILE *out, const char *separator, unsigned int flags,
		   const struct xpmu_section *section)
{
	struct xpmu_cell cells[XPMU_MAX_CELLS];
	size_t n_records = section->n_values ?: !!section->region;
	int result = 0;

	for (size_t i = 0; i < n_records && !result; i++) {
		const struct xpmu_value *value = section->n_values ? &section->values[i] : NULL;

		result = xpmu_csv_line(out, separator, cells,
				       xpmu_value_cells(section, value, flags, cells));
	}
	return result;
}

int xpmu_csv_note(FILE *out, const char *separator, unsigned int flags, const char *message)
{
	struct xpmu_cell cells[XPMU_MAX_CELLS];
	size_t n = xpmu_value_cells(&(struct xpmu_section){ .time = NAN }, NULL, flags, cells);

	for (size_t i = 0; i < n; i++) {
		if (!strcmp(cells[i].name, "kind"))
			cells[i].text = "note";
		else if (!strcmp(cells[i].name, "cause"))
			cells[i].text = message;
	}
	return xpmu_csv_line(out, separator, cells, n);
}
