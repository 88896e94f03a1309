// SPDX-License-Identifier: GPL-2.0
/* The report for people, which fits a screen. */

#include <inttypes.h>
#include <math.h>

#include "inquiry.h"
#include "report/words.h"
#include "shell.h"

/* The next prompt takes a line of the screen too. */
#define SCREEN_LINES 23
#define MOST_ROWS 5
#define INDENT 7
#define LEAST_NAME 16
/* A function or an instruction with a smaller part is left to JSON and perf report. */
#define MINOR_PART 0.03

/* Prints one line, and cuts the @name in it if that is too long for the screen. */
static void print_around(const char *before, const char *name, const char *after)
{
	long room = (long)text_width() - 1 - (long)strlen(before) - (long)strlen(after);
	int length = (int)strlen(name), most = room > LEAST_NAME ? (int)room : LEAST_NAME;

	if (length > most) {
		length = most - (int)strlen("...");
		/* Not within a character of UTF-8 */
		while ((name[length] & 0xc0) == 0x80)
			length--;
	}
	fprintf(options.out, "%s%.*s%s%s\n", before, length, name, name[length] ? "..." : "",
		after);
}

static void append_flags(char **text, const char *separator, unsigned int flags)
{
	for_each_flag(flag) {
		if (flags & flag)
			append(text, "", "%s%s", separator, xpmu_flag_words(flag));
	}
}

static char *samples_text(size_t samples, unsigned int flags)
{
	char number[NUMBER_MAX];
	char *text = format("  (%s samples", fixed_text((double)samples, 0, number));

	append_flags(&text, ", ", flags & (XPMU_PARTIAL | XPMU_APPROXIMATE));
	append(&text, "", ")");
	return text;
}

static void print_line(const struct inquiry *inquiry, const struct line *line)
{
	const struct place *place = line->place;
	char *samples = samples_text(line->samples, inquiry->lines.gap ? XPMU_PARTIAL : 0);
	char *before = format("%*s%.0f%% of that at +0x%" PRIx64 "%s", 2 * INDENT, "",
			      100 * line->of_function, place->offset, place->source ? ", " : "");

	print_around(before, place->source ? safe(basename(place->source)) : "", samples);
	free(before);
	free(samples);
}

static void print_function(const struct cause *cause, const struct function *function)
{
	bool of_cycles = !isnan(cause->of_total);
	char *samples = samples_text(function->samples, cause->flags), share[NUMBER_MAX];
	char *before, *after;

	percent_text(function->of_cause * (of_cycles ? cause->of_total : 1), share);
	before = format("%*s%s  ", INDENT + (int)strlen("12.3%"), share,
			of_cycles ? "" : " of them");
	after = format(", in %s%s", safe(basename(function->place->file)), samples);
	print_around(before, safe(function->place->function ?: "(no symbol)"), after);
	free(before);
	free(after);
	free(samples);
}

static void print_places(const struct inquiry *inquiry, const struct cause *cause, int rows)
{
	for (size_t i = 0; i < cause->n_functions && rows > 0; i++) {
		const struct function *function = &cause->functions[i];

		if (i && function->of_cause < MINOR_PART)
			break;
		print_function(cause, function);
		rows--;
		/* The very first instruction is what --lines was given for, so it always shows. */
		for (size_t j = 0; j < function->n_lines && j < 2; j++) {
			if ((i || j) && (rows <= 0 || function->lines[j].of_function < MINOR_PART))
				break;
			print_line(inquiry, &function->lines[j]);
			rows--;
		}
	}
}

/* Drops the outermost labels of a path that is too long. */
static void print_title(const struct cause *cause)
{
	const struct xpmu_value *value = cause->value;
	const char *path = cause->path, *joint;
	char number[NUMBER_MAX], *title, *after = NULL;

	if (isnan(cause->of_total))
		after = format(": %s %s", number_text(value, value->value, true, number),
			       value->unit);
	append(&after, "", "%s", value->state == XPMU_NOISE ? "  noise" : "");
	append_flags(&after, "  ", value->flags);
	while (INDENT + strlen(path) + strlen(after) >= text_width() &&
	       (joint = strstr(path, PATH_JOINT)))
		path = joint + strlen(PATH_JOINT);
	title = isnan(cause->of_total) ?
			format("%s", path) :
			format("%5s  %s", percent_text(cause->of_total, number), path);
	fprintf(options.out, "%s%s%s%s\n", output_has_colour() ? COLOUR_NAME : "", title,
		output_has_colour() ? "\033[m" : "", after);
	free(title);
	free(after);
}

static void print_remark(const char *text)
{
	if (text)
		print_item(NULL, "", INDENT, text);
}

static const char *remark_on_terms(const struct cause *cause)
{
	if (cause->through_parent && cause->n_terms > 1)
		return "A remainder: sampled through its parent, less its larger siblings.";
	if (cause->through_parent)
		return "A remainder: sampled through its parent, which holds little else.";
	if (cause->n_terms > 1)
		return "What its parts leave: sampled whole, less the larger parts.";
	return NULL;
}

static const char *remark_on_lines(const struct inquiry *inquiry, const struct cause *cause)
{
	if (!inquiry->wants_lines || !cause->functions->place->function)
		return NULL;
	if (!cause->marks)
		return "It has no marked event, so only the function can be trusted.";
	if (!inquiry->lines.path)
		return "The last run did not end well, so only the function can be trusted.";
	if (!cause->functions->n_lines)
		return "Too few marked samples, so only the function can be trusted.";
	if (cause->marks->of_kind)
		return "These mark its kind of instruction, whether that stalled or not.";
	return NULL;
}

static void print_cause(const struct inquiry *inquiry, const struct cause *cause, int rows)
{
	print_title(cause);
	print_remark(cause->advice);
	if (cause->n_functions) {
		print_places(inquiry, cause, rows);
		print_remark(remark_on_lines(inquiry, cause));
		print_remark(remark_on_terms(cause));
	} else if (inquiry->functions.path) {
		fprintf(options.out,
			"%*sToo few samples (%zu) to name a function: try a longer run.\n", INDENT,
			"", cause->samples);
	}
}

static void print_data(const char *what, const char *command, const char *path)
{
	char *word = path ? shell_word(path) : NULL;

	if (word)
		fprintf(options.out, "%s: perf %s -i %s\n", what, command, safe(word));
	free(word);
}

static void print_notes(const char *notes)
{
	char *copy = notes ? format("%s", notes) : NULL;

	for (char *rest = copy; rest;)
		print_item(NULL, "note:", (int)strlen("note: "), safe(strsep(&rest, "\n")));
	free(copy);
}

static void print_all(const struct inquiry *inquiry, int rows, bool spaced)
{
	const struct xpmu_value count = { .kind = XPMU_VALUE_EVENT };
	double cycles = round(inquiry->cpi * inquiry->instructions);
	char number[NUMBER_MAX];

	if (inquiry->n_causes)
		fprintf(options.out, "Where %s cycles went, at %.2f for each instruction:\n%s",
			number_text(&count, cycles, true, number), inquiry->cpi,
			spaced ? "\n" : "");
	for (size_t i = 0; i < inquiry->n_causes; i++) {
		print_cause(inquiry, &inquiry->causes[i], rows);
		fputs(spaced ? "\n" : "", options.out);
	}
	print_data("All functions", "report", inquiry->functions.path);
	print_data("All instructions", "annotate", inquiry->lines.path);
	print_notes(inquiry->notes);
}

static size_t lines_taken(const struct inquiry *inquiry, int rows, bool spaced)
{
	FILE *out = options.out;
	size_t size, n = 0;
	char *text;

	options.out = must(open_memstream(&text, &size));
	print_all(inquiry, rows, spaced);
	fclose(options.out);
	options.out = out;
	for (size_t i = 0; i < size; i++)
		n += text[i] == '\n';
	free(text);
	return n;
}

/* Gives up rows, then the blank lines, then more rows, until the report fits. */
void inquiry_print(const struct inquiry *inquiry)
{
	int rows = MOST_ROWS;
	bool spaced = true;

	/* It keeps its first answer, which must not be that of a trial. */
	output_width();
	while (rows > 1 && lines_taken(inquiry, rows, spaced) > SCREEN_LINES) {
		if (spaced && rows == 3)
			spaced = false;
		else
			rows--;
	}
	print_all(inquiry, rows, spaced);
}
