// SPDX-License-Identifier: GPL-2.0
/* pmuctl plan */

#include <ctype.h>

#include "host.h"
#include "output.h"
#include "planner.h"

enum {
	OPTION_PERF = OPTION_FIRST_FREE,
	OPTION_RAW,
	OPTION_WITH,
	OPTION_RESERVE,
	OPTION_RELAXED,
	OPTION_PER_TASK,
};

static struct plan_options how;
static bool for_perf, raw;
/* These are read once the table is known. */
static const char *reserve;
static char *with;

static char *labels(const struct planned_group *group, const char *separator)
{
	char *text = NULL;

	for (size_t i = 0; i < group->n; i++)
		append_label(&text, separator, group->spec[i]);
	return text;
}

static struct libscols_table *summary_table(const struct plan *plan)
{
	/* clang-format off */
	enum { GROUPS, LOWER_BOUND, PROVEN, WATCHDOG, PARTNERS, PERF };
	/* clang-format on */
	static const struct column columns[] = {
		[GROUPS] = { "groups", SCOLS_JSON_NUMBER },
		[LOWER_BOUND] = { "lower_bound", SCOLS_JSON_NUMBER },
		[PROVEN] = { "proven", SCOLS_JSON_BOOLEAN },
		[WATCHDOG] = { "watchdog", SCOLS_JSON_BOOLEAN },
		[PARTNERS] = { "partners", SCOLS_JSON_ARRAY_STRING },
		[PERF] = { "perf" },
	};
	struct libscols_table *table = TABLE_NEW("plan", columns);
	struct libscols_line *row = table_add(table, NULL);

	cell_printf(row, GROUPS, "%zu", plan->n_groups);
	cell_printf(row, LOWER_BOUND, "%zu", plan->lower_bound);
	cell_printf(row, PROVEN, "%d", plan->n_groups == plan->lower_bound);
	cell_printf(row, WATCHDOG, "%d", how.watchdog);
	cell_give(row, PARTNERS, spec_labels(plan->partners.spec, plan->partners.n, "\n"));
	cell_give(row, PERF, plan_perf(plan, raw));
	return table;
}

static void print_as_json(const struct plan *plan)
{
	static const struct column group_columns[] = {
		{ "events", SCOLS_JSON_ARRAY_STRING },
	};
	static const struct column misfit_columns[] = {
		{ "events", SCOLS_JSON_ARRAY_STRING },
		{ "outcome" },
		{ "reason" },
	};
	struct libscols_table *groups = TABLE_NEW("groups", group_columns);
	struct libscols_table *misfits = TABLE_NEW("conflicts", misfit_columns);
	struct libscols_table *all[] = { summary_table(plan), groups, misfits };

	for (size_t g = 0; g < plan->n_groups; g++)
		cell_give(table_add(groups, NULL), 0, labels(&plan->groups[g], "\n"));
	for (size_t i = 0; i < plan->n_misfits; i++) {
		const struct misfit *misfit = &plan->misfits[i];
		const char *outcome = misfit->is_set ? "split" : "left out";

		table_add(misfits, (const char *[]){ misfit->events, outcome, misfit->reason });
	}
	print_json(all, ARRAY_SIZE(all));
}

static void print_line(char *text)
{
	if (text)
		puts(text);
	free(text);
}

static void print_groups(const struct plan *plan)
{
	for (size_t g = 0; g < plan->n_groups; g++)
		print_line(labels(&plan->groups[g], " "));
}

static void note_misfit(const struct misfit *misfit)
{
	join_lines(misfit->events, ',');
	fprintf(stderr,
		misfit->is_set ? "conflict: split up {%s}: %s\n" : "conflict: left out %s: %s\n",
		misfit->events, misfit->reason);
}

static void print_notes(const struct plan *plan)
{
	char *partners = spec_labels(plan->partners.spec, plan->partners.n, ", ");

	fflush(stdout);
	for (size_t i = 0; i < plan->n_misfits; i++)
		note_misfit(&plan->misfits[i]);
	if (!plan->n_groups)
		return;
	if (partners)
		fprintf(stderr, "added %s: an L2/L3 event needs a partner of its bank on PMC4\n",
			partners);
	free(partners);
	if (for_perf && selected_pmu()->table->driverless)
		fputs("Linux has no driver for this PMU, so perf can count none of its events\n",
		      stderr);
	if (how.watchdog)
		fputs("left a counter to the NMI watchdog; 'sysctl kernel.nmi_watchdog=0' frees it\n",
		      stderr);

	fprintf(stderr, "%zu group%s, ", plan->n_groups, plan->n_groups > 1 ? "s" : "");
	if (plan->n_groups == plan->lower_bound)
		fputs("proven minimal\n", stderr);
	else
		fprintf(stderr, "the best found; at least %zu are needed\n", plan->lower_bound);
}

static bool has_twin(const struct planned_group *group)
{
	const struct xpmu_table *table = selected_pmu()->table;
	struct xpmu_codes cpu, task;

	for (unsigned int i = 0; i < group->n; i++) {
		xpmu_alternatives(table, group->spec[i]->code, false, &cpu);
		xpmu_alternatives(table, group->spec[i]->code, true, &task);
		if (task.n > cpu.n)
			return true;
	}
	return false;
}

/* pmuctl check judges for one task, and would seem to contradict our proof. */
static void note_per_task(const struct specs *specs, const struct plan *plan)
{
	struct plan_options for_task = how;
	bool may_gain = false;
	struct plan other;

	for (size_t g = 0; g < plan->n_groups; g++)
		may_gain |= has_twin(&plan->groups[g]);
	if (!may_gain || how.flags & XPMU_PER_TASK || plan->n_groups > plan->lower_bound)
		return;
	for_task.flags |= XPMU_PER_TASK;
	plan_make(specs, &for_task, &other);
	if (other.n_groups < plan->n_groups)
		fprintf(stderr, "--per-task would need only %zu group%s\n", other.n_groups,
			other.n_groups > 1 ? "s" : "");
	plan_free(&other);
}

static unsigned int read_reserve(void)
{
	unsigned int n_counters = hweight32(selected_pmu()->table->counters);
	unsigned long n;
	char *end;

	n = strtoul(reserve, &end, 10);
	if (!isdigit((u8)*reserve) || *end)
		fail("--reserve takes a number of counters, not '%s'", reserve);
	if (n && n >= n_counters)
		fail("cannot reserve %s counters: %s has %u", reserve, selected_pmu()->table->name,
		     n_counters);
	return n;
}

static int run(const struct arguments *arguments)
{
	/* One name that lacks its mask must not keep a table from being planned. */
	struct specs specs = { .to_describe = true };
	struct specs everywhere = {};
	struct plan plan;
	bool whole;

	if (raw && !for_perf && !options.json)
		fail("--raw goes with --perf");
	read_specs(arguments, &specs);
	if (with) {
		read_specs(&(struct arguments){ &with, 1 }, &everywhere);
		how.with = &everywhere;
	}
	if (reserve)
		how.reserve = read_reserve();
	how.watchdog = selected_is_running() && host_watchdog_has_counter();

	whole = plan_make(&specs, &how, &plan);
	if (options.json) {
		print_as_json(&plan);
	} else {
		if (for_perf)
			print_line(plan_perf(&plan, raw));
		else
			print_groups(&plan);
		print_notes(&plan);
		note_per_task(&specs, &plan);
	}
	plan_free(&plan);
	free(specs.spec);
	free(everywhere.spec);
	return whole ? EXIT_SUCCESS : EXIT_CONFLICT;
}

static void option(int key, const char *value)
{
	if (key == OPTION_WITH)
		append(&with, "\n", "%s", value);
	else if (key == OPTION_RESERVE)
		reserve = value;
	else if (key == OPTION_RELAXED)
		how.flags |= XPMU_RELAXED;
	else if (key == OPTION_PER_TASK)
		how.flags |= XPMU_PER_TASK;
	for_perf |= key == OPTION_PERF;
	raw |= key == OPTION_RAW;
}

static const struct option long_options[] = {
	COMMON_OPTIONS,
	FILE_OPTION,
	{ "perf", no_argument, NULL, OPTION_PERF },
	{ "raw", no_argument, NULL, OPTION_RAW },
	{ "with", required_argument, NULL, OPTION_WITH },
	{ "reserve", required_argument, NULL, OPTION_RESERVE },
	{ "relaxed", no_argument, NULL, OPTION_RELAXED },
	{ "per-task", no_argument, NULL, OPTION_PER_TASK },
	{},
};

const struct command plan_command = {
	.name = "plan",
	.summary = "split a list of events into the fewest groups",
	.help = "Usage: pmuctl plan [OPTION]... EVENT...\n"
		"       pmuctl plan [OPTION]... -f FILE\n"
		"\n"
		"Splits up to 4096 events into the fewest groups, and prints a group per line,\n"
		"in an order that opens. {A,B} keeps events together. A note says whether the\n"
		"plan is proven minimal. If an event cannot open or a set cannot fit, says why,\n"
		"leaves the event out or splits the set up, and exits with 1.\n"
		"\n"
		"  -f, --file FILE   read the events from FILE ('-' reads standard input)\n"
		"      --perf        print one string for perf stat -e\n"
		"      --raw         with --perf, one that needs no module\n"
		"      --with EVENT  put EVENT in every group; may be repeated\n"
		"      --reserve N   leave N general-purpose counters free\n"
		"      --per-task    allow groups that open for a task, but not with -a or -C\n"
		"      --relaxed     on POWER5+, allow groups other than IBM's\n"
		"\n"
		"Examples:\n"
		"  pmuctl plan -P power8 PM_FLOP PM_1PLUS_PPC_CMPL '{PM_LD_MISS_L1,PM_LD_REF_L1}'\n"
		"  pmuctl plan -P power9 --with PM_RUN_INST_CMPL --reserve 1 -f events.txt\n"
		"  perf stat -e \"$(pmuctl plan --perf -f events.txt)\" -- make\n",
	.short_options = "f:",
	.long_options = long_options,
	.option = option,
	.run = run,
};
