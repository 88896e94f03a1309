// SPDX-License-Identifier: GPL-2.0
/* Events and metrics, a line each. The widths are fixed, so that intervals line up. */

#include <math.h>
#include <time.h>

#include "buffer.h"
#include "text.h"

#define CLOCK_WIDTH 12
#define TIME_WIDTH 9
#define COUNT_WIDTH 19
#define SPREAD_WIDTH 8
#define SHARE_WIDTH 7

struct layout {
	size_t n_shared; /* the bytes that start each line: the times of an interval */
	bool has_clock, has_spread;
};

static struct buffer line;

const char *clock_text(double clock)
{
	static char text[CLOCK_WIDTH + 1];
	static time_t minute = -1;
	time_t second = (time_t)fmin(clock, sizeof(time_t) > 4 ? 1e11 : INT32_MAX);
	int milliseconds = (int)fmin((clock - (double)second) * 1000, 999);
	struct tm local = {};

	/* localtime_r() would take most of the time of an interval. */
	if (second / 60 != minute) {
		minute = second / 60;
		localtime_r(&second, &local);
		strftime(text, sizeof(text), "%H:%M:00.000", &local);
	}
	text[6] = (char)('0' + second % 60 / 10);
	text[7] = (char)('0' + second % 10);
	for (int i = 11; i > 8; i--, milliseconds /= 10)
		text[i] = (char)('0' + milliseconds % 10);
	return text;
}

static void put_right(const char *text, size_t width)
{
	size_t length = strlen(text), padding = length < width ? width - length : 0;
	char *at = buffer_extend(&line, padding + length + 1);

	memset(at, ' ', padding);
	*stpcpy(at + padding, text) = ' ';
}

static struct layout start_list(const struct xpmu_section *section)
{
	struct layout layout = { .has_spread = most_runs(section) > 1 };
	struct xpmu_cell time;

	line.length = 0;
	if (!print_options.by_interval)
		return layout;
	layout.has_clock = section->clock > 0;
	if (layout.has_clock)
		put_right(clock_text(section->clock), CLOCK_WIDTH);
	xpmu_cell_number(&time, NULL, section->time, 3);
	put_right(time.text ?: "", TIME_WIDTH);
	layout.n_shared = line.length;
	return layout;
}

static void print_heading(const struct layout *layout, const char *number, const char *name)
{
	if (layout->has_clock)
		fprintf(options.out, "%*s ", CLOCK_WIDTH, "CLOCK");
	if (layout->n_shared)
		fprintf(options.out, "%*s ", TIME_WIDTH, "TIME");
	fprintf(options.out, "%*s ", COUNT_WIDTH, number);
	if (layout->has_spread)
		fprintf(options.out, "%*s ", SPREAD_WIDTH, "SPREAD");
	fprintf(options.out, "%*s %s\n", SHARE_WIDTH, "COUNTED", name);
}

static void print_row(const struct layout *layout, const struct xpmu_value *value,
		      const char *number, const char *name, const char *unit)
{
	char text[NUMBER_MAX];

	line.length = layout->n_shared;
	put_right(number, COUNT_WIDTH);
	if (layout->has_spread)
		put_right(spread_text(value, text), SPREAD_WIDTH);
	put_right(percent_text(value->share, text), SHARE_WIDTH);
	buffer_add(&line, name);
	marks_text(value, text);
	/* Intervals would be hard to follow if their lines wrapped. */
	if (unit && (!layout->n_shared ||
		     line.length + strlen(unit) + strlen(text) + strlen(" ()  ") <= text_width())) {
		buffer_add(&line, " (");
		buffer_add(&line, unit);
		buffer_add(&line, ")");
	}
	if (*text) {
		buffer_add(&line, "  ");
		buffer_add(&line, text);
	}
	buffer_add(&line, "\n");
	fwrite(line.text, 1, line.length, options.out);
}

bool print_list(const struct xpmu_section *section, bool heading)
{
	char number[NUMBER_MAX];
	struct layout layout = start_list(section);
	size_t n_printed = 0;

	for (int metrics = 0; metrics < 2; metrics++) {
		/* Intervals make one long list. Otherwise the metrics get their own. */
		bool needs_heading = heading && !(layout.n_shared && n_printed);

		for (size_t i = 0; i < section->n_values; i++) {
			const struct xpmu_value *value = &section->values[i];

			if (!is_listed(value) || (value->kind != XPMU_VALUE_EVENT) != metrics)
				continue;
			if (needs_heading && n_printed)
				fputc('\n', options.out);
			if (needs_heading)
				print_heading(&layout, metrics ? "VALUE" : "COUNT",
					      metrics ? "METRIC" : "EVENT");
			needs_heading = false;
			print_row(&layout, value, number_text(value, value->value, false, number),
				  value_name(value), long_unit(value));
			n_printed++;
		}
	}
	return n_printed;
}

void print_causes(const struct xpmu_section *section, const struct tree *tree, bool heading)
{
	const struct xpmu_value *root = tree->branches->value;
	char number[NUMBER_MAX];
	struct layout layout = start_list(section);

	if (heading)
		print_heading(&layout, "VALUE", "CPI, AND ITS LARGEST CAUSES");
	print_row(&layout, root, number_text(root, root->value, false, number), value_name(root),
		  NULL);
	for (size_t i = 0; i < ARRAY_SIZE(tree->causes) && tree->causes[i]; i++) {
		const struct branch *cause = tree->causes[i];
		char *name = cause_label(cause);

		print_row(&layout, cause->value, percent_text(cause->value->of_total, number), name,
			  NULL);
		free(name);
	}
}
