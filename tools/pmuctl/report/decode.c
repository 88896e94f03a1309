// SPDX-License-Identifier: GPL-2.0
/* From the text of a record's fields to a value. A spreadsheet may have spelled the numbers anew. */

#include <limits.h>
#include <math.h>

#include "index.h"
#include "reader.h"

#define DIGITS "0123456789"
#define LONGEST_NUMBER 64
/* Sums of squares of numbers below this stay finite. */
#define LARGEST 1e100

/* What settles whether 1,234 is a thousand or one */
enum shape {
	ANY,
	WHOLE,
	PERCENTAGE
};

/* What statistics programs write for an empty field */
static bool is_missing(const char *text)
{
	static const char *const words[] = { "NA", "N/A", "#N/A", "NaN", "null", "None", "-" };

	if (!text || (*text >= '0' && *text <= '9'))
		return !text;
	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (!strcasecmp(text, words[i]))
			return true;
	}
	return false;
}

/* Copies @text with a plain sign, and no spaces between its thousands. False if it is too long. */
static bool tidy(const char *text, char copy[LONGEST_NUMBER])
{
	static const char *const spellings[][2] = {
		{ " ", "" },	  { "'", "" },	    { "\u00a0", "" },
		{ "\u202f", "" }, { "\u2019", "" }, { "\u2212", "-" },
		{ "\xa0", "" },	  { "(", "-" },	    { ")", "" },
	};
	char *at = copy;

	while (*text && at < copy + LONGEST_NUMBER - 1) {
		size_t i = *text > ')' && *text <= '~' ? ARRAY_SIZE(spellings) : 0;

		while (i < ARRAY_SIZE(spellings) &&
		       strncmp(text, spellings[i][0], strlen(spellings[i][0])))
			i++;
		if (i == ARRAY_SIZE(spellings)) {
			*at++ = *text++;
			continue;
		}
		at = stpcpy(at, spellings[i][1]);
		text += strlen(spellings[i][0]);
	}
	*at = '\0';
	return !*text;
}

/* Where the decimal mark of @digits is, or NULL. Any other '.' or ',' stands between thousands. */
static const char *find_point(struct reader *reader, enum field field, const char *digits,
			      enum shape shape)
{
	const char *first = strpbrk(digits, ".,"), *last = first;

	for (const char *at = first; at; at = strpbrk(at + 1, ".,"))
		last = at;
	if (first != last && *first == *last && *last == reader->decimal_mark && shape != WHOLE)
		refuse(reader, "%s: a spreadsheet has taken the decimals of '%s' for thousands",
		       field_names[field], reader->fields[field]);
	if (!first || (first != last && *first == *last))
		return NULL;
	if (!reader->separator || first != last || shape == PERCENTAGE || *digits == '0' ||
	    first == digits || first - digits > 3 || strspn(last + 1, DIGITS) != 3 || last[4]) {
		reader->decimal_mark = *last;
		return last;
	}
	if (shape == WHOLE && strcmp(last + 1, "000"))
		return NULL;
	if (reader->decimal_mark)
		return *last == reader->decimal_mark ? last : NULL;
	if (shape == WHOLE || (*last == '.' && *reader->separator == ','))
		return shape == WHOLE ? NULL : last;
	refuse(reader, "%s: does '%s' have decimals or thousands? Save it with more decimals",
	       field_names[field], reader->fields[field]);
}

/* Leaves what strtod() takes. False if a mark stands where no thousand ends. */
static bool drop_marks(char *digits, const char *point)
{
	char *to = digits;

	for (const char *at = digits; *at; at++) {
		if (at == point)
			*to++ = '.';
		else if (*at != '.' && *at != ',')
			*to++ = *at;
		else if (strspn(at + 1, DIGITS) != 3 &&
			 (strspn(at + 1, DIGITS) != 2 || at[3] != *at))
			return false;
	}
	*to = '\0';
	return true;
}

static double step_of(const char *digits)
{
	const char *point = strchr(digits, '.'), *exponent = strpbrk(digits, "eE");
	double power = exponent ? strtod(exponent + 1, NULL) : 0;

	if (point)
		power -= (double)strspn(point + 1, DIGITS);
	return power ? pow(10, power) : 1;
}

/* NAN if the field is empty. @step, which may be NULL, receives what its last digit is worth. */
static double read_figure(struct reader *reader, enum field field, enum shape shape, double *step)
{
	const char *text = reader->fields[field];
	char copy[LONGEST_NUMBER], *digits = copy, *end = copy;
	double number = NAN;

	if (is_missing(text))
		return NAN;
	if (tidy(text, copy)) {
		digits += *copy == '-' || *copy == '+';
		end = strchrnul(digits, '%');
		if (*end && !end[1] && shape == PERCENTAGE)
			*end = '\0';
		if (!digits[strspn(digits, DIGITS ".,eE+-")] &&
		    drop_marks(digits, find_point(reader, field, digits, shape)))
			number = strtod(copy, &end);
	}
	if (end == copy || *end || !(fabs(number) < LARGEST))
		refuse(reader, "%s: '%.80s' is not a number", field_names[field], text);
	if (step)
		*step = step_of(digits);
	return number;
}

static double read_any(struct reader *reader, enum field field, enum shape shape)
{
	return read_figure(reader, field, shape, NULL);
}

/* A whole number from 0 to @most */
static double read_count(struct reader *reader, enum field field, double most, double otherwise)
{
	double number = read_any(reader, field, WHOLE);

	if (isnan(number))
		return otherwise;
	if (number < 0 || number > most || number != floor(number))
		refuse(reader, "%s: '%.80s' is out of range", field_names[field],
		       reader->fields[field]);
	return number;
}

static const char *read_text(const struct reader *reader, enum field field)
{
	return is_missing(reader->fields[field]) ? NULL : intern(reader->fields[field]);
}

/* Returns the number for which @word_of gives @length bytes of @word. */
static unsigned int read_word(const struct reader *reader, enum field field, const char *word,
			      size_t length, const char *word_of(unsigned int))
{
	const char *known;

	for (unsigned int i = 0; (known = word_of(i)); i++) {
		if (!strncasecmp(word, known, length) && !known[length])
			return i;
	}
	refuse(reader, "unknown %s '%.80s'", field_names[field], word);
}

static enum xpmu_value_state read_state(const struct reader *reader, double number)
{
	const char *word = reader->fields[FIELD_state];
	enum xpmu_value_state state;

	if (!word)
		return isnan(number) ? XPMU_NOT_COUNTED : XPMU_COUNTED;
	state = read_word(reader, FIELD_state, word, strlen(word), xpmu_state_word);
	if (isnan(number) && (state == XPMU_COUNTED || state == XPMU_NOISE))
		refuse(reader, "%.80s is %s, but has no value", reader->fields[FIELD_name], word);
	return state;
}

static const char *word_of_bit(unsigned int bit)
{
	return xpmu_flag_words(1U << bit);
}

static unsigned int read_flags(const struct reader *reader)
{
	const char *at = read_text(reader, FIELD_flags) ?: "";
	unsigned int flags = 0;

	for (size_t length; *(at += strspn(at, " ")); at += length) {
		length = strcspn(at, " ");
		flags |= 1U << read_word(reader, FIELD_flags, at, length, word_of_bit);
	}
	return flags;
}

static void decode_value(struct reader *reader, struct xpmu_value *value)
{
	enum shape shape = ANY;
	double step = 1;

	value->name = intern(reader->fields[FIELD_name]);
	if (!value->name)
		refuse(reader, "the record has no name");
	value->cause = read_text(reader, FIELD_cause);
	value->unit = read_text(reader, FIELD_unit);
	value->parent = read_text(reader, FIELD_parent);
	value->label = read_text(reader, FIELD_label);
	value->outlier = read_text(reader, FIELD_outlier);
	value->flags = read_flags(reader);
	value->supporting = read_count(reader, FIELD_supporting, 1, 0);
	value->group = (int)read_count(reader, FIELD_group, INT_MAX - 1, 0) - 1;
	value->node = (int)read_count(reader, FIELD_node, INT_MAX, -1);
	value->runs = (unsigned int)read_count(reader, FIELD_runs, INT_MAX, 0);

	if (value->kind == XPMU_VALUE_MEMBW ||
	    (value->kind == XPMU_VALUE_EVENT && !value->unit && value->runs < 2))
		shape = WHOLE;
	value->value = read_figure(reader, FIELD_value, shape, &step);
	value->state = read_state(reader, value->value);
	value->raw = read_any(reader, FIELD_raw, WHOLE);
	value->enabled = read_any(reader, FIELD_enabled, WHOLE);
	value->running = read_any(reader, FIELD_running, WHOLE);
	value->stddev = fabs(read_any(reader, FIELD_stddev, ANY));
	value->least = read_any(reader, FIELD_least, shape);
	value->most = read_any(reader, FIELD_most, shape);

	/* 1.23E+11 is too coarse for a change of a tenth of a percent. */
	if (step > 1 && step > fabs(value->value) * 1e-4) {
		value->flags |= XPMU_APPROXIMATE;
		value->cause = value->cause ?: "a spreadsheet has rounded it";
	}
}

static void decode_section(struct reader *reader, struct record *record)
{
	struct xpmu_section *section = &record->section;
	double time_step = 1, clock_step = 1;

	section->size = sizeof(*section);
	section->clock = fmax(read_figure(reader, FIELD_clock, ANY, &clock_step), 0);
	section->time = fmax(read_figure(reader, FIELD_time, ANY, &time_step), 0);
	record->has_time = !is_missing(reader->fields[FIELD_time]);
	record->clock_error = clock_step + time_step;
	section->pmu = read_text(reader, FIELD_pmu);
	section->scope = read_text(reader, FIELD_scope);
	section->thread = read_text(reader, FIELD_thread);
	/* These are users' own words, which may well be "None". */
	section->part = section->scope ? intern(reader->fields[FIELD_part]) : NULL;
	section->calls = (uint64_t)read_count(reader, FIELD_calls, 0x1p63, 0);
	if (section->thread || !is_missing(reader->fields[FIELD_calls]))
		section->region = intern(reader->fields[FIELD_region] ?: "");
	else
		section->region = read_text(reader, FIELD_region);
}

void decode_record(struct reader *reader, struct record *record)
{
	const char *word = reader->fields[FIELD_kind];

	*record = (struct record){ .kind = reader->fields[FIELD_message] ? RECORD_NOTE :
									   RECORD_OTHER };
	if (!word && reader->fields[FIELD_name] && reader->fields[FIELD_state])
		refuse(reader, "the record has no kind");
	if (!word)
		return;
	if (!strcasecmp(word, "note")) {
		record->kind = RECORD_NOTE;
		return;
	}
	record->kind = strcasecmp(word, "region") ? RECORD_VALUE : RECORD_REGION;
	if (record->kind == RECORD_VALUE)
		record->value.kind = read_word(reader, FIELD_kind, word, strlen(word),
					       xpmu_kind_word);

	/* These come first, since they show the file's decimal mark. */
	record->value.share = read_any(reader, FIELD_counted, PERCENTAGE) / 100;
	record->value.of_total = read_any(reader, FIELD_percent, PERCENTAGE) / 100;
	decode_section(reader, record);
	if (record->kind == RECORD_VALUE)
		decode_value(reader, &record->value);
}
