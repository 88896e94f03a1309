// SPDX-License-Identifier: GPL-2.0

#include <locale.h>
#include <math.h>

#include "buffer.h"
#include "index.h"
#include "words.h"

#define SHORT_UNIT_MAX 6
#define FILE_WIDTH 132

static struct {
	struct index numbers;
	const char **texts;
	size_t n, n_printed;
} footnotes;

static const char *lasting(char *text)
{
	const char *copy = intern(text);

	free(text);
	return copy;
}

const char *safe(const char *text)
{
	const char *end = text;

	while (is_plain(*end))
		end++;
	if (!*end)
		return text;
	/* Without this, libsmartcols would show each letter beyond ASCII as its bytes. */
	setlocale(LC_CTYPE, "C.UTF-8");
	return lasting(printable(text));
}

const char *value_name(const struct xpmu_value *value)
{
	if (value->node < 0)
		return safe(value->name);
	return lasting(format("%s, node %d", safe(value->name), value->node));
}

const char *modes_in(const char *name)
{
	const char *colon = strrchr(name, ':');

	return colon && colon[1] && !colon[1 + strspn(colon + 1, "ukh")] ? colon : strchr(name, 0);
}

const char *long_unit(const struct xpmu_value *value)
{
	return value->unit && strlen(value->unit) > SHORT_UNIT_MAX ? safe(value->unit) : NULL;
}

/* The one that follows the number, or "" */
static const char *short_unit(const struct xpmu_value *value)
{
	if (value->kind == XPMU_VALUE_MEMBW)
		return "B/s";
	return value->unit && strlen(value->unit) <= SHORT_UNIT_MAX ? safe(value->unit) : "";
}

/* With commas between the thousands. Returns the end of the text. */
static char *put_fixed(char *at, double number, int decimals)
{
	struct xpmu_cell cell;
	const char *digit;
	size_t n_whole = 0;

	xpmu_cell_number(&cell, NULL, number, decimals);
	digit = cell.text ?: "";
	if (*digit == '-')
		*at++ = *digit++;
	while (digit[n_whole] >= '0' && digit[n_whole] <= '9')
		n_whole++;
	for (size_t left = n_whole % 3 ?: 3; n_whole; n_whole--, left--) {
		if (!left) {
			*at++ = ',';
			left = 3;
		}
		*at++ = *digit++;
	}
	while ((*at = *digit++))
		at++;
	return at;
}

char *fixed_text(double number, int decimals, char buffer[NUMBER_MAX])
{
	put_fixed(buffer, number, decimals);
	return buffer;
}

char *percent_text(double fraction, char buffer[NUMBER_MAX])
{
	/* The usual share of the time, in every line of every interval */
	if (fraction == 1)
		return memcpy(buffer, "100.0%", sizeof("100.0%"));
	stpcpy(put_fixed(buffer, 100 * fraction, 1), isfinite(fraction) ? "%" : "");
	return buffer;
}

/* Three significant digits, but all before the point */
static char *put_sensible(char *at, double number)
{
	double size = fabs(number);
	int decimals = 0;

	if (size && size < 1e-6)
		return at + sprintf(at, "%.2e", number);
	for (; size && size < 99.95; decimals++)
		size *= 10;
	return put_fixed(at, number, decimals);
}

/* Divides @number by thousands, and returns their prefix. */
static const char *scale_down(double *number)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
	size_t i = 0;

	for (; fabs(*number) >= 999.5 && i + 1 < ARRAY_SIZE(prefixes); i++)
		*number /= 1000;
	return prefixes[i];
}

static void put_number(char *at, const struct xpmu_value *value, double number, bool brief)
{
	const char *unit = short_unit(value), *prefix = "";
	bool is_rate = *unit && (!strcmp(unit, "B/s") || !strcmp(unit, "FLOP/s"));
	bool is_count = !value->unit || value->kind == XPMU_VALUE_EVENT;

	if (!has_number(value)) {
		stpcpy(at, value->state == XPMU_UNDEFINED ? "undefined" : "not counted");
		return;
	}
	if (value->kind == XPMU_VALUE_CPI) {
		put_fixed(at, number, 3);
		return;
	}
	if (brief && !strcmp(unit, "ns") && fabs(number) >= 1e6) {
		unit = fabs(number) < 999.5e6 ? "ms" : "s";
		stpcpy(stpcpy(put_sensible(at, number / (unit[1] ? 1e6 : 1e9)), " "), unit);
		return;
	}
	if (is_rate || (brief && fabs(number) >= 1e5))
		prefix = scale_down(&number);
	if (is_count && !*prefix && number == floor(number))
		at = put_fixed(at, number, 0);
	else
		at = put_sensible(at, number);
	if (*prefix && !is_rate)
		*at++ = *prefix;
	if (*unit && *unit != '%')
		*at++ = ' ';
	if (*prefix && is_rate)
		*at++ = *prefix;
	while ((*at++ = *unit++))
		;
}

char *number_text(const struct xpmu_value *value, double number, bool brief,
		  char buffer[NUMBER_MAX])
{
	put_number(buffer, value, number, brief);
	return buffer;
}

char *spread_text(const struct xpmu_value *value, char buffer[NUMBER_MAX])
{
	double spread = value->stddev ? value->stddev / fabs(value->value) : 0;
	char number[NUMBER_MAX];

	*buffer = '\0';
	if (has_number(value) && value->runs > 1 && isfinite(spread))
		stpcpy(stpcpy(buffer, "+-"), percent_text(spread, number));
	return buffer;
}

/* Release 1.0.1 had no such state for a share above the whole. */
static bool is_noise(const struct xpmu_value *value)
{
	return value->state == XPMU_NOISE ||
	       (value->kind == XPMU_VALUE_CPI && value->of_total > 1.0005);
}

/* Returns the end of the words. */
static char *put_marks(char *start, const struct xpmu_value *value)
{
	char *at = stpcpy(start, has_number(value) && is_noise(value) ? "noise" : "");

	for_each_flag(flag) {
		if (has_number(value) && value->flags & flag)
			at = stpcpy(stpcpy(at, at == start ? "" : ", "), xpmu_flag_words(flag));
	}
	return at;
}

/* Its number, or 0 if there is nothing to say */
static size_t footnote(const struct xpmu_value *value)
{
	const char *cause = value->cause, *text;
	char words[NUMBER_MAX];

	if (!has_number(value) ? !cause : !value->flags && !is_noise(value))
		return 0;
	if (has_number(value))
		put_marks(words, value);
	else
		put_number(words, value, NAN, false);
	if (!cause && is_noise(value))
		cause = "a share below 0 or above 100% comes of counts that do not add up";
	text = lasting(format("%s%s%s", words, cause ? ": " : "", safe(cause ?: "")));
	if (index_text(&footnotes.numbers, text) == footnotes.n)
		*PUSH(footnotes.texts, footnotes.n) = text;
	return index_text(&footnotes.numbers, text) + 1;
}

char *marked_text(const struct xpmu_value *value, double number, bool brief,
		  char buffer[NUMBER_MAX])
{
	size_t note = footnote(value);

	put_number(buffer + (note ? sprintf(buffer, "[%zu] ", note) : 0), value, number, brief);
	return buffer;
}

char *marks_text(const struct xpmu_value *value, char buffer[NUMBER_MAX])
{
	size_t note = footnote(value);
	char *end;

	*buffer = '\0';
	if (note) {
		/* Most remainders in a tree are mixed. The word would crowd out what matters. */
		end = value->kind == XPMU_VALUE_CPI && value->flags == XPMU_MIXED &&
				      !is_noise(value) ?
			      buffer :
			      put_marks(buffer, value);
		sprintf(end, "%s[%zu]", end == buffer ? "" : " ", note);
	}
	return buffer;
}

void print_footnotes(void)
{
	char label[NUMBER_MAX];

	if (footnotes.n_printed < footnotes.n && !print_options.by_interval)
		fputc('\n', options.out);
	for (; footnotes.n_printed < footnotes.n; footnotes.n_printed++) {
		int width = sprintf(label, "[%zu]", footnotes.n_printed + 1);

		print_item(NULL, label, width + 1, footnotes.texts[footnotes.n_printed]);
	}
}

size_t text_width(void)
{
	return output_is_terminal() ? output_width() : FILE_WIDTH;
}

struct libscols_table *text_table(const char *gap)
{
	struct libscols_table *table = table_new();

	scols_table_enable_ascii(table, true);
	insist(scols_table_set_column_separator(table, gap), NULL);
	return table;
}

size_t table_width(struct libscols_table *table)
{
	struct libscols_iter *iterator = must(scols_new_iter(SCOLS_ITER_FORWARD));
	size_t n_columns = scols_table_get_ncols(table);
	size_t total = (n_columns - 1) * strlen(scols_table_get_column_separator(table));

	for (size_t i = 0; i < n_columns; i++) {
		struct libscols_column *column = scols_table_get_column(table, i);
		size_t widest = strlen(scols_cell_get_data(scols_column_get_header(column)));
		struct libscols_line *line;

		scols_reset_iter(iterator, SCOLS_ITER_FORWARD);
		while (!scols_table_next_line(table, iterator, &line)) {
			size_t width = strlen(scols_cell_get_data(scols_line_get_cell(line, i)) ?:
												  "");

			while (scols_column_is_tree(column) && (line = scols_line_get_parent(line)))
				width += strlen("`-");
			widest = width > widest ? width : widest;
		}
		total += widest;
	}
	scols_free_iter(iterator);
	return total;
}
