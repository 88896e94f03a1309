// SPDX-License-Identifier: GPL-2.0
/* pmuctl record */

#include <linux/perf_event.h>

#include "json.h"
#include "record/file.h"
#include "record/marks.h"
#include "record/perf.h"
#include "record/recording.h"
#include "report/records.h"
#include "report/words.h"
#include "run/command.h"
#include "shell.h"

/*
 * A row counts cycles, so its rate has a bound, and a fixed period serves. Any other
 * event's rate is unknown, so the kernel adapts its period to a frequency.
 */
#define ROW_PERIOD 1000003
#define SAMPLES_PER_SECOND 1999
#define LEAST_FREQUENCY 97

enum {
	OPTION_DRY_RUN = OPTION_AFTER_SUBJECT,
	OPTION_LINES,
};

static struct {
	bool dry_run, lines;
	const char *output, *period, *frequency;
} given;

static char *notes;

static uint64_t period_of(const struct xpmu_request *request, size_t index)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };

	xpmu_request_encode(request, index, &attr, NULL);
	return attr.sample_period;
}

/* An event that has a period keeps it. */
static void add_events(struct recording *recording, const char *events, const char *modifiers,
		       uint64_t period)
{
	char *copy = format("%s", events);

	for (char *rest = copy; rest;) {
		char *event = format("%s%s", strsep(&rest, "\n "), modifiers);
		size_t index = recording_add(recording, event);

		recording_set_period(recording, index,
				     period_of(recording->request, index) ?: period);
		free(event);
	}
	free(copy);
}

/* A line each, with the modifiers that the metric was given */
static char *causes_of(struct xpmu_request *request, const char *metric)
{
	char *events;

	insist(xpmu_metric_describe(request, metric, XPMU_METRIC_CAUSES, &events), NULL);
	if (!events)
		fail("no event raises @%s; 'pmuctl info @%s' lists those that it has", metric,
		     metric);
	return events;
}

static void add_marked_events(struct recording *recording, struct xpmu_request *request,
			      const char *row)
{
	const struct marks *marks = marks_of(row);
	char *causes;

	if (!marks)
		fail("@%s has no marked event on %s, so only its functions can be trusted: leave out --lines",
		     row, xpmu_name(selected_pmu()));
	if (marks->of_kind)
		append(&notes, "\n",
		       "the marks of @%s show instructions of its kind, stalled or not", row);
	/* The marks take the modifiers of the events that they stand for. */
	causes = causes_of(request, row);
	for (char *rest = causes; rest;)
		add_events(recording, marks->events, strchrnul(strsep(&rest, "\n"), ':'), 0);
	free(causes);
}

static void add_metric(struct recording *recording, struct xpmu_request *request,
		       const struct xpmu_metric *metric)
{
	char *causes = causes_of(request, metric->name);

	add_events(recording, causes, "",
		   metric->label && !given.period && !given.frequency ? ROW_PERIOD : 0);
	free(causes);
}

static void add_metrics(struct recording *recording, struct xpmu_request *request)
{
	struct xpmu_metric metric = { sizeof(metric) };
	char *remainders = NULL;

	for (size_t i = 0; i < xpmu_request_metrics(request); i++) {
		insist(xpmu_request_metric(request, i, &metric), NULL);
		if (given.lines)
			add_marked_events(recording, request, metric.name);
		else
			add_metric(recording, request, &metric);
		if (!given.lines && metric.flags & XPMU_METRIC_REMAINDER)
			append(&remainders, " ", "@%s", metric.name);
	}
	if (remainders)
		append(&notes, "\n",
		       "a remainder is sampled through its parent, so with its siblings: %s",
		       remainders);
	free(remainders);
}

static bool has_own_name(const struct xpmu_request *request, size_t index)
{
	char buffer[XPMU_SPELLING_MAX];

	return strstr(xpmu_request_spell(request, index, XPMU_STYLE_RAW, buffer), "name=");
}

/* A label from name= may be no event, or another one. */
static bool label_reads_back(const struct xpmu_request *request, size_t index, const char *label)
{
	struct perf_event_attr meant = { .size = sizeof(meant) }, read = meant;
	struct xpmu_request *trial;
	bool is_event;

	insist(xpmu_request_new(selected_pmu(), 0, &trial), NULL);
	is_event = !xpmu_request_add(trial, label, NULL) && xpmu_request_size(trial) == 1 &&
		   !xpmu_request_metrics(trial) && !xpmu_request_encode(trial, 0, &read, NULL) &&
		   !xpmu_request_encode(request, index, &meant, NULL);
	xpmu_request_free(trial);
	read.sample_period = meant.sample_period;
	return is_event && !memcmp(&meant, &read, sizeof(read));
}

/* The label is kept where it can be, since a name may have several codes to choose from. */
static void append_spelling(char **list, const struct xpmu_request *request, size_t index)
{
	char buffers[2][XPMU_SPELLING_MAX];
	const char *whole = xpmu_request_spell(request, index, XPMU_STYLE_PERF, buffers[0]);
	const char *label = xpmu_request_spell(request, index, XPMU_STYLE_LABEL, buffers[1]);
	bool keeps_label = !has_own_name(request, index) && label_reads_back(request, index, label);

	append(list, ",", "%s", keeps_label ? label : whole);
}

/* Adds the event at @first, with those that share its braces. Returns their number. */
static size_t add_plain_group(struct recording *recording, const struct xpmu_request *request,
			      size_t first)
{
	unsigned int braces = wanted_at(request, first).braces;
	char *list = NULL, *text;
	size_t n = 0, index;

	do {
		append_spelling(&list, request, first + n++);
	} while (braces && first + n < xpmu_request_size(request) &&
		 wanted_at(request, first + n).braces == braces);
	text = format(braces ? "{%s}" : "%s", list);
	index = braces ? recording_append(recording, text) : recording_add(recording, text);
	for (size_t i = 0; i < n; i++)
		recording_set_period(recording, index + i, period_of(request, first + i));
	free(text);
	free(list);
	return n;
}

static void add_plain_events(struct recording *recording, const struct xpmu_request *request)
{
	for (size_t i = 0; i < xpmu_request_size(request);)
		i += wanted_at(request, i).for_metric ? 1 : add_plain_group(recording, request, i);
}

/* Of a metric's events, only some are sampled. Without metrics, the request serves as it is. */
static void choose_events(struct recording *recording, const struct arguments *arguments)
{
	struct xpmu_request *request = read_request(arguments, 0, NULL), *spare = request;

	if (xpmu_request_metrics(request)) {
		/* First, so that a metric finds its event within the user's braces. */
		add_plain_events(recording, request);
		add_metrics(recording, request);
	} else if (given.lines) {
		fail("--lines is for rows of @cpi; a marked event (PM_MRK_...) needs no option");
	} else {
		spare = recording->request;
		recording->request = request;
		xpmu_request_default_modes(request, recording->subject->modes);
	}
	xpmu_request_free(spare);
}

/* Returns whether some event is left without a period. */
static bool choose_periods(struct recording *recording)
{
	uint64_t period = given.period ? option_number("-c", given.period, 1, INT64_MAX) : 0;
	bool needs_frequency = false;

	for (size_t i = 0; i < xpmu_request_size(recording->request); i++) {
		recording_set_period(recording, i, period_of(recording->request, i) ?: period);
		needs_frequency |= !period_of(recording->request, i);
	}
	return needs_frequency;
}

/* The events that count at one time share the samples of a second. */
static unsigned int choose_frequency(const struct recording *recording)
{
	size_t shared = SAMPLES_PER_SECOND * recording->n_groups / recording->n_events;

	if (given.frequency)
		return option_number("-F", given.frequency, 1, INT32_MAX);
	return shared > LEAST_FREQUENCY ? shared : LEAST_FREQUENCY;
}

static void prepare(struct recording *recording, const struct arguments *arguments)
{
	bool needs_frequency;

	choose_events(recording, arguments);
	needs_frequency = choose_periods(recording);
	recording_plan(recording);
	/* The plan may have added a partner. */
	if (needs_frequency || recording->n_events > xpmu_request_size(recording->request))
		recording->frequency = choose_frequency(recording);
	if (recording->notes)
		append(&notes, "\n", "%s", recording->notes);
	if (recording->n_groups > 1)
		append(&notes, "\n", "the events do not fit one group, so %zu groups take turns",
		       recording->n_groups);
}

static void print_command(const struct recording *recording)
{
	char *command = recording_command(recording);
	struct json_object *record;

	if (!options.json) {
		fprintf(options.out, "%s\n", command);
		free(command);
		return;
	}
	record = record_new();
	record_give(record, "command", command);
	record_text(record, "events", recording->events);
	record_number(record, "groups", (double)recording->n_groups, 0);
	record_text(record, "data", recording->path);
	json_array("record");
	json_put(record);
}

static int record(struct recording *recording)
{
	char *const *command = recording->subject->command;
	char *path;
	int status;

	perf_require();
	/* perf would only exit with 255. */
	if (command && !is_program(command[0])) {
		options.failure_status = EXIT_NOT_FOUND;
		fail("cannot run '%s': there is no such program", command[0]);
	}
	recording->path = data_file_create(given.output, "perf");
	recording->quiet = options.json;
	status = recording_run(recording);
	if (options.json) {
		print_command(recording);
		return status;
	}
	path = shell_word(recording->path);
	fprintf(options.out, "To see where:\n  perf report -i %s\n", safe(path));
	free(path);
	return status;
}

static int run(const struct arguments *arguments)
{
	struct recording recording;
	struct subject subject;
	int status = 0;

	if (given.dry_run)
		options.out = stdout;
	if (given.period && given.frequency)
		fail("-c and -F do not go together");
	subject_read(&subject, arguments);
	recording_init(&recording, &subject);
	prepare(&recording, arguments);

	if (given.dry_run) {
		recording.path = data_file_name(given.output, "perf");
		print_command(&recording);
	} else {
		status = record(&recording);
	}
	records_end(notes);
	free(notes);
	recording_free(&recording);
	return status;
}

static void option(int key, const char *value)
{
	switch (key) {
	case 'c':
		given.period = value;
		break;
	case 'F':
		given.frequency = value;
		break;
	case 'o':
		given.output = value;
		break;
	case OPTION_DRY_RUN:
		given.dry_run = true;
		break;
	case OPTION_LINES:
		given.lines = true;
		break;
	default:
		subject_option(key, value);
	}
}

static const char *hint(const char *unknown)
{
	return "a command's own options go after '--'; for more of perf record's, edit the line that --dry-run prints";
}

static const struct option long_options[] = {
	COMMON_OPTIONS,
	EVENT_OPTION,
	FILE_OPTION,
	METRICS_OPTION,
	SUBJECT_OPTIONS,
	{ "count", required_argument, NULL, 'c' },
	{ "freq", required_argument, NULL, 'F' },
	{ "output", required_argument, NULL, 'o' },
	{ "dry-run", no_argument, NULL, OPTION_DRY_RUN },
	{ "lines", no_argument, NULL, OPTION_LINES },
	{},
};

const struct command record_command = {
	.name = "record",
	.summary = "sample an event, a metric or a row of @cpi, for perf report",
	.help = "Usage: pmuctl record [OPTION]... EVENT|@METRIC... [-- COMMAND [ARGUMENT]...]\n"
		"\n"
		"Picks the events and their periods, checks that they can be sampled together,\n"
		"and runs perf record. Exits with the command's status, or 125 if pmuctl fails.\n"
		"\n"
		"What to sample:\n"
		"  -e, --event LIST           events, for those used to perf\n"
		"  -M NAME                    a metric or a set of them, as @NAME\n"
		"  -f, --file FILE            read events from FILE ('-' reads standard input)\n"
		"      --metrics FILE         read formulas of your own from FILE\n"
		"      --lines                for a row, its marked events: exact instructions\n"
		"  -c, --count N              take a sample for every N events\n"
		"  -F, --freq N               take N samples of each event in a second\n" SUBJECT_HELP
		"The samples:\n"
		"  -o, --output FILE          write to this new file, not to perf[-N].data\n"
		"      --dry-run              print the perf command, and run nothing\n"
		"\n"
		"Examples:\n"
		"  pmuctl record @l1d_mpki -- ./solver\n"
		"  pmuctl record --dry-run PM_LD_MISS_L1 PM_BR_MPRED_CMPL -p 1234\n",
	.short_options = "c:e:f:F:M:o:" TARGET_LETTERS,
	.long_options = long_options,
	.option = option,
	.hint = hint,
	.wraps_command = true,
	.run = run,
};
