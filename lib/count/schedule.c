// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <unistd.h>

#include "base/sys.h"
#include "event/host.h"
#include "schedule.h"

static const char user_only[] = "only user mode is counted (:u), for lack of privilege";

static bool may_count_kernel(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
	};
	int fd = xpmu_sys_open_event(&attr, 0, -1, -1, 0);

	if (fd >= 0)
		close(fd);
	return fd != -EACCES;
}

/* Returns whether any event was changed. Modes that the user gave stand, and clocks have none. */
static bool keep_to_user_mode(struct xpmu_request *request)
{
	bool changed = false;

	for (size_t i = 0; i < request->n; i++) {
		struct xpmu_spec *spec = &request->specs[i];

		if (!spec->modes && (!xpmu_spec_is_clock(spec) || spec->flags & XPMU_SAMPLING))
			changed |= xpmu_spec_add_modes(spec, XPMU_USER);
	}
	return changed;
}

static bool takes_counters(const struct xpmu_request *request)
{
	for (size_t i = 0; i < request->n; i++) {
		if (xpmu_spec_takes_counter(&request->specs[i]))
			return true;
	}
	return false;
}

static int make_batches(struct xpmu_schedule *schedule, struct xpmu_error *error)
{
	const struct xpmu_plan *plan = schedule->plan;

	schedule->batches = calloc(plan->n_slots + 1, sizeof(*schedule->batches));
	if (!schedule->batches)
		return xpmu_fail_memory(error);
	for (u32 first = 0, n; first < plan->n_slots; first += n) {
		const struct xpmu_planned_group *group = &plan->groups[plan->slots[first].group];

		n = first == group->first && group->n_counted ? group->n_counted : 1;
		schedule->batches[schedule->n_batches++] = (struct xpmu_batch){ first, n };
	}
	return 0;
}

/* The plan of 'pmuctl plan', or else that of 'pmuctl plan --per-task' */
static int make_plan(struct xpmu_schedule *schedule, const struct xpmu_request *request,
		     struct xpmu_plan_options options, bool on_cpus, struct xpmu_error *error)
{
	int result = xpmu_plan_new(request, &options, &schedule->plan, error);

	if (!result && schedule->plan->misfits && !on_cpus) {
		xpmu_plan_free(schedule->plan);
		schedule->plan = NULL;
		options.flags |= XPMU_GROUP_PER_TASK;
		result = xpmu_plan_new(request, &options, &schedule->plan, error);
	}
	return result ?: make_batches(schedule, error);
}

/* A batch that fits runs as soon as it is switched on. A refusal is for the real open to report. */
static bool is_crowded(const struct xpmu_plan *plan, const struct xpmu_batch *batch)
{
	const struct xpmu_place here = { .cpu = -1, .disabled = true };
	int fds[XPMU_MAX_GROUP];
	bool crowded;

	if (!xpmu_spec_takes_counter(&plan->slots[batch->first].spec) ||
	    xpmu_batch_open(plan, batch, &here, fds, NULL))
		return false;
	crowded = !xpmu_sys_group_runs(fds[0], 0);
	xpmu_batch_close(batch, fds);
	return crowded;
}

/* Returns the number of requested events that would not run. */
static size_t try_batches(struct xpmu_schedule *schedule)
{
	const struct xpmu_plan *plan = schedule->plan;
	size_t n_blocked = 0;

	for (size_t b = 0; b < schedule->n_batches; b++) {
		struct xpmu_batch *batch = &schedule->batches[b];

		batch->crowded = is_crowded(plan, batch);
		for (size_t i = 0; batch->crowded && i < plan->request->n; i++)
			n_blocked += plan->slot_of[i] - batch->first < batch->n;
	}
	return n_blocked;
}

static size_t count_left_out(const struct xpmu_plan *plan, bool of_metrics_too)
{
	size_t n = 0;

	for (size_t i = 0; i < plan->request->n; i++)
		n += plan->slot_of[i] == NO_SLOT &&
		     (of_metrics_too || !plan->request->specs[i].for_metric);
	return n;
}

/* Tries leaving one counter free after another. Returns the number with which most would run. */
static int best_reserve(const struct xpmu_plan *plan, size_t fewest,
			struct xpmu_plan_options options, bool on_cpus)
{
	bool serves_all = true;
	int result = 0, best = 0;

	while (fewest && serves_all && ++options.reserve < XPMU_MAX_COUNTERS) {
		struct xpmu_schedule other = {};
		size_t n_blocked;

		result = make_plan(&other, plan->request, options, on_cpus, NULL);
		serves_all = !result &&
			     count_left_out(other.plan, true) == count_left_out(plan, true);
		n_blocked = serves_all ? try_batches(&other) : fewest;
		if (n_blocked < fewest) {
			fewest = n_blocked;
			best = (int)options.reserve;
		}
		xpmu_schedule_free(&other);
	}
	return result == -ENOMEM ? result : best;
}

static int make_room(struct xpmu_schedule *schedule, struct xpmu_plan_options options, bool on_cpus,
		     struct xpmu_error *error)
{
	const struct xpmu_request *request = schedule->plan->request;
	size_t n_blocked = try_batches(schedule);
	int result = best_reserve(schedule->plan, n_blocked, options, on_cpus);

	if (result < 0)
		return xpmu_fail_memory(error);
	if (result) {
		options.reserve = result;
		xpmu_schedule_free(schedule);
		result = make_plan(schedule, request, options, on_cpus, error);
		if (!result)
			try_batches(schedule);
	}
	schedule->takes_turns = n_blocked;
	return result;
}

/* The user did not choose the fall-back's modes, so braces that they break may part. */
static int refuse_misfits(const struct xpmu_plan *plan, bool reduced, struct xpmu_error *error)
{
	bool lacks_event = count_left_out(plan, false);

	for (const struct xpmu_misfit *misfit = plan->misfits; misfit; misfit = misfit->next) {
		if (misfit->split ? !reduced : lacks_event)
			return xpmu_fail(error, -EINVAL, "%s%s%s", misfit->reason,
					 reduced ? "; " : "", reduced ? user_only : "");
	}
	return 0;
}

static void add_notes(struct xpmu_schedule *schedule, bool reduced)
{
	const struct xpmu_plan *plan = schedule->plan;

	if (reduced)
		xpmu_text_add(&schedule->notes, "\n", "%s", user_only);
	if (plan->options.reserve)
		xpmu_text_add(&schedule->notes, "\n",
			      "someone else is counting, so each group leaves %u counter%s free",
			      plan->options.reserve, plan->options.reserve == 1 ? "" : "s");
	for (const struct xpmu_misfit *misfit = plan->misfits; misfit; misfit = misfit->next)
		xpmu_text_add(&schedule->notes, "\n", "%s: %s",
			      misfit->split ? "a group is split up" : "an event is left out",
			      misfit->reason);
}

int xpmu_schedule_init(struct xpmu_schedule *schedule, struct xpmu_request *request,
		       unsigned int flags, bool on_cpus, struct xpmu_error *error)
{
	const struct xpmu_plan_options options = {
		.size = sizeof(options),
		.flags = flags & XPMU_COUNT_RELAXED ? XPMU_GROUP_RELAXED : 0,
		.watchdog = xpmu_host_has_watchdog(),
		/* Instructions tell whether runs did the same work. */
		.fill = xpmu_request_metrics(request) || flags & XPMU_COUNT_EXACT,
	};
	bool reduced;
	int result;

	*schedule = (struct xpmu_schedule){};
	result = takes_counters(request) ? xpmu_require_counters(request->xpmu, error) : 0;
	if (result)
		return result;

	/* The modes come first: on POWER5+ they decide which groups fit. */
	reduced = !may_count_kernel() && keep_to_user_mode(request);
	result = make_plan(schedule, request, options, on_cpus, error);
	result = result ?: refuse_misfits(schedule->plan, reduced, error);
	result = result ?: make_room(schedule, options, on_cpus, error);
	if (result)
		return result;

	schedule->takes_turns |= schedule->plan->n_groups > 1;
	add_notes(schedule, reduced);
	return schedule->notes.failed ? xpmu_fail_memory(error) : 0;
}

void xpmu_schedule_free(struct xpmu_schedule *schedule)
{
	xpmu_plan_free(schedule->plan);
	free(schedule->batches);
	free(schedule->notes.start);
	*schedule = (struct xpmu_schedule){};
}
