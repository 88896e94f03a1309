// SPDX-License-Identifier: GPL-2.0
/* pmuctl stat */

#include "host.h"
#include "stat/counters.h"
#include "stat/measure.h"

#define MAX_INTERVAL_MS 86400000

enum {
	OPTION_EXACT = OPTION_FIRST_FREE,
	OPTION_RELAXED,
};

static struct {
	bool all_cpus, exact, relaxed;
	char *events, *cpus, *processes;
	const char *interval, *output, *separator;
} given;

static u64 read_interval(const char *text)
{
	char *end;
	long long ms = strtoll(text, &end, 10);

	if (*end || ms < 1 || ms > MAX_INTERVAL_MS)
		fail("-I takes 1 to %d milliseconds, not '%.80s'", MAX_INTERVAL_MS, text);
	return ms * (NS_PER_SECOND / 1000);
}

static const char *read_separator(const char *text)
{
	if (options.json)
		fail("-x and --json do not go together");
	if (!*text || strpbrk(text, "\"\r\n"))
		fail("-x takes a separator without quotes or line breaks");
	return strcmp(text, "\\t") ? text : "\t";
}

static void read_options(struct measurement *m)
{
	bool on_cpus = given.all_cpus || given.cpus;

	if (!m->command && !on_cpus && !given.processes)
		fail("nothing to count: give a command after '--', or -a, -C or -p");
	if (on_cpus && given.processes)
		fail("-p goes with neither -a nor -C");
	if (given.exact && (!m->command || given.processes || given.interval))
		fail("--exact needs a command after '--', and goes with neither -p nor -I");

	if (on_cpus)
		add_cpus(&m->cpus, given.cpus);
	if (given.processes)
		add_processes(&m->processes, given.processes);
	if (given.interval)
		m->interval = read_interval(given.interval);
	if (given.separator)
		m->report.separator = read_separator(given.separator);
	m->report.by_interval = m->interval;
}

static void read_request(const struct arguments *arguments, struct request *request)
{
	if (given.events)
		read_specs(&(struct arguments){ &given.events, 1 }, &request->specs);
	read_specs(arguments, &request->specs);
	request->cpi = request->specs.analysis[ANALYSIS_CPI];
	request->membw = request->specs.analysis[ANALYSIS_MEMBW];
	if (request->cpi.mentions > 1 || request->membw.mentions > 1)
		fail("%s can be counted only once", request->cpi.mentions ? "@cpi" : "@membw");
}

static void imply_all_cpus(struct measurement *m)
{
	if (m->processes.n || m->request.specs.n > m->request.membw.n)
		fail("@membw counts whole nodes: give it -a or -C, or count it alone");
	add_cpus(&m->cpus, NULL);
}

/* Each core of a node would add the same count again. */
static void share_northbridges(struct measurement *m)
{
	const struct specs *specs = &m->request.specs;
	bool any = false;

	for (size_t i = 0; i < specs->n; i++)
		any |= spec_is_per_node(&specs->spec[i]);
	if (any && m->cpus.n)
		m->request.nodes = assign_nodes(&m->cpus);
	else if (any)
		report_note(
			&m->report,
			"northbridge events count the whole node, once for each running thread; -a counts them once");
}

/* On another CPU, the same codes would count something else without a word. */
static void require_right_cpu(const struct specs *specs)
{
	const struct xpmu_pmu *pmu = selected_pmu();
	const char *trouble = host_driver_trouble(pmu->table);

	if (!selected_is_running())
		fail("%s is not the running CPU's table, so its codes would count other events",
		     pmu_label(pmu->table, pmu->model));
	for (size_t i = 0; trouble && i < specs->n; i++) {
		if (!specs->spec[i].tsc)
			fail("cannot count: %s", trouble);
	}
}

/* Returns whether any event was changed. Modes that the user gave stand. */
static bool keep_to_user_mode(struct specs *specs)
{
	bool changed = false;

	for (size_t i = 0; i < specs->n; i++) {
		struct spec *spec = &specs->spec[i];

		if (spec->tsc || spec->flags & XPMU_EXCLUSIONS)
			continue;
		spec->flags |= XPMU_EXCLUDE_KERNEL | XPMU_EXCLUDE_HV;
		changed = true;
	}
	return changed;
}

/* The plan of 'pmuctl plan', or else that of 'pmuctl plan --per-task' */
static bool plan_for(const struct measurement *m, struct plan *plan)
{
	struct plan_options how = {
		.flags = given.relaxed ? XPMU_RELAXED : 0,
		.watchdog = host_watchdog_has_counter(),
	};

	if (plan_make(&m->request.specs, &how, plan))
		return true;
	if (m->cpus.n)
		return false;
	plan_free(plan);
	how.flags |= XPMU_PER_TASK;
	return plan_make(&m->request.specs, &how, plan);
}

/* The modes come first: on POWER5+ they decide which groups fit. */
static void make_plan(struct measurement *m, struct plan *plan)
{
	static const char user_only[] = "only user mode is counted (:u), for lack of privilege";
	bool reduced = !may_count_kernel() && keep_to_user_mode(&m->request.specs);

	if (!plan_for(m, plan) && !reduced)
		fail("%s", plan->conflict);
	if (reduced)
		report_note(&m->report, "%s", user_only);

	/* The user did not choose these modes, so a set that they break may part. */
	for (size_t i = 0; i < plan->n_misfits; i++) {
		const struct misfit *misfit = &plan->misfits[i];

		if (!misfit->is_set)
			fail("%s; %s", misfit->reason, user_only);
		report_note(&m->report, "a set is split up: %s", misfit->reason);
	}
}

static void open_report(const char *path)
{
	FILE *file = fopen(path, "we");

	if (!file)
		fail("cannot write to %s: %m", path);
	options.out = file;
}

static int run(const struct arguments *arguments)
{
	struct measurement m = { .command = arguments->command };
	struct request *request = &m.request;
	struct plan plan;
	int status;

	/* A report goes out whole, and not in bits among the command's lines. */
	setvbuf(stderr, NULL, _IOFBF, BUFSIZ);

	read_options(&m);
	read_request(arguments, request);
	if (request->membw.n && !m.cpus.n)
		imply_all_cpus(&m);
	require_right_cpu(&request->specs);
	share_northbridges(&m);
	make_plan(&m, &plan);
	counters_init(&request->counters, &plan);

	if (given.output)
		open_report(given.output);
	watch_init(&m.watch, &m.processes);
	status = given.exact ? measure_exactly(&m) : measure_multiplexed(&m);

	watch_free(&m.watch);
	counters_free(&request->counters);
	plan_free(&plan);
	free(request->specs.spec);
	free(request->nodes);
	ids_clear(&m.cpus);
	ids_clear(&m.processes);
	return status;
}

static void option(int key, const char *value)
{
	if (key == 'e')
		append(&given.events, ",", "%s", value);
	else if (key == 'C')
		append(&given.cpus, ",", "%s", value);
	else if (key == 'p')
		append(&given.processes, ",", "%s", value);
	else if (key == 'I')
		given.interval = value;
	else if (key == 'o')
		given.output = value;
	else if (key == 'x')
		given.separator = value;
	given.all_cpus |= key == 'a';
	given.exact |= key == OPTION_EXACT;
	given.relaxed |= key == OPTION_RELAXED;
}

static const struct option long_options[] = {
	COMMON_OPTIONS,
	FILE_OPTION,
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "cpu", required_argument, NULL, 'C' },
	{ "event", required_argument, NULL, 'e' },
	{ "pid", required_argument, NULL, 'p' },
	{ "interval-print", required_argument, NULL, 'I' },
	{ "output", required_argument, NULL, 'o' },
	{ "field-separator", required_argument, NULL, 'x' },
	{ "exact", no_argument, NULL, OPTION_EXACT },
	{ "relaxed", no_argument, NULL, OPTION_RELAXED },
	{},
};

const struct command stat_command = {
	.name = "stat",
	.summary = "count any number of events, or break CPI down by cause",
	.help = "Usage: pmuctl stat [OPTION]... EVENT... [-- COMMAND [ARGUMENT]...]\n"
		"\n"
		"Counts the events in the fewest groups, which take turns. Each count is scaled\n"
		"up, and shows the share of time behind it. The report goes to standard error.\n"
		"Exits with the command's status, or with 125 if pmuctl itself fails.\n"
		"\n"
		"  -a, --all-cpus             count on all CPUs\n"
		"  -C, --cpu LIST             count on these CPUs, such as 0,2-5\n"
		"  -p, --pid LIST             count these processes, with all their threads\n"
		"  -I, --interval-print MS    report every MS milliseconds\n"
		"  -o, --output FILE          write the report to FILE\n"
		"  -x, --field-separator SEP  print CSV\n"
		"  -e, --event LIST           events, for those used to perf\n"
		"  -f, --file FILE            read events from FILE ('-' reads standard input)\n"
		"      --exact                run the command once per group, and scale nothing\n"
		"      --relaxed              on POWER5+, allow groups other than IBM's\n"
		"\n"
		"Examples:\n"
		"  pmuctl stat PM_CYC PM_FLOP PM_1PLUS_PPC_CMPL -- ./solver\n"
		"  pmuctl stat @cpi -p 1234 -- sleep 10\n"
		"  pmuctl stat -a -I 1000 -x, -o counts.csv -f events.txt -- sleep 60\n",
	.short_options = "aC:e:f:I:o:p:x:",
	.long_options = long_options,
	.option = option,
	.wraps_command = true,
	.run = run,
};
