// SPDX-License-Identifier: GPL-2.0
/* The report in JSON, which leaves nothing out. See pmuctl-why(1). */

#include <inttypes.h>

#include "inquiry.h"
#include "json.h"
#include "report/print.h"
#include "report/words.h"

static void record_percent(struct json_object *record, const char *key, double fraction)
{
	record_number(record, key, 100 * fraction, 2);
}

static struct json_object *new_array(struct json_object *record, const char *key)
{
	struct json_object *array = must(json_object_new_array());

	record_add(record, key, array);
	return array;
}

static struct json_object *line_record(const struct inquiry *inquiry, const struct line *line)
{
	struct json_object *record = record_new();

	record_printf(record, "offset", "0x%" PRIx64, line->place->offset);
	record_text(record, "source", line->place->source);
	record_percent(record, "percent_of_function", line->of_function);
	record_number(record, "samples", (double)line->samples, 0);
	record_text(record, "flags", xpmu_flag_words(inquiry->lines.gap ? XPMU_PARTIAL : 0));
	return record;
}

static struct json_object *function_record(const struct inquiry *inquiry, const struct cause *cause,
					   const struct function *function)
{
	struct json_object *record = record_new(), *lines;

	record_text(record, "name", function->place->function);
	record_text(record, "file", function->place->file);
	record_percent(record, "percent", function->of_cause * cause->of_total);
	record_percent(record, "percent_of_cause", function->of_cause);
	record_number(record, "samples", (double)function->samples, 0);
	record_text(record, "flags", xpmu_flag_words(cause->flags));
	lines = new_array(record, "lines");
	for (size_t i = 0; i < function->n_lines; i++)
		array_add(lines, line_record(inquiry, &function->lines[i]));
	return record;
}

static struct json_object *term_record(const struct inquiry *inquiry, const struct term *term)
{
	struct json_object *record = record_new();

	record_text(record, "name", term->event);
	record_number(record, "weight", term->weight, 3);
	record_number(record, "period", (double)inquiry->periods[term->index], 0);
	record_number(record, "samples", (double)inquiry->functions.totals[term->index].samples, 0);
	return record;
}

static void record_marks(struct json_object *record, const struct marks *marks)
{
	char *events = marks ? format("%s", marks->events) : NULL;

	for (char *at = events; at && (at = strchr(at, ' '));)
		*at = '\n';
	record_list(record, "marked_events", events);
	if (marks)
		record_text(record, "precision", marks->of_kind ? "kind" : "instruction");
	else
		record_text(record, "precision", "function");
}

static struct json_object *cause_record(const struct inquiry *inquiry, const struct cause *cause)
{
	struct json_object *record = record_new(), *array;

	record_text(record, "name", cause->value->name);
	record_text(record, "label", cause->path);
	record_percent(record, "percent", cause->of_total);
	record_text(record, "flags", xpmu_flag_words(cause->value->flags));
	record_text(record, "advice", cause->advice);
	record_number(record, "samples", (double)cause->samples, 0);
	record_bool(record, "through_parent", cause->through_parent);
	array = new_array(record, "events");
	for (size_t i = 0; inquiry->functions.path && i < cause->n_terms; i++)
		array_add(array, term_record(inquiry, &cause->terms[i]));
	record_marks(record, inquiry->lines.path ? cause->marks : NULL);
	array = new_array(record, "functions");
	for (size_t i = 0; i < cause->n_functions; i++)
		array_add(array, function_record(inquiry, cause, &cause->functions[i]));
	return record;
}

void inquiry_print_json(const struct inquiry *inquiry)
{
	const struct report first_run = { &inquiry->counts, 1, .notes = inquiry->notes };
	struct json_object *record = record_new();

	record_number(record, "cycles", inquiry->cpi * inquiry->instructions, 0);
	record_number(record, "instructions", inquiry->instructions, 0);
	record_number(record, "runs", (double)inquiry->n_runs, 0);
	record_text(record, "data", inquiry->functions.path);
	record_text(record, "lines_data", inquiry->lines.path);
	json_array("why");
	json_put(record);

	json_array("causes");
	for (size_t i = 0; i < inquiry->n_causes; i++)
		json_put(cause_record(inquiry, &inquiry->causes[i]));
	print_report(&first_run);
}
