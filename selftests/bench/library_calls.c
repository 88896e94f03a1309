// SPDX-License-Identifier: GPL-2.0
/*
 * Each call of the library on this machine, for a small and a large request of POWER9's.
 * The events are drawn at random, and those that are counted are software events.
 */

#include <err.h>
#include <linux/perf_event.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <xpmu.h>

#include "base/sys.h"
#include "draw.h"

#define PMU "power9"
#define ROUNDS 3
#define ROUND_NS 2000000

struct input {
	const char *what;
	unsigned int n_events, n_in_group, n_formulas;
	const char *metrics, *one_metric;
	const char *counted;
	enum xpmu_target target;
};

static const struct input *input;
static const struct xpmu *xpmu;

struct stopwatch {
	u64 start, runs, next_look;
	unsigned int round;
	double best;
};

/* Whether to run again. It reads the clock ever more rarely. */
static bool goes_on(struct stopwatch *watch)
{
	u64 now;

	if (watch->runs++ < watch->next_look)
		return true;
	now = xpmu_sys_nanoseconds();
	watch->next_look = 2 * watch->runs - 1;
	if (watch->start && now - watch->start < ROUND_NS)
		return true;
	if (watch->start)
		watch->best = fmin(watch->best, (double)(now - watch->start) / (watch->runs - 1));
	watch->start = now;
	watch->runs = watch->next_look = 1;
	return watch->round++ < ROUNDS;
}

static void print_row(const char *call, double nanoseconds)
{
	call += *call == '(';
	printf("`%.*s`, %s\tns\t%.0f\t-\t-\t-\n", (int)strcspn(call, "("), call, input->what,
	       nanoseconds);
}

/* The best of some rounds. What follows the call undoes it, and is timed with it. */
#define TIME(call, ...)                                        \
	do {                                                   \
		struct stopwatch watch = { .best = INFINITY }; \
		while (goes_on(&watch)) {                      \
			MUST(call);                            \
			__VA_ARGS__;                           \
		}                                              \
		print_row(#call, watch.best);                  \
	} while (0)

/* No pointer is as small a negative number as an error. */
static void check(long result, const char *call)
{
	if (result < 0 && result > -4096 && result != -ENOENT)
		errx(1, "%s: %s", call, strerror(-result));
}

#define MUST(call) check((long)(call), #call)

static char *draw_lines(unsigned int n, bool formulas)
{
	struct xpmu_entry entry = { sizeof(entry) };
	struct xpmu_text text = {};
	u64 seed = n;

	for (unsigned int i = 0; i < n;) {
		size_t cursor = draw_below(&seed, 800);

		if (!xpmu_next_entry(xpmu, &cursor, &entry) || entry.flags)
			continue;
		if (formulas)
			xpmu_text_add(&text, "\n", "own_%u = %s / instructions", i, entry.name);
		else
			xpmu_text_add(&text, "\n", "%s", entry.name);
		i++;
	}
	return text.start;
}

static struct xpmu_request *request_for(const char *text)
{
	struct xpmu_request *request;

	MUST(xpmu_request_new(xpmu, 0, &request));
	MUST(xpmu_request_add(request, text, NULL));
	return request;
}

/* The path of a file that has this text */
static char *file_of(const char *text)
{
	FILE *file = tmpfile();
	char *path;

	if (!file || fputs(text, file) < 0 || fflush(file) ||
	    asprintf(&path, "/dev/fd/%d", fileno(file)) < 0)
		err(1, "a temporary file");
	return path;
}

static void time_tables(void)
{
	struct xpmu_entry entry = { sizeof(entry) };
	struct xpmu_host host = { sizeof(host) };
	const struct xpmu *other;
	const char *name;
	char *list, path[64];
	size_t cursor = 0;

	TIME(xpmu_version());
	TIME(xpmu_host(&host));
	TIME(xpmu_pmu_at(3));
	TIME(xpmu_open(PMU, &other, NULL), xpmu_close(other));
	TIME(xpmu_name(xpmu));
	TIME(xpmu_model(xpmu));
	TIME(xpmu_full_name(xpmu));
	TIME(xpmu_is_running(xpmu));
	TIME(xpmu_next_entry(xpmu, &cursor, &entry), cursor %= 800);
	TIME(xpmu_file_name("xpmu.%h.%p.csv", path, sizeof(path)));
	MUST(xpmu_open("power5p", &other, NULL));
	TIME(xpmu_ibm_group(other, 100, &name, &list), free(list));
	xpmu_close(other);
}

static void time_requests(struct xpmu_request *request, const char *names)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	struct xpmu_wanted wanted = { sizeof(wanted) };
	char text[XPMU_SPELLING_MAX], *list, *path = file_of(names);
	size_t last = input->n_events - 1;
	struct xpmu_request *other;

	TIME(xpmu_request_new(xpmu, 0, &other), xpmu_request_free(other));
	MUST(xpmu_request_new(xpmu, 0, &other));
	TIME(xpmu_request_add(other, names, NULL), xpmu_request_clear(other));
	TIME(xpmu_request_read(other, path, NULL, NULL), xpmu_request_clear(other));
	MUST(xpmu_request_add(other, names, NULL));
	TIME(xpmu_request_default_modes(other, XPMU_USER));
	TIME(xpmu_request_sample(other, last, 10007, NULL));
	TIME(xpmu_request_size(request));
	TIME(xpmu_request_event(request, last, &wanted));
	TIME(xpmu_request_encode(request, last, &attr, NULL));
	TIME(xpmu_request_is_marked(request, last));
	TIME(xpmu_request_spell(request, last, XPMU_STYLE_PERF, text));
	TIME(xpmu_request_describe(request, last, XPMU_FACT_NAMES, &list), free(list));
	xpmu_request_free(other);
	free(path);
}

static void time_judgements(const struct xpmu_request *request)
{
	struct xpmu_seat seat = { sizeof(seat) };
	struct xpmu_judgement *judgement;
	struct xpmu_advice *advice;
	size_t n = input->n_in_group;
	char *list;

	TIME(xpmu_judge(request, 0, n, 0, &judgement, NULL), xpmu_judgement_free(judgement));
	MUST(xpmu_judge(request, 0, n, 0, &judgement, NULL));
	TIME(xpmu_judgement_rule(judgement));
	TIME(xpmu_judgement_reason(judgement));
	TIME(xpmu_judgement_seat(judgement, n - 1, &seat));
	TIME(xpmu_judgement_ibm_groups(judgement, &list), free(list));
	TIME(xpmu_judgement_has_room(judgement, 0x1e));
	TIME(xpmu_judgement_advise(judgement, &advice), xpmu_advice_free(advice));
	xpmu_judgement_free(judgement);
}

static void time_plans(const struct xpmu_request *request)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	char text[XPMU_SPELLING_MAX], *list;
	struct xpmu_plan *plan;
	size_t group, member;

	TIME(xpmu_plan_new(request, NULL, &plan, NULL), xpmu_plan_free(plan));
	MUST(xpmu_plan_new(request, NULL, &plan, NULL));
	TIME(xpmu_plan_groups(plan));
	TIME(xpmu_plan_lower_bound(plan));
	TIME(xpmu_plan_may_gain_per_task(plan));
	TIME(xpmu_plan_locate(plan, input->n_events - 1, &group, &member));
	TIME(xpmu_plan_members(plan, group));
	TIME(xpmu_plan_label(plan, group, member, text));
	TIME(xpmu_plan_encode(plan, group, member, &attr, NULL));
	TIME(xpmu_plan_spell(plan, XPMU_STYLE_PERF, &list), free(list));
	TIME(xpmu_plan_partners(plan, &list), free(list));
	TIME(xpmu_plan_misfits(plan));
	xpmu_plan_free(plan);
}

static void time_metrics(void)
{
	char *formulas = draw_lines(input->n_formulas, true);
	struct xpmu_request *request = request_for(input->metrics), *other;
	struct xpmu_metric metric = { sizeof(metric) };
	char *list, *path = file_of(formulas);
	size_t cursor = 0;

	MUST(xpmu_request_new(xpmu, 0, &other));
	TIME(xpmu_request_define(other, formulas, NULL), xpmu_request_free(other),
	     xpmu_request_new(xpmu, 0, &other));
	TIME(xpmu_request_define_file(other, path, NULL), xpmu_request_free(other),
	     xpmu_request_new(xpmu, 0, &other));
	TIME(xpmu_request_metrics(request));
	TIME(xpmu_request_counts_nodes(request));
	TIME(xpmu_next_metric(request, &cursor, &metric), cursor %= 100);
	TIME(xpmu_request_metric(request, 0, &metric));
	TIME(xpmu_metric_find(request, input->one_metric, &metric, NULL));
	TIME(xpmu_metric_describe(request, input->one_metric, XPMU_METRIC_EVENTS, &list),
	     free(list));
	xpmu_request_free(other);
	xpmu_request_free(request);
	free(formulas);
	free(path);
}

static void time_records(const struct xpmu_value *value)
{
	const struct xpmu_section section = { sizeof(section), .pmu = PMU, .time = 1.5 };
	struct xpmu_cell cells[XPMU_MAX_CELLS], cell;
	size_t n = xpmu_value_cells(&section, value, 0, cells);
	FILE *out = fopen("/dev/null", "w");

	TIME(xpmu_value_cells(&section, value, 0, cells));
	TIME((xpmu_cell_number(&cell, "value", 1234.5678, XPMU_SIGNIFICANT), 0));
	TIME(xpmu_kind_word(value->kind));
	TIME(xpmu_state_word(value->state));
	TIME(xpmu_flag_words(XPMU_PARTIAL | XPMU_MIXED));
	TIME(xpmu_csv_line(out, ",", cells, n));
	fclose(out);
}

static void time_counters(struct xpmu_request *request)
{
	struct xpmu_count_options options = { sizeof(options), .target = input->target };
	const struct xpmu_value *values;
	struct xpmu_counters *counters;
	char *list;
	pid_t idle;

	TIME(xpmu_counters_open(request, &options, &counters, NULL), xpmu_counters_close(counters));
	MUST(xpmu_counters_open(request, &options, &counters, NULL));
	TIME(xpmu_counters_start(counters, NULL), xpmu_counters_stop(counters, NULL));
	MUST(xpmu_counters_start(counters, NULL));
	TIME(xpmu_counters_read(counters, NULL));
	TIME(xpmu_counters_values(counters, XPMU_WHOLE, &values));
	TIME(xpmu_counters_plan(counters));
	TIME(xpmu_counters_part(counters, 0));
	TIME(xpmu_counters_seconds(counters));
	TIME(xpmu_counters_notes(counters, &list), free(list));
	TIME((xpmu_counters_fd(counters), 0));
	TIME(xpmu_counters_follow(counters, NULL));
	TIME((xpmu_counters_mark(counters, "a benchmark"), 0));
	time_records(values);
	xpmu_counters_close(counters);

	idle = fork();
	if (!idle)
		_exit(pause());
	options.target = XPMU_TARGET_COMMAND;
	MUST(xpmu_counters_open(request, &options, &counters, NULL));
	TIME(xpmu_counters_run(counters, 0, idle, NULL));
	TIME((xpmu_counters_expect(counters, 1, 0.1, 10), 0));
	xpmu_counters_close(counters);
	kill(idle, SIGKILL);
}

static void time_reader(struct xpmu_request *request)
{
	struct xpmu_reading readings[8];
	struct xpmu_reader *reader;

	TIME(xpmu_reader_open(request, &reader, NULL), xpmu_reader_close(reader));
	MUST(xpmu_reader_open(request, &reader, NULL));
	TIME(xpmu_reader_read(reader, readings));
	TIME(xpmu_reader_is_direct(reader));
	xpmu_reader_close(reader);
}

int main(void)
{
	static const struct input inputs[] = {
		{ "small", 2, 2, 1, "@ipc", "ipc", "page-faults", XPMU_TARGET_SELF },
		{ "large", 400, 12, 2000, "@cpi @cache", "cpi",
		  "page-faults minor-faults major-faults cpu-clock task-clock", XPMU_TARGET_CPUS },
	};

	MUST(xpmu_open(PMU, &xpmu, NULL));
	input = &(struct input){ "POWER9" };
	time_tables();
	for (input = inputs; input < inputs + ARRAY_SIZE(inputs); input++) {
		char *names = draw_lines(input->n_events, false);
		struct xpmu_request *request = request_for(names);

		time_requests(request, names);
		time_judgements(request);
		time_plans(request);
		xpmu_request_free(request);
		free(names);
		time_metrics();

		request = request_for(input->counted);
		time_counters(request);
		time_reader(request);
		xpmu_request_free(request);
	}
	return EXIT_SUCCESS;
}
