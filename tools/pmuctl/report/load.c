// SPDX-License-Identifier: GPL-2.0

#include <json-c/json.h>
#include <math.h>

#include "draft.h"
#include "load.h"
#include "reader.h"
#include "series.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct loader {
	struct reader reader;
	take_period *take;
	void *context;
	bool adds_intervals;

	struct draft period;
	size_t n_records, section; /* in the period; and that of the last record */
	struct record first_of_run, last;
	struct series series;
	bool is_guess; /* no clock or heading says whether the last period starts a run */
	size_t n_others, first_other;
};

/* Reads a line into reader->text, with its end. */
static bool keep_line(struct reader *reader)
{
	int c;

	reader->text.length = 0;
	reader->line = reader->n_lines + 1;
	do {
		c = reader_byte(reader);
		if (c != EOF)
			reader_keep(reader, c);
		/* JSON may be all on one line, and above the limit. */
	} while (c != EOF && c != '\n' && c != '\r' && c != '{');
	return reader->text.length;
}

/* Passes over what precedes the report, such as a title or the command's own messages. */
static void find_start(struct reader *reader)
{
	while (keep_line(reader)) {
		char *line = reader->text.text;

		if (!strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
			line += strlen(BYTE_ORDER_MARK);
		if (!strncmp(line, NOTE_START, strlen(NOTE_START))) {
			line[strcspn(line, "\r\n")] = '\0';
			reader_note(reader, line + strlen(NOTE_START));
			continue;
		}
		reader->separator = csv_separator(line);
		if (reader->separator || line[strspn(line, " \t[")] == '{') {
			buffer_add(&reader->ahead, line);
			reader->n_lines = reader->line - 1;
			return;
		}
	}
	fail("%s is not a report in CSV or JSON, as pmuctl stat saves it with -x, or --json",
	     reader->path);
}

static bool is_same_owner(const struct xpmu_section *a, const struct xpmu_section *b)
{
	return a->part == b->part && a->scope == b->scope && a->region == b->region &&
	       a->thread == b->thread;
}

static bool is_same_row(const struct record *a, const struct record *b)
{
	return a->value.name == b->value.name && is_same_owner(&a->section, &b->section);
}

/* In one run, a region has one time for each thread, and one row for an event in a group. */
static bool repeats_region(struct loader *loader, const struct record *record)
{
	const struct xpmu_section *now = &record->section, *last = &loader->last.section;
	const struct record *first = &loader->first_of_run;
	size_t known;

	if (is_same_owner(now, last))
		return now->time != last->time;
	if (is_same_row(record, first) && record->value.group == first->value.group &&
	    record->value.kind == first->value.kind && record->value.node == first->value.node)
		return true;
	known = draft_section(&loader->period, now);
	return now->time != loader->period.sections[known].time;
}

static struct period_times times_of(const struct record *record)
{
	return (struct period_times){ record->section.time, record->value.enabled };
}

static bool guess_new_run(struct loader *loader, const struct record *record)
{
	loader->is_guess = true;
	if (!is_same_row(record, &loader->first_of_run) ||
	    !series_is_new_run(&loader->series, times_of(record)))
		return false;
	reader_note(&loader->reader,
		    "without an exact clock, runs were told from intervals by their enabled times");
	return true;
}

/* Runs are told from intervals by when they began, by a heading, or else by their times. */
static bool starts_run(struct loader *loader, const struct record *record)
{
	const struct xpmu_section *now = &record->section, *last = &loader->last.section;
	const struct reader *reader = &loader->reader;

	if (!now->region != !last->region)
		return true;
	if (now->clock && last->clock && !now->region) {
		double shift = fabs((now->clock - now->time) - (last->clock - last->time));
		double error = record->clock_error + loader->last.clock_error + 1e-5;

		/* A rounded clock may hide that a run began after the last one's end. */
		if (shift > error || shift + error < last->time)
			return shift > error;
	}
	if (reader->follows_heading && is_same_row(record, &loader->first_of_run) &&
	    (reader->separator || now->region || now->time <= last->time))
		return true;
	if (now->region)
		return repeats_region(loader, record);
	if (now->time < last->time && !reader->follows_heading)
		refuse(reader, "the time goes back: sort by it, or put a heading before each run");
	if (now->time <= last->time)
		return now->time < last->time;
	/* -r does not go with -I. */
	return record->value.runs > 1 || guess_new_run(loader, record);
}

static void end_period(struct loader *loader, bool ends_run)
{
	if (ends_run && loader->adds_intervals && series_is_ambiguous(&loader->series))
		fail("%s: without an exact clock, its periods may be runs or intervals: %s",
		     loader->reader.path,
		     "keep the clock's decimals, or put a CSV heading before each run");
	draft_notes(&loader->period, loader->reader.notes.length ? loader->reader.notes.text : "");
	loader->reader.notes.length = 0;
	loader->take(draft_report(&loader->period), ends_run, loader->context);
	draft_clear(&loader->period);
	loader->n_records = 0;
}

static void add_record(struct loader *loader, const struct record *record)
{
	const struct xpmu_section *section = &record->section, *last = &loader->last.section;
	bool is_first;

	if (loader->n_records && record->has_time != loader->last.has_time)
		refuse(&loader->reader, "of this record and the last, only one has a time");
	loader->is_guess = false;
	is_first = !loader->n_records || starts_run(loader, record);
	if (loader->n_records && (is_first || (!section->region && section->time != last->time)))
		end_period(loader, is_first);
	if (is_first) {
		loader->first_of_run = *record;
		series_start(&loader->series, times_of(record), loader->is_guess);
	} else if (loader->is_guess) {
		series_add(&loader->series, times_of(record));
	}
	if (loader->n_records && section->pmu != last->pmu)
		refuse(&loader->reader, "one period has records of two PMUs");
	if (!loader->n_records || !is_same_owner(section, last))
		loader->section = draft_section(&loader->period, section);
	if (++loader->n_records > MAX_PERIOD_RECORDS)
		refuse(&loader->reader, "one period is above the limit of %d records",
		       MAX_PERIOD_RECORDS);
	if (record->kind == RECORD_VALUE)
		draft_value(&loader->period, loader->section, &record->value);
	loader->last = *record;
	loader->reader.follows_heading = false;
}

static void read_records(struct loader *loader)
{
	struct reader *reader = &loader->reader;
	struct record record;

	while (reader->separator ? read_csv(reader) : read_json(reader)) {
		decode_record(reader, &record);
		if (record.kind == RECORD_NOTE)
			reader_note(reader, reader->fields[FIELD_message]	?:
						    reader->fields[FIELD_cause] ?:
										  "");
		else if (record.kind != RECORD_OTHER)
			add_record(loader, &record);
		else if (!loader->n_others++)
			loader->first_other = reader->line;
	}
}

static void end_file(struct loader *loader)
{
	struct reader *reader = &loader->reader;
	char *note;

	/* A program that entered no region leaves only notes. */
	if (!loader->n_records && (!reader->notes.length || !reader->separator))
		fail("%s holds no counts", reader->path);
	if (loader->n_others) {
		note = format("%s:%zu: left out, since it is no record%s", reader->path,
			      loader->first_other,
			      loader->n_others > 1 ? "; so are later lines" : "");
		reader_note(reader, note);
		free(note);
	}
	end_period(loader, true);
}

void load_file(const char *path, bool adds_intervals, take_period *take, void *context)
{
	struct loader loader = { .take = take,
				 .context = context,
				 .adds_intervals = adds_intervals };
	struct reader *reader = &loader.reader;
	bool is_stdin = !strcmp(path, "-");

	reader->path = is_stdin ? "standard input" : path;
	reader->file = is_stdin ? stdin : fopen(path, "re");
	if (!reader->file)
		fail("cannot read %s: %m", path);
	find_start(reader);
	read_records(&loader);
	end_file(&loader);

	if (!is_stdin)
		fclose(reader->file);
	if (reader->tokener)
		json_tokener_free(reader->tokener);
	free(reader->separator);
	free(reader->first_separator);
	free(reader->columns);
	free(reader->ahead.text);
	free(reader->text.text);
	free(reader->notes.text);
}
