// SPDX-License-Identifier: GPL-2.0
/* A judgement, for people. */

#include "advice.h"

static void print_placement(const struct judgement *result)
{
	char label[SPELLING_MAX], *presets = preset_names(&result->group);
	unsigned int member = 0;

	print_item(COLOUR_GOOD, "ok:", 0, "the group fits");
	for (size_t i = 0; i < result->specs.n; i++) {
		const struct spec *spec = &result->specs.spec[i];
		char *counter;

		if (spec->tsc) {
			printf("  %-32s no counter\n", spec_label(spec, label));
			continue;
		}
		counter = counter_names(BIT(result->verdict.counter[member]), "");
		printf("  %-32s %s", spec_label(spec, label), counter);
		if (result->verdict.code[member] != spec->code)
			printf(", as 0x%llx", result->verdict.code[member]);
		putchar('\n');
		member++;
		free(counter);
	}
	if (presets)
		print_item(NULL, "IBM groups:", 2, join_lines(presets, ' '));
	free(presets);
}

static void print_conflict(const struct judgement *result)
{
	struct advice advice[MAX_ADVICE];
	size_t n = advise(result, advice);

	print_item(COLOUR_BAD, "conflict:", 2, result->reason);
	for (size_t i = 0; i < n; i++) {
		const char *events = advice[i].events;
		char *line = format("%s%s%s", i ? "or " : "", advice[i].text, events ? ":" : "");

		print_item(NULL, "", 0, line);
		if (events)
			printf("  perf stat -e '%s' ...\n", events);
		free(line);
	}
	advice_free(advice, n);
}

void print_judgement(const struct judgement *result)
{
	char *notes = specs_notes(&result->specs);

	if (result->fits)
		print_placement(result);
	else
		print_conflict(result);
	if (notes)
		print_item(NULL, "note:", sizeof("note:"), notes);
	if (*result->kernel)
		print_item(NULL, "kernel:", 2, result->kernel);
	free(notes);
}

void print_verdict_line(const struct judgement *result)
{
	fputs_unlocked(result->good ? "ok" : "conflict", stdout);
	if (!result->fits) {
		fputs_unlocked(": ", stdout);
		fputs_unlocked(result->reason, stdout);
	}
	if (*result->kernel)
		printf("; kernel: %s", result->kernel);
	putchar_unlocked('\n');
}
