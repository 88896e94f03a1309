// SPDX-License-Identifier: GPL-2.0
/* pmuctl stat */

#include "run/measure.h"
#include "run/target.h"
#include "stat/destination.h"
#include "stat/regions.h"

#define DEFAULT_EVENTS "@summary"
#define MAX_INTERVAL_MS 86400000
#define MAX_MS (366LL * MAX_INTERVAL_MS)
#define MAX_REPEATS 100000

enum {
	OPTION_EXACT = OPTION_AFTER_PRINT,
	OPTION_RELAXED,
	OPTION_REGIONS,
	OPTION_APPEND,
	OPTION_ALL_USER,
	OPTION_ALL_KERNEL,
	OPTION_TIMEOUT,
	OPTION_INTERVAL_COUNT,
	/* To which an enum xpmu_split is added */
	OPTION_SPLIT,
};

/* Values are read once all options are known, since --json changes how a mistake is told. */
static struct {
	bool exact, relaxed, regions, append, no_inherit;
	unsigned int modes, splits; /* a bit each */
	const char *interval, *interval_count, *delay, *timeout, *repeats, *output;
} given;

static bool is_on_tasks(const struct xpmu_count_options *how)
{
	return how->target == XPMU_TARGET_PROCESSES || how->target == XPMU_TARGET_THREADS;
}

static double seconds_in(const char *option, const char *ms, long long least, long long most)
{
	return ms ? (double)option_number(option, ms, least, most) / 1000 : 0;
}

static void read_times(struct measurement *m)
{
	m->interval = seconds_in("-I, in milliseconds,", given.interval, 1, MAX_INTERVAL_MS);
	m->delay = seconds_in("-D, in milliseconds,", given.delay, 0, MAX_MS);
	m->timeout = seconds_in("--timeout, in milliseconds,", given.timeout, 1, MAX_MS);
	if (given.interval_count)
		m->most_intervals = option_number("--interval-count", given.interval_count, 1,
						  INT32_MAX);
	if (given.repeats)
		m->repeats = option_number("-r", given.repeats, 1, MAX_REPEATS);

	if (m->most_intervals && !m->interval)
		fail("--interval-count needs -I");
	if (m->repeats > 1 && (!m->command || m->interval))
		fail("-r needs a command after '--', and does not go with -I");
	if (given.exact && (!m->command || is_on_tasks(&m->how) || m->interval))
		fail("--exact needs a command after '--', and goes with none of -p, -t and -I");
}

static void read_split(struct xpmu_count_options *how)
{
	if (given.splits & (given.splits - 1))
		fail("give only one of -A, --per-thread, --per-core, --per-socket and --per-node");
	if (given.splits)
		how->split = ffs((int)given.splits) - 1;
	else if (how->cgroups)
		how->split = XPMU_SPLIT_CGROUP;

	if (how->split == XPMU_SPLIT_THREAD && !is_on_tasks(how))
		fail("--per-thread needs -p or -t; --regions gives the threads of a command");
	if (how->split > XPMU_SPLIT_THREAD && how->target != XPMU_TARGET_CPUS)
		fail("-A, --per-core, --per-socket and --per-node need -a, -C or -G");
}

/* The other events would turn into those of the whole machine without a word. */
static void imply_all_cpus(struct measurement *m)
{
	bool alone = m->how.target == XPMU_TARGET_COMMAND;

	for (size_t i = 0; i < xpmu_request_size(m->request); i++)
		alone &= wanted_at(m->request, i).per_node;
	if (!alone)
		fail("the memory's traffic is counted for whole nodes: give it -a or -C, or count it alone");
	m->how.target = XPMU_TARGET_CPUS;
}

/* The modes, such as ":u" or "", of the first event that goes by this name; or NULL */
static char *modes_of(const struct xpmu_request *request, const char *name)
{
	char buffer[XPMU_SPELLING_MAX];

	for (size_t i = 0; i < xpmu_request_size(request); i++) {
		const char *label = xpmu_request_spell(request, i, XPMU_STYLE_LABEL, buffer);
		const char *modes = strchrnul(label, ':');

		if (modes == label + strlen(name) && !strncmp(label, name, strlen(name)))
			return format("%s", modes);
	}
	return NULL;
}

/* Whoever reads cycles beside instructions wants their ratio. */
static void add_ipc(struct xpmu_request *request)
{
	char *cycles = modes_of(request, "cycles"), *modes = modes_of(request, "instructions");
	struct xpmu_error error;

	if (cycles && modes && !strcmp(cycles, modes)) {
		char *metric = format("@ipc%s", modes);

		insist(xpmu_request_add(request, metric, &error), &error);
		free(metric);
	}
	free(cycles);
	free(modes);
}

static void started(void *context)
{
	destination_begin();
}

static void deliver(const struct report *report, void *context)
{
	print_report(report);
	destination_flush();
}

static int run_regions(const struct arguments *arguments, const struct measurement *m)
{
	if (!m->command || m->how.target != XPMU_TARGET_COMMAND)
		fail("--regions needs a command after '--', and goes with none of -a, -C, -G, -p and -t");
	if (m->interval || m->delay || m->timeout || given.exact || given.relaxed ||
	    given.no_inherit || given.modes)
		fail("--regions goes with no option that says when or how to count, except -r");
	destination_open(given.output, given.append);
	return count_regions(arguments, DEFAULT_EVENTS, m->repeats ?: 1);
}

static int run(const struct arguments *arguments)
{
	struct measurement m = {
		.command = arguments->command,
		.started = started,
		.deliver = deliver,
	};
	char **words;
	int status;

	if (!m.command)
		suggest_dashes(arguments);
	print_check_options();
	target_read(&m.how);
	read_times(&m);
	m.how.flags = (given.no_inherit ? 0 : XPMU_COUNT_INHERIT) |
		      (given.exact ? XPMU_COUNT_EXACT : 0) |
		      (given.relaxed ? XPMU_COUNT_RELAXED : 0);
	if (given.append && !given.output)
		fail("--append needs -o");
	if (given.modes == (XPMU_USER | XPMU_KERNEL))
		fail("--all-user and --all-kernel do not go together");
	if (given.regions)
		return run_regions(arguments, &m);
	if (!m.command && m.how.target == XPMU_TARGET_COMMAND)
		fail("nothing to count: give a command after '--', or -a, -C, -G, -p or -t");

	m.request = read_request(arguments, 0, DEFAULT_EVENTS);
	if (!xpmu_request_metrics(m.request) && !print_options.separator && !options.json)
		add_ipc(m.request);
	if (given.modes)
		xpmu_request_default_modes(m.request, given.modes);
	if (xpmu_request_counts_nodes(m.request) && m.how.target != XPMU_TARGET_CPUS)
		imply_all_cpus(&m);
	read_split(&m.how);

	words = target_words(m.command);
	print_options.record_words = words;
	print_options.by_interval = m.interval;
	destination_open(given.output, given.append);
	status = measure(&m);

	free(words);
	xpmu_request_free(m.request);
	return status;
}

static void option(int key, const char *value)
{
	switch (key) {
	case 'i':
		given.no_inherit = true;
		break;
	case 'A':
		given.splits |= 1U << XPMU_SPLIT_CPU;
		break;
	case OPTION_SPLIT ... OPTION_SPLIT + XPMU_SPLIT_NODE:
		given.splits |= 1U << (key - OPTION_SPLIT);
		break;
	case OPTION_ALL_USER:
	case OPTION_ALL_KERNEL:
		given.modes |= key == OPTION_ALL_USER ? XPMU_USER : XPMU_KERNEL;
		break;
	case 'D':
		given.delay = value;
		break;
	case 'I':
		given.interval = value;
		break;
	case OPTION_INTERVAL_COUNT:
		given.interval_count = value;
		break;
	case OPTION_TIMEOUT:
		given.timeout = value;
		break;
	case 'r':
		given.repeats = value;
		break;
	case 'o':
		given.output = value;
		break;
	case OPTION_APPEND:
		given.append = true;
		break;
	case OPTION_EXACT:
		given.exact = true;
		break;
	case OPTION_RELAXED:
		given.relaxed = true;
		break;
	case OPTION_REGIONS:
		given.regions = true;
		break;
	default:
		if (!target_option(key, value))
			print_option(key, value);
	}
}

static const char *hint(const char *unknown)
{
	return "a command's own options go after '--', and those that only perf stat has go with: perf stat -e \"$(pmuctl plan --perf EVENT...)\"";
}

static const struct option long_options[] = {
	COMMON_OPTIONS,
	EVENT_OPTION,
	FILE_OPTION,
	METRICS_OPTION,
	PRINT_OPTIONS,
	TARGET_OPTIONS,
	{ "no-inherit", no_argument, NULL, 'i' },
	{ "no-aggr", no_argument, NULL, 'A' },
	{ "per-thread", no_argument, NULL, OPTION_SPLIT + XPMU_SPLIT_THREAD },
	{ "per-core", no_argument, NULL, OPTION_SPLIT + XPMU_SPLIT_CORE },
	{ "per-socket", no_argument, NULL, OPTION_SPLIT + XPMU_SPLIT_SOCKET },
	{ "per-node", no_argument, NULL, OPTION_SPLIT + XPMU_SPLIT_NODE },
	{ "all-user", no_argument, NULL, OPTION_ALL_USER },
	{ "all-kernel", no_argument, NULL, OPTION_ALL_KERNEL },
	{ "delay", required_argument, NULL, 'D' },
	{ "interval-print", required_argument, NULL, 'I' },
	{ "interval-count", required_argument, NULL, OPTION_INTERVAL_COUNT },
	{ "timeout", required_argument, NULL, OPTION_TIMEOUT },
	{ "repeat", required_argument, NULL, 'r' },
	{ "output", required_argument, NULL, 'o' },
	{ "append", no_argument, NULL, OPTION_APPEND },
	{ "exact", no_argument, NULL, OPTION_EXACT },
	{ "relaxed", no_argument, NULL, OPTION_RELAXED },
	{ "regions", no_argument, NULL, OPTION_REGIONS },
	{},
};

const struct command stat_command = {
	.name = "stat",
	.summary = "count any number of events and metrics",
	.help = "Usage: pmuctl stat [OPTION]... [EVENT|@METRIC]... [-- COMMAND [ARGUMENT]...]\n"
		"\n"
		"Counts the events, or else " DEFAULT_EVENTS
		", in the fewest groups, which take turns.\n"
		"Each count is scaled up, and shows the share of time behind it. The report goes\n"
		"to standard error. Exits with the command's status, or 125 if pmuctl fails.\n"
		"\n"
		"What to count:\n"
		"  -e, --event LIST           events, for those used to perf\n"
		"  -M NAME                    a metric or a set of them, as @NAME\n"
		"  -f, --file FILE            read events from FILE ('-' reads standard input)\n"
		"      --metrics FILE         read formulas of your own from FILE\n"
		"      --all-user             count user mode, in events that name no modes\n"
		"      --all-kernel           the same for kernel mode\n"
		"      --relaxed              on POWER5+, allow groups other than IBM's\n"
		"Whose numbers:\n" TARGET_HELP
		"  -i, --no-inherit           leave out the threads and processes that they start\n"
		"  -A, --no-aggr              show each CPU\n"
		"      --per-core, --per-socket, --per-node, --per-thread\n"
		"      --regions              show each region that the command marks\n"
		"When:\n"
		"  -D, --delay MS             start after MS milliseconds\n"
		"      --timeout MS           stop after MS milliseconds, and end the command\n"
		"  -I, --interval-print MS    report every MS milliseconds\n"
		"      --interval-count N     stop after N such reports, and end the command\n"
		"  -r, --repeat N             run the command N times, for means and their spread\n"
		"      --exact                run the command once per group, and scale nothing\n"
		"The report:\n"
		"  -o, --output FILE          write to FILE; %p is our process id, %h the host\n"
		"      --append               add to the end of that file\n" PRINT_HELP "\n"
		"Examples:\n"
		"  pmuctl stat -- ./solver\n"
		"  pmuctl stat PM_CYC PM_FLOP PM_1PLUS_PPC_CMPL -- ./solver\n"
		"  pmuctl stat @cpi --per-thread -p 1234 -- sleep 10\n"
		"  pmuctl stat -a -I 1000 -x, -o counts.csv -f events.txt -- sleep 60\n",
	.short_options = "AD:e:f:iI:M:o:r:" TARGET_LETTERS PRINT_LETTERS,
	.long_options = long_options,
	.option = option,
	.hint = hint,
	.wraps_command = true,
	.run = run,
};
