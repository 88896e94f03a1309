// SPDX-License-Identifier: GPL-2.0
/* pmuctl why: one run counts and picks the causes, the next samples them, a third their marks. */

#include <unistd.h>

#include "record/file.h"
#include "record/perf.h"
#include "record/recording.h"
#include "report/index.h"
#include "report/words.h"
#include "run/command.h"
#include "run/measure.h"
#include "stat/destination.h"
#include "why/inquiry.h"

/* For each run, where no command or --timeout says */
#define DEFAULT_SECONDS 5

enum {
	OPTION_LINES = OPTION_AFTER_SUBJECT,
	OPTION_DATA,
};

static struct {
	bool lines;
	const char *output, *data;
} given;

/* Before the first run, so that the command never runs in vain */
static void require_sampling(const struct subject *subject)
{
	struct recording recording;

	if (!strcmp(xpmu_name(selected_pmu()), "x86_tsc"))
		fail("why needs counters that pmuctl knows: see 'pmuctl status'; 'pmuctl record cpu-clock' shows where the time goes");
	recording_init(&recording, subject);
	recording_add(&recording, "instructions");
	recording_plan(&recording);
	recording_free(&recording);
	perf_require();
}

/* JSON on standard error must stay JSON, unless a person is reading it. */
static void announce(const struct inquiry *inquiry)
{
	const struct subject *subject = &inquiry->subject;
	const char *then = given.lines ? "to sample, and for --lines" : "and then to sample";

	if (options.json && !given.output && !isatty(STDERR_FILENO))
		return;
	if (subject->command)
		dprintf(STDERR_FILENO, "pmuctl: the command will run %s: to count, %s\n",
			given.lines ? "three times" : "twice", then);
	else
		dprintf(STDERR_FILENO, "pmuctl: watching %s for %g s: to count, %s\n",
			given.lines ? "three times" : "twice", subject->timeout, then);
}

static void keep_counts(const struct report *report, void *context)
{
	const struct xpmu_section *section = report->sections;
	struct xpmu_value *values = must(calloc(section->n_values, sizeof(*values)));
	struct inquiry *inquiry = context;

	for (size_t i = 0; i < section->n_values; i++) {
		struct xpmu_value *value = &values[i];

		*value = section->values[i];
		value->name = intern(value->name);
		value->cause = intern(value->cause);
	}
	inquiry->counts = *section;
	inquiry->counts.values = values;
	inquiry_note(inquiry, report->notes);
}

static char *explain_no_cause(const struct xpmu_section *counts)
{
	for (size_t i = 0; i < counts->n_values; i++) {
		const struct xpmu_value *value = &counts->values[i];

		/* A group that had no turn is told to use an option that only stat has. */
		if (value->state == XPMU_NOT_COUNTED && value->cause &&
		    !strstr(value->cause, "--exact"))
			return format("no cause can be named, since %s was not counted: %s",
				      value->name, value->cause);
	}
	return format("too little was counted to name a cause: try a longer run");
}

static int count(struct inquiry *inquiry, struct xpmu_request *request)
{
	const struct measurement measurement = {
		.request = request,
		.how = inquiry->subject.how,
		.command = inquiry->subject.command,
		.timeout = inquiry->subject.timeout,
		.deliver = keep_counts,
		.context = inquiry,
	};
	int status = measure(&measurement);

	causes_choose(inquiry, request);
	for (size_t i = 0; i < inquiry->n_causes; i++) {
		const struct xpmu_value *value = inquiry->causes[i].value;
		const char *mark = xpmu_flag_words(value->flags & XPMU_PARTIAL ?: XPMU_APPROXIMATE);

		if (value->cause && value->flags & (XPMU_PARTIAL | XPMU_APPROXIMATE))
			inquiry_give_note(inquiry, format("%s: %s", mark, value->cause));
	}
	if (!inquiry->n_causes)
		inquiry_give_note(inquiry, explain_no_cause(&inquiry->counts));
	return status;
}

static size_t runs_planned(void)
{
	return given.lines ? 3 : 2;
}

static void begin_run(struct inquiry *inquiry)
{
	announce_run(++inquiry->n_runs, runs_planned());
}

static bool went_well(struct inquiry *inquiry, int status)
{
	if (!status && !signals_interrupted())
		return true;
	inquiry_give_note(inquiry,
			  describe_last_run(inquiry->n_runs, runs_planned(), inquiry->n_runs > 1));
	return false;
}

/* Returns whether any cause has them. */
static bool find_marks(struct inquiry *inquiry)
{
	bool found = false;

	for (size_t i = 0; i < inquiry->n_causes; i++) {
		struct cause *cause = &inquiry->causes[i];

		cause->marks = cause->n_functions ? marks_of(cause->value->name) : NULL;
		found |= !!cause->marks;
	}
	return found;
}

static int investigate(struct inquiry *inquiry, struct xpmu_request *request, const char *data)
{
	int status;

	begin_run(inquiry);
	status = count(inquiry, request);
	if (!went_well(inquiry, status) || !inquiry->n_causes)
		return status;

	begin_run(inquiry);
	status = sample_causes(inquiry, data);
	if (!went_well(inquiry, status))
		return status;
	blame_functions(inquiry);
	if (!given.lines || !find_marks(inquiry))
		return 0;

	begin_run(inquiry);
	status = sample_marks(inquiry, data_file_create_beside(data, "lines"));
	if (went_well(inquiry, status))
		blame_lines(inquiry);
	return status;
}

static void free_inquiry(struct inquiry *inquiry)
{
	for (size_t i = 0; i < inquiry->n_causes; i++)
		free(inquiry->causes[i].functions);
	profile_free(&inquiry->functions);
	profile_free(&inquiry->lines);
	free((void *)inquiry->counts.values);
	free(inquiry->notes);
}

static int run(const struct arguments *arguments)
{
	struct inquiry inquiry = { .wants_lines = given.lines };
	struct subject *subject = &inquiry.subject;
	struct xpmu_request *request;
	const char *data;
	int status;

	subject_read(subject, arguments);
	if (arguments->n_words)
		fail("why picks its own events; to sample '%.200s', use 'pmuctl record'",
		     arguments->words[0]);
	if (!subject->command && !subject->timeout)
		subject->timeout = DEFAULT_SECONDS;
	require_sampling(subject);
	request = causes_request(arguments);
	xpmu_request_default_modes(request, subject->modes);
	destination_open(given.output, false);
	data = data_file_create(given.data, "why");

	announce(&inquiry);
	if (subject->command)
		inquiry_note(&inquiry, input_mark());
	status = investigate(&inquiry, request, data);

	destination_begin();
	signals_writing(true);
	if (options.json)
		inquiry_print_json(&inquiry);
	else
		inquiry_print(&inquiry);
	destination_flush();
	signals_writing(false);
	free_inquiry(&inquiry);
	xpmu_request_free(request);
	return status;
}

static void option(int key, const char *value)
{
	if (key == 'o')
		given.output = value;
	else if (key == OPTION_DATA)
		given.data = value;
	else if (key == OPTION_LINES)
		given.lines = true;
	else
		subject_option(key, value);
}

static const char *hint(const char *unknown)
{
	return "a command's own options go after '--'";
}

static const struct option long_options[] = {
	COMMON_OPTIONS,
	SUBJECT_OPTIONS,
	{ "lines", no_argument, NULL, OPTION_LINES },
	{ "data", required_argument, NULL, OPTION_DATA },
	{ "output", required_argument, NULL, 'o' },
	{},
};

const struct command why_command = {
	.name = "why",
	.summary = "find why a program is slow, and in which functions",
	.help = "Usage: pmuctl why [OPTION]... [-- COMMAND [ARGUMENT]...]\n"
		"\n"
		"Runs the command twice. The first run counts where the cycles go, and the second\n"
		"has perf sample the largest causes. Without a command, a run lasts 5 seconds.\n"
		"The report goes to standard error. Exits with the command's status, or 125 if\n"
		"pmuctl fails.\n"
		"\n"
		"      --lines                run once more, for instructions and source lines\n" SUBJECT_HELP
		"The results:\n"
		"  -o, --output FILE          write the report to FILE ('-' is standard output)\n"
		"      --data FILE            keep the samples in this new file, not why[-N].data\n"
		"\n"
		"Examples:\n"
		"  pmuctl why -- ./solver\n"
		"  pmuctl why --lines -p 1234 --timeout 2000\n",
	.short_options = "o:" TARGET_LETTERS,
	.long_options = long_options,
	.option = option,
	.hint = hint,
	.wraps_command = true,
	.run = run,
};
