// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <math.h>

#include "base/sys.h"
#include "counters.h"
#include "tasks.h"

#define KNOWN_FLAGS                                                                        \
	(XPMU_COUNT_INHERIT | XPMU_COUNT_RELAXED | XPMU_COUNT_EXACT | XPMU_COUNT_DELAYED | \
	 XPMU_COUNT_FOLLOWED)

/* How long a task may well run without a tick */
#define SHORT_TASK_SECONDS 0.005

static const char hidden[] =
	"Linux stops counting a program that is setuid, has capabilities or is unreadable";

static double now(void)
{
	return (double)xpmu_sys_nanoseconds() / NS_PER_SECOND;
}

/* It takes a while to go through many targets. This is when the average one was reached. */
static double midway(double before, double after)
{
	return (before + after) / 2;
}

static bool is_on_cpus(const struct xpmu_counters *counters)
{
	return counters->options.target == XPMU_TARGET_CPUS;
}

static bool can_split(const struct xpmu_count_options *options)
{
	switch (options->split) {
	case XPMU_SPLIT_NONE:
		return true;
	case XPMU_SPLIT_THREAD:
		return options->target == XPMU_TARGET_THREADS ||
		       options->target == XPMU_TARGET_PROCESSES;
	case XPMU_SPLIT_CGROUP:
		return options->cgroups;
	default:
		return options->split <= XPMU_SPLIT_NODE && options->target == XPMU_TARGET_CPUS;
	}
}

static int check_options(const struct xpmu_count_options *options,
			 const struct xpmu_request *request, struct xpmu_error *error)
{
	enum xpmu_target target = options->target;
	const char *fault = NULL;

	if (options->flags & ~KNOWN_FLAGS || target > XPMU_TARGET_CPUS)
		fault = "unknown flags or target";
	else if (!request->n)
		fault = "there are no events to count";
	else if (options->cgroups && target != XPMU_TARGET_CPUS)
		fault = "cgroups are counted on CPUs";
	else if (options->flags & XPMU_COUNT_EXACT && target != XPMU_TARGET_COMMAND &&
		 target != XPMU_TARGET_CPUS)
		fault = "only a command or CPUs can be counted in runs";
	else if (!can_split(options))
		fault = "these targets cannot be split in that way";
	else if (xpmu_request_counts_nodes(request) &&
		 (target != XPMU_TARGET_CPUS || options->cgroups))
		fault = "the memory's traffic is counted for whole nodes, not for tasks or cgroups";
	return fault ? xpmu_fail(error, -EINVAL, "%s", fault) : 0;
}

static int add_targets(struct xpmu_counters *counters, const struct xpmu_count_options *options,
		       struct xpmu_error *error)
{
	const struct xpmu_place place = {
		.cpu = -1,
		.inherit = options->flags & XPMU_COUNT_INHERIT,
		.disabled = true,
		.until_exec = options->target == XPMU_TARGET_COMMAND &&
			      !(options->flags & XPMU_COUNT_DELAYED),
	};
	struct xpmu_targets *targets = &counters->targets;
	int result;

	targets->schedule = &counters->schedule;
	targets->end_batch = counters->schedule.n_batches;
	targets->takes_turns = counters->schedule.takes_turns &&
			       !(options->flags & XPMU_COUNT_EXACT);
	targets->with_clock = options->target == XPMU_TARGET_COMMAND ||
			      (xpmu_counters_inherit(counters) && targets->takes_turns);
	targets->with_timers = options->cgroups && targets->takes_turns;

	switch (options->target) {
	case XPMU_TARGET_CPUS:
		result = xpmu_cpus_init(&counters->cpus, targets, options, error);
		if (result || options->flags & XPMU_COUNT_EXACT)
			return result;
		return xpmu_cpus_open(&counters->cpus, error);
	case XPMU_TARGET_THREADS:
	case XPMU_TARGET_PROCESSES:
		result = xpmu_tasks_attach(targets, &counters->audit, options, error);
		counters->missed_tasks = result > 0;
		return result < 0 ? result : 0;
	default:
		result = xpmu_targets_add(targets, &place, NULL, false, error);
		if (result || options->target == XPMU_TARGET_COMMAND)
			return result;
		return xpmu_target_open(targets, targets->target, error);
	}
}

static int make_room_for_values(struct xpmu_counters *counters, struct xpmu_error *error)
{
	const struct xpmu_plan *plan = counters->schedule.plan;
	size_t n_nodes = counters->cpus.nodes.n, n = (1 + n_nodes) * plan->n_slots + 1;

	counters->sums = calloc(n, sizeof(*counters->sums));
	counters->tallies = calloc(n, sizeof(*counters->tallies));
	counters->node_tallies = calloc(1 + n_nodes, sizeof(*counters->node_tallies));
	if (!counters->sums || !counters->tallies || !counters->node_tallies ||
	    xpmu_rows_init(&counters->rows, plan, n_nodes,
			   counters->options.flags & XPMU_COUNT_EXACT))
		return xpmu_fail_memory(error);
	for (size_t node = 0; node < n_nodes; node++)
		counters->node_tallies[node] = &counters->tallies[(1 + node) * plan->n_slots];
	return 0;
}

int xpmu_counters_open(struct xpmu_request *request, const struct xpmu_count_options *given,
		       struct xpmu_counters **opened, struct xpmu_error *error)
{
	struct xpmu_count_options options;
	struct xpmu_counters *counters;
	int result = xpmu_copy_in(&options, sizeof(options), given, error);

	*opened = NULL;
	result = result ?: check_options(&options, request, error);
	if (result)
		return result;
	counters = malloc(sizeof(*counters));
	if (!counters)
		return xpmu_fail_memory(error);
	*counters = (struct xpmu_counters){
		.options = { .flags = options.flags,
			     .target = options.target,
			     .split = options.split },
		.cpus.news = -1,
		.witness = -1,
		.coverage = 1,
	};

	result = xpmu_schedule_init(&counters->schedule, request, options.flags,
				    is_on_cpus(counters), error);
	result = result ?: add_targets(counters, &options, error);
	result = result ?: make_room_for_values(counters, error);
	if (result)
		xpmu_counters_close(counters);
	else
		*opened = counters;
	return result;
}

void xpmu_counters_close(struct xpmu_counters *counters)
{
	if (!counters)
		return;
	xpmu_batch_close(&xpmu_lone_batch, &counters->witness);
	xpmu_targets_clear(&counters->targets);
	xpmu_cpus_free(&counters->cpus);
	xpmu_audit_clear(&counters->audit);
	xpmu_rows_free(&counters->rows);
	xpmu_schedule_free(&counters->schedule);
	free(counters->sums);
	free(counters->tallies);
	free(counters->node_tallies);
	free(counters);
}

const struct xpmu_plan *xpmu_counters_plan(const struct xpmu_counters *counters)
{
	return counters->schedule.plan;
}

static void forget_period(struct xpmu_counters *counters)
{
	counters->runs = (struct xpmu_runs){};
	counters->gap = NULL;
	counters->coverage = 1;
}

static void choose_group(struct xpmu_counters *counters, size_t group)
{
	const struct xpmu_schedule *schedule = &counters->schedule;
	struct xpmu_targets *targets = &counters->targets;

	targets->first_batch = targets->end_batch = 0;
	for (size_t b = 0; b < schedule->n_batches; b++) {
		u32 own = schedule->plan->slots[schedule->batches[b].first].group;

		targets->first_batch += own < group;
		targets->end_batch += own <= group;
	}
	if (group)
		return;
	forget_period(counters);
	for (size_t t = 0; t < targets->n; t++)
		memset(targets->target[t].period, 0,
		       schedule->plan->n_slots * sizeof(struct xpmu_reading));
}

static int open_command(struct xpmu_counters *counters, int command, struct xpmu_error *error)
{
	struct xpmu_target_state *target = counters->targets.target;
	const struct xpmu_place alone = { .pid = command, .cpu = -1, .until_exec = true };
	unsigned int scope = target->place.inherit ? XPMU_AUDIT_THREADS | XPMU_AUDIT_CHILDREN : 0;
	int result = xpmu_targets_check_files(&counters->targets, 1, error);

	xpmu_audit_clear(&counters->audit);
	if (!result && xpmu_audit_add(&counters->audit, command, scope | XPMU_AUDIT_NEW))
		result = xpmu_fail_memory(error);
	target->place.pid = command;
	counters->command_seconds = 0;
	if (target->place.until_exec)
		counters->since = now();
	result = result ?: xpmu_target_open(&counters->targets, target, error);
	/* A new program cannot run its first instruction without a page fault. */
	return result ?:
			xpmu_batch_open_software(PERF_COUNT_SW_PAGE_FAULTS, &alone,
						 &counters->witness, error);
}

int xpmu_counters_run(struct xpmu_counters *counters, size_t group, int command,
		      struct xpmu_error *error)
{
	bool exact = counters->options.flags & XPMU_COUNT_EXACT;
	struct xpmu_targets *targets = &counters->targets;

	if (group >= (exact ? counters->schedule.plan->n_groups : 1))
		return xpmu_fail(error, -EINVAL, "there is no run for group %zu", group);
	if (counters->options.target != XPMU_TARGET_COMMAND && !is_on_cpus(counters))
		return xpmu_fail(error, -EINVAL, "only a command or CPUs can be counted in runs");
	if (!is_on_cpus(counters) && command <= 0)
		return xpmu_fail(error, -EINVAL, "%d is no process id", command);

	xpmu_batch_close(&xpmu_lone_batch, &counters->witness);
	for (size_t t = 0; t < targets->n; t++)
		xpmu_target_close(targets, &targets->target[t]);
	targets->running = false;
	targets->gap = NULL;
	counters->since = counters->elapsed = 0;
	if (exact)
		choose_group(counters, group);
	return is_on_cpus(counters) ? xpmu_cpus_open(&counters->cpus, error) :
				      open_command(counters, command, error);
}

int xpmu_counters_start(struct xpmu_counters *counters, struct xpmu_error *error)
{
	struct xpmu_targets *targets = &counters->targets;
	bool by_exec = targets->target->place.until_exec && counters->since;
	int result;

	if (targets->running)
		return 0;
	counters->since = now();
	if (by_exec) {
		targets->running = true;
		return 0;
	}
	result = xpmu_targets_switch(targets, true, error);
	counters->settled = now();
	counters->since = midway(counters->since, counters->settled);
	if (!result && xpmu_audit_resume(&counters->audit))
		return xpmu_fail_memory(error);
	return result;
}

/* So that the counters have seen all that the audit does, it looks first and resumes last. */
static int look_at_tasks(struct xpmu_counters *counters, struct xpmu_error *error)
{
	const struct xpmu_audit *audit = &counters->audit;

	/* A short first period proves nothing, so short commands are spared the cost. */
	if (!audit->n || !counters->targets.running ||
	    (!counters->runs.n && now() - counters->since < CLOCK_SLACK_SECONDS))
		return 0;
	return xpmu_audit_look(&counters->audit) ? xpmu_fail_memory(error) : 0;
}

int xpmu_counters_stop(struct xpmu_counters *counters, struct xpmu_error *error)
{
	int result = look_at_tasks(counters, error);
	double before = now();

	result = xpmu_targets_switch(&counters->targets, false, error) ?: result;
	if (counters->since)
		counters->elapsed += midway(before, now()) - counters->since;
	counters->since = 0;
	return result;
}

static void limit_coverage(struct xpmu_counters *counters, double cpu_seconds)
{
	xpmu_counters_mark(counters, hidden);
	if (cpu_seconds > 0)
		counters->coverage = fmin(1, counters->command_seconds / cpu_seconds);
}

/* Returns whether the command has started, but has had no page fault. */
static bool witness_saw_nothing(struct xpmu_counters *counters)
{
	struct xpmu_reading faults;

	if (counters->witness < 0 || xpmu_batch_read(&xpmu_lone_batch, &counters->witness, &faults))
		return false;
	if (faults.count)
		xpmu_batch_close(&xpmu_lone_batch, &counters->witness);
	return faults.enabled && !faults.count;
}

/* The command may still be in a slow exec, or may run and end between the first two looks. */
static bool is_hidden(struct xpmu_counters *counters)
{
	return witness_saw_nothing(counters) && xpmu_event_has_ended(counters->witness) &&
	       witness_saw_nothing(counters);
}

static void audit_period(struct xpmu_counters *counters, double counted_seconds)
{
	double share = xpmu_audit_judge(&counters->audit, counted_seconds);

	if (share < 1) {
		xpmu_counters_mark(counters, hidden);
		counters->coverage = fmin(counters->coverage, share);
	}
}

int xpmu_counters_read(struct xpmu_counters *counters, struct xpmu_error *error)
{
	struct xpmu_targets *targets = &counters->targets;
	int result = look_at_tasks(counters, error);
	double time = now(), seconds = counters->elapsed, before;
	double at_least = targets->running ? time - counters->settled : 0;

	result = xpmu_targets_read(targets, error) ?: result;
	counters->settled = now();
	if (counters->since) {
		seconds += midway(time, counters->settled) - counters->since;
		counters->since = midway(time, counters->settled);
	}
	counters->elapsed = 0;
	if (!(counters->options.flags & XPMU_COUNT_EXACT))
		forget_period(counters);
	before = counters->runs.cpu_seconds;
	xpmu_runs_add(&counters->runs, targets, seconds);
	counters->command_seconds += counters->runs.cpu_seconds - before;

	if (!result && is_on_cpus(counters))
		result = xpmu_cpus_review(&counters->cpus, time, at_least, error);
	if (counters->audit.tasks)
		audit_period(counters, counters->runs.cpu_seconds - before);
	if (is_hidden(counters))
		limit_coverage(counters, seconds);
	xpmu_counters_mark(counters, targets->gap);
	targets->gap = NULL;
	if (counters->missed_tasks)
		xpmu_counters_mark(counters,
				   "tasks kept starting while the counters were being opened");
	return result;
}

void xpmu_counters_expect(struct xpmu_counters *counters, double cpu_seconds, double system_seconds,
			  long waits)
{
	unsigned int flags = counters->options.flags & (XPMU_COUNT_INHERIT | XPMU_COUNT_DELAYED);
	double missed = cpu_seconds - counters->command_seconds - counters->audit.found;
	/* The end of a task is one of its waits. */
	const struct xpmu_usage used = { cpu_seconds, system_seconds,
					 fmin(SHORT_TASK_SECONDS * (double)waits, cpu_seconds) };

	if (counters->options.target != XPMU_TARGET_COMMAND || flags != XPMU_COUNT_INHERIT)
		return;
	if (counters->witness >= 0 || missed > xpmu_audit_allowance(&used))
		limit_coverage(counters, cpu_seconds);
}

void xpmu_counters_mark(struct xpmu_counters *counters, const char *cause)
{
	counters->gap = counters->gap ?: cause;
}

double xpmu_counters_seconds(const struct xpmu_counters *counters)
{
	return counters->runs.n ? counters->runs.seconds / (double)counters->runs.n : 0;
}

int xpmu_counters_notes(struct xpmu_counters *counters, char **list)
{
	int result = xpmu_text_finish(&counters->schedule.notes, list);

	counters->schedule.notes = (struct xpmu_text){};
	return result;
}

int xpmu_counters_fd(const struct xpmu_counters *counters)
{
	return counters->cpus.news;
}

int xpmu_counters_follow(struct xpmu_counters *counters, struct xpmu_error *error)
{
	return is_on_cpus(counters) ? xpmu_cpus_follow(&counters->cpus, error) :
				      look_at_tasks(counters, error);
}
