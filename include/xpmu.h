/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * libxpmu: named, checked hardware performance events. See libxpmu(3).
 *
 *     text -> request -> plan -> counters -> values
 *
 * Errors. A call that can fail returns 0 or a negative errno, and fills the
 * xpmu_error that it is given, which may be NULL. Events that do not fit a group
 * are a result, not an error. The library never exits or prints.
 *
 * Threads. A call that takes a const pointer changes nothing, so any number of
 * threads may make such calls on one object. A struct xpmu is always const.
 *
 * Lifetimes. An object must outlive those that were made from it, and a request
 * must not change while a judgement or a plan of it exists. Each call that frees
 * takes NULL. A "char **" receives text for free(), or NULL if there is nothing
 * to say; a list has an item on each line.
 *
 * A struct that starts with its size may grow. Zero it, and set that member.
 */
#ifndef XPMU_H
#define XPMU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

struct perf_event_attr;

struct xpmu_error {
	char message[1024]; /* one line, for people */
	char word[128]; /* the part of the input that is at fault, or "" */
	size_t line; /* where that is in a file, or 0 */
};

const char *xpmu_version(void);

/* The machine */

enum xpmu_support {
	XPMU_SUPPORTED,
	XPMU_UNKNOWN_CPU,
	XPMU_OLDER_MODE, /* a POWER CPU in the compatibility mode of an older one */
	XPMU_VIRTUAL_CPU, /* an x86 hypervisor may show one CPU and count on another */
	XPMU_NO_COUNTERS, /* the kernel has no driver for them */
	XPMU_FAULTY_DRIVER, /* it has one that miscounts */
};

struct xpmu_host {
	size_t size;
	char cpu[96]; /* for people */
	char pmu[32]; /* PMU[:MODEL], as xpmu_open() takes it; or "" */
	enum xpmu_support support;
	const char *obstacle; /* that in words, or NULL if the CPU is supported */
	bool watchdog; /* the NMI watchdog holds a counter */
};

int xpmu_host(struct xpmu_host *host);

/* A PMU: the events and rules of one CPU */

struct xpmu;

/* The names that xpmu_open() takes, from 0 until it returns NULL */
const char *xpmu_pmu_at(size_t index);

/* @name is PMU[:MODEL], or NULL for the running CPU. It needs no module. */
int xpmu_open(const char *name, const struct xpmu **xpmu, struct xpmu_error *error);
void xpmu_close(const struct xpmu *xpmu);

const char *xpmu_name(const struct xpmu *xpmu); /* power9 */
const char *xpmu_model(const struct xpmu *xpmu); /* dd2.2, or "" */
const char *xpmu_full_name(const struct xpmu *xpmu); /* power9:dd2.2 */
/* Whether it is the running CPU's */
bool xpmu_is_running(const struct xpmu *xpmu);

/* Finding events */

enum xpmu_entry_flags {
	XPMU_ENTRY_CANNOT_OPEN = 1 << 0,
	XPMU_ENTRY_NEEDS_MASK = 1 << 1, /* and so cannot open as it is */
	XPMU_ENTRY_REPEAT = 1 << 2, /* an _ALT name for an event that is listed already */
};

/* Its strings last as long as the PMU. */
struct xpmu_entry {
	size_t size;
	const char *name, *description;
	uint64_t code;
	unsigned int flags;
};

/* Visits the PMU's events. Start with *cursor at 0. Returns false after the last. */
bool xpmu_next_entry(const struct xpmu *xpmu, size_t *cursor, struct xpmu_entry *entry);
/* The name and the events of each of IBM's POWER5+ groups; -ENOENT after the last */
int xpmu_ibm_group(const struct xpmu *xpmu, size_t index, const char **name, char **events);

/* A request: the events and metrics that are wanted */

struct xpmu_request;

#define XPMU_MAX_LINE (1 << 20)
#define XPMU_MAX_EVENTS 2000000 /* in a request */
#define XPMU_MAX_PLANNED 4096 /* in a plan or a judgement */

enum xpmu_request_flags {
	/* An event may lack the mask that it needs. */
	XPMU_TO_DESCRIBE = 1 << 0,
};

int xpmu_request_new(const struct xpmu *xpmu, unsigned int flags, struct xpmu_request **request);
void xpmu_request_free(struct xpmu_request *request);
/* Forgets what was requested, but not what was defined. */
void xpmu_request_clear(struct xpmu_request *request);

/* Adds what @text names, in any form of pmuctl(1). After a failure, clear or free it. */
int xpmu_request_add(struct xpmu_request *request, const char *text, struct xpmu_error *error);

struct xpmu_read_options {
	size_t size;
	/* Optional. Follows each line, which must then close its braces. A nonzero result ends the read. */
	int (*after_line)(struct xpmu_request *request, size_t line, void *context);
	/* Optional. Precedes each read(), which may block. */
	void (*before_read)(void *context);
	void *context;
};

/* The same for a file; "-" is standard input. @options may be NULL. */
int xpmu_request_read(struct xpmu_request *request, const char *path,
		      const struct xpmu_read_options *options, struct xpmu_error *error);

enum xpmu_modes {
	XPMU_USER = 1 << 0,
	XPMU_KERNEL = 1 << 1,
	XPMU_HYPERVISOR = 1 << 2,
};

/* Gives @modes to each event that names none, and returns how many those were. */
size_t xpmu_request_default_modes(struct xpmu_request *request, unsigned int modes);

/* The number of events, those of metrics included. The calls below take one's index. */
size_t xpmu_request_size(const struct xpmu_request *request);

enum xpmu_source {
	XPMU_SOURCE_CORE, /* only these take a counter */
	XPMU_SOURCE_SOFTWARE,
	XPMU_SOURCE_MSR,
};

struct xpmu_wanted {
	size_t size;
	enum xpmu_source source;
	uint64_t code, config1;
	unsigned int braces; /* the same within one pair, and 0 outside any */
	bool for_metric; /* nobody asked for the event itself */
	bool per_node; /* all cores of an AMD node see one count */
};

int xpmu_request_event(const struct xpmu_request *request, size_t index,
		       struct xpmu_wanted *wanted);

/* Fills in type, codes and modes for perf_event_open(), and zeroes the rest up to attr->size. */
int xpmu_request_encode(const struct xpmu_request *request, size_t index,
			struct perf_event_attr *attr, struct xpmu_error *error);

/*
 * Has the event planned and spelled for sampling: once in @period events or, for 0, as its own
 * period= or perf's -F says. Its label becomes a name that perf prints as it is.
 */
int xpmu_request_sample(struct xpmu_request *request, size_t index, uint64_t period,
			struct xpmu_error *error);
/* Whether it is one of POWER's marked events, whose samples name the exact instruction */
bool xpmu_request_is_marked(const struct xpmu_request *request, size_t index);

enum xpmu_style {
	XPMU_STYLE_LABEL, /* as reports name it */
	/* For perf -e. On the running CPU it has raw codes if this user's perf lacks our names. */
	XPMU_STYLE_PERF,
	XPMU_STYLE_RAW, /* for perf -e, without the module */
};

#define XPMU_SPELLING_MAX 512

/* Returns @buffer, or text that lasts as long as the request. */
const char *xpmu_request_spell(const struct xpmu_request *request, size_t index,
			       enum xpmu_style style, char buffer[XPMU_SPELLING_MAX]);

enum xpmu_fact {
	XPMU_FACT_DESCRIPTION,
	XPMU_FACT_NAMES, /* all that it goes by */
	XPMU_FACT_COUNTERS,
	XPMU_FACT_ALTERNATIVES, /* its other codes */
	XPMU_FACT_SELECTORS, /* that it shares with its group */
	XPMU_FACT_IBM_GROUPS,
	XPMU_FACT_MODELS,
	XPMU_FACT_MASKS,
	XPMU_FACT_FIELDS,
	XPMU_FACT_OBSTACLES, /* to counting it alone, or in a group */
	XPMU_FACT_NOTES, /* what to know before counting it */
};

int xpmu_request_describe(const struct xpmu_request *request, size_t index, enum xpmu_fact fact,
			  char **list);

/* Checking a group */

enum xpmu_group_flags {
	/* The group need not open for a whole CPU. */
	XPMU_GROUP_PER_TASK = 1 << 0,
	/* On POWER5+, it need not be one of IBM's. */
	XPMU_GROUP_RELAXED = 1 << 1,
};

struct xpmu_judgement;

/* Judges @n events from @first on as one group, opened in that order. */
int xpmu_judge(const struct xpmu_request *request, size_t first, size_t n, unsigned int flags,
	       struct xpmu_judgement **judgement, struct xpmu_error *error);
void xpmu_judgement_free(struct xpmu_judgement *judgement);

/* The rule that the group breaks, and that in words. Both are NULL if it fits. */
const char *xpmu_judgement_rule(const struct xpmu_judgement *judgement);
const char *xpmu_judgement_reason(const struct xpmu_judgement *judgement);

struct xpmu_seat {
	size_t size;
	/* In a group that fits: the counter, or "" if it needs none, and the code there */
	char counter[16];
	uint64_t code;
	/* In one that does not: whether it is among the fewest events that clash */
	bool clashes;
};

/* @index is the event's in the request. */
int xpmu_judgement_seat(const struct xpmu_judgement *judgement, size_t index,
			struct xpmu_seat *seat);
int xpmu_judgement_ibm_groups(const struct xpmu_judgement *judgement, char **list);
/* Whether an event of this code, which is not in the group yet, could join it */
bool xpmu_judgement_has_room(const struct xpmu_judgement *judgement, uint64_t code);

/*
 * Opens the group for this thread, through the module, and waits for it to run.
 * Returns 1 if it did and 0 if not, and says in @outcome what happened.
 */
int xpmu_judgement_try(const struct xpmu_judgement *judgement, char outcome[XPMU_SPELLING_MAX],
		       struct xpmu_error *error);

/* A way out of a conflict */
struct xpmu_advice {
	const char *kind; /* order, partner, alternative, relaxed, modes or split */
	char *text;
	char *perf; /* for perf stat -e; NULL if nothing is left to count */
	struct xpmu_advice *next;
};

int xpmu_judgement_advise(const struct xpmu_judgement *judgement, struct xpmu_advice **advice);
void xpmu_advice_free(struct xpmu_advice *advice);

/* Planning: the fewest groups that count a request */

struct xpmu_plan;

struct xpmu_plan_options {
	size_t size;
	unsigned int flags; /* XPMU_GROUP_* */
	const struct xpmu_request *with; /* events for every group, or NULL */
	unsigned int reserve; /* general-purpose counters to leave free */
	bool watchdog; /* leave room for the NMI watchdog */
	bool fill; /* add cycles and instructions to each group that has room for them */
};

/* @options may be NULL. */
int xpmu_plan_new(const struct xpmu_request *request, const struct xpmu_plan_options *options,
		  struct xpmu_plan **plan, struct xpmu_error *error);
void xpmu_plan_free(struct xpmu_plan *plan);

size_t xpmu_plan_groups(const struct xpmu_plan *plan);
/* No plan has fewer groups than this. */
size_t xpmu_plan_lower_bound(const struct xpmu_plan *plan);
/* Whether XPMU_GROUP_PER_TASK would give some event more counters to choose from */
bool xpmu_plan_may_gain_per_task(const struct xpmu_plan *plan);

/* A group's members are numbered from 0, in an order that opens. */
size_t xpmu_plan_members(const struct xpmu_plan *plan, size_t group);
const char *xpmu_plan_label(const struct xpmu_plan *plan, size_t group, size_t member,
			    char buffer[XPMU_SPELLING_MAX]);
/* As xpmu_request_encode(), with the code that fits this group */
int xpmu_plan_encode(const struct xpmu_plan *plan, size_t group, size_t member,
		     struct perf_event_attr *attr, struct xpmu_error *error);
/* Where an event of the request is counted; -ENOENT if it was left out */
int xpmu_plan_locate(const struct xpmu_plan *plan, size_t index, size_t *group, size_t *member);

/* One string for perf stat -e */
int xpmu_plan_spell(const struct xpmu_plan *plan, enum xpmu_style style, char **text);
/* The POWER9 events that the plan has had to add, to select a bank for others */
int xpmu_plan_partners(const struct xpmu_plan *plan, char **list);

/* An event that the plan leaves out, or braces that it splits up. It serves all the rest. */
struct xpmu_misfit {
	bool split;
	char *events; /* a list */
	char *reason;
	struct xpmu_misfit *next;
};

const struct xpmu_misfit *xpmu_plan_misfits(const struct xpmu_plan *plan);

/* Values: the rows of a report */

enum xpmu_value_kind {
	XPMU_VALUE_EVENT,
	XPMU_VALUE_METRIC,
	XPMU_VALUE_CPI, /* a row of @cpi */
	XPMU_VALUE_MEMBW,
};

enum xpmu_value_state {
	XPMU_COUNTED,
	XPMU_NOT_COUNTED,
	XPMU_NOISE, /* a share below 0 or above 100% */
	XPMU_UNDEFINED, /* a division by 0 */
};

enum xpmu_value_flags {
	XPMU_PARTIAL = 1 << 0, /* it missed a part of the run that scaling cannot make up for */
	XPMU_MIXED = 1 << 1, /* its events were counted at different times */
	XPMU_APPROXIMATE = 1 << 2,
};

/* A number that does not apply is NAN or -1, and such text NULL. */
struct xpmu_value {
	enum xpmu_value_kind kind;
	enum xpmu_value_state state;
	unsigned int flags;
	const char *cause; /* of its flags, or of its not being counted */
	const char *name;
	double value;
	const char *unit;
	double share; /* of the time that stands behind it, from 0 to 1 */
	bool supporting; /* only another row needs it: people need not see it */

	/* Of an event. The times are in nanoseconds. */
	double raw, enabled, running;
	int group; /* from 0 */
	int node;

	/* Of a row in a tree, which follows its parent */
	const char *parent, *label;
	double of_total; /* 1 for the root */

	/* Of a mean: the runs or files behind it, or else 0; and how their values differ */
	unsigned int runs;
	double stddev, least, most;
	const char *outlier; /* the one among them that stands out */
};

/* Values of one period and one owner. What does not apply is 0 or NULL. */
struct xpmu_section {
	size_t size;
	const struct xpmu_value *values;
	size_t n_values;
	const char *pmu;
	double time; /* in seconds, from the start to the end of the period */
	double clock; /* that end, in seconds since 1970 */
	/* For a part of the whole: thread, cpu, core, socket, node or cgroup, and which one */
	const char *scope, *part;
	/* The path of a region, with '/' between names and '\' before a '/' or '\' in one */
	const char *region, *thread;
	uint64_t calls;
};

/* Records: values as CSV and JSON hold them, in any locale. See pmuctl-reports(5). */

struct xpmu_cell {
	const char *name;
	const char *text; /* NULL if the cell does not apply */
	bool is_number;
	char buffer[39];
};

#define XPMU_MAX_CELLS 64

enum xpmu_csv_flags {
	XPMU_CSV_REGIONS = 1 << 0, /* adds the cells region, thread and calls */
};

/* Returns the number of cells. With @value NULL, the record is of the region itself. */
size_t xpmu_value_cells(const struct xpmu_section *section, const struct xpmu_value *value,
			unsigned int flags, struct xpmu_cell cells[XPMU_MAX_CELLS]);

/* What the cells kind, state and flags hold, such as "partial mixed"; NULL for none or unknown */
const char *xpmu_kind_word(enum xpmu_value_kind kind);
const char *xpmu_state_word(enum xpmu_value_state state);
const char *xpmu_flag_words(unsigned int flags);

/* As @decimals: those that give nine significant digits, less any zeroes at the end */
#define XPMU_SIGNIFICANT (-1)

/* Fills a cell with a number, or for NAN with nothing. @decimals is at most 9. */
void xpmu_cell_number(struct xpmu_cell *cell, const char *name, double number, int decimals);

/* Writes a line of CSV, whose text no spreadsheet takes for a formula. */
int xpmu_csv_line(FILE *out, const char *separator, const struct xpmu_cell *cells, size_t n);

/*
 * Copies @pattern, with %p as the process id, %h as the host and %% as a percent sign.
 * Returns 1 if it has %p, 0 if not, or -ENAMETOOLONG.
 */
int xpmu_file_name(const char *pattern, char *name, size_t size);

/* Metrics. A request knows the built-in ones of its PMU, and those that it is given. */

#define XPMU_MAX_DEFINED 10000 /* metrics that one request is given */
#define XPMU_MAX_FORMULA 16384 /* bytes */
#define XPMU_MAX_NESTING 256 /* of parentheses, and of metrics that use metrics */

/* Defines a metric for each line "name = formula", for @NAME to ask for. A failure defines none. */
int xpmu_request_define(struct xpmu_request *request, const char *text, struct xpmu_error *error);
/* The same for a file; "-" is standard input. */
int xpmu_request_define_file(struct xpmu_request *request, const char *path,
			     struct xpmu_error *error);

/* The number of metrics that were asked for; a set counts as its members. */
size_t xpmu_request_metrics(const struct xpmu_request *request);
/* Whether one of them is of whole AMD nodes, and so needs every CPU counted */
bool xpmu_request_counts_nodes(const struct xpmu_request *request);

enum xpmu_metric_flags {
	XPMU_METRIC_SET = 1 << 0, /* it stands for other metrics, and has no formula */
	XPMU_METRIC_APPROXIMATE = 1 << 1, /* its caveat, or that of one that it uses, says why */
	XPMU_METRIC_PER_NODE = 1 << 2,
	XPMU_METRIC_REMAINDER = 1 << 3, /* in a tree: its parent, less its siblings */
};

/* Its strings last as long as the request. One that does not apply is NULL. */
struct xpmu_metric {
	size_t size;
	const char *name; /* as reports give it, and as it follows '@' */
	const char *origin; /* xpmu, perf, PAPI or user */
	const char *formula, *unit, *caveat;
	const char *parent, *label; /* in @cpi's tree */
	unsigned int flags;
};

/* Visits the metrics and sets, parents first. Start with *cursor at 0; -ENOENT after the last. */
int xpmu_next_metric(struct xpmu_request *request, size_t *cursor, struct xpmu_metric *metric);
/* One that was asked for, under the name of its row, until the request is cleared; or -ENOENT */
int xpmu_request_metric(struct xpmu_request *request, size_t index, struct xpmu_metric *metric);
/* Any '@' or modifiers are overlooked. With -ENOENT, @error names the nearest that the PMU has. */
int xpmu_metric_find(struct xpmu_request *request, const char *name, struct xpmu_metric *metric,
		     struct xpmu_error *error);

enum xpmu_metric_fact {
	XPMU_METRIC_MEANING,
	XPMU_METRIC_KEYWORDS, /* further words that people know it by */
	XPMU_METRIC_EVENTS, /* all that it needs, also through other metrics */
	XPMU_METRIC_CAUSES, /* those of them that raise it: the ones to sample, in the row's modes */
	XPMU_METRIC_MEMBERS, /* of a set */
	XPMU_METRIC_SETS, /* that hold it */
};

int xpmu_metric_describe(struct xpmu_request *request, const char *name, enum xpmu_metric_fact fact,
			 char **list);

/*
 * Counting
 *
 *     xpmu_counters_open(request, NULL, &counters, &error);
 *     xpmu_counters_start(counters, &error);
 *     work();
 *     xpmu_counters_read(counters, &error);
 *     n = xpmu_counters_values(counters, XPMU_WHOLE, &values);
 */

struct xpmu_counters;

/* A counter as the kernel has it. The times are in nanoseconds. */
struct xpmu_reading {
	uint64_t count, enabled, running;
};

enum xpmu_target {
	XPMU_TARGET_SELF, /* the calling thread */
	XPMU_TARGET_COMMAND, /* a process that has yet to call exec: see xpmu_counters_run() */
	XPMU_TARGET_THREADS,
	XPMU_TARGET_PROCESSES, /* with all their threads */
	XPMU_TARGET_CPUS,
};

/* The parts whose values can be had, beside those of the whole */
enum xpmu_split {
	XPMU_SPLIT_NONE,
	XPMU_SPLIT_THREAD, /* a task that starts later adds to the thread that started it */
	XPMU_SPLIT_CPU,
	XPMU_SPLIT_CORE,
	XPMU_SPLIT_SOCKET,
	XPMU_SPLIT_NODE, /* of NUMA */
	XPMU_SPLIT_CGROUP,
};

enum xpmu_count_flags {
	/* Count the threads and processes that the targets start, too. */
	XPMU_COUNT_INHERIT = 1 << 0,
	/* As XPMU_GROUP_RELAXED */
	XPMU_COUNT_RELAXED = 1 << 1,
	/* Each group has a run of its own, so nothing is scaled: see xpmu_counters_run(). */
	XPMU_COUNT_EXACT = 1 << 2,
	/* A command's counters wait for xpmu_counters_start(), not for its exec. */
	XPMU_COUNT_DELAYED = 1 << 3,
	/* The caller polls xpmu_counters_fd(), so a read need not. */
	XPMU_COUNT_FOLLOWED = 1 << 4,
};

struct xpmu_count_options {
	size_t size;
	unsigned int flags;
	enum xpmu_target target;
	/* Threads or processes, as "12,345"; or CPUs, as "0,2-5", where NULL stands for all */
	const char *ids;
	/* With CPUs: count only the tasks of these cgroups, as "web,batch/7". May be NULL. */
	const char *cgroups;
	enum xpmu_split split;
};

/*
 * Plans the request for this machine, beside what others are counting, and opens it
 * switched off. Without privilege, the events that name no modes are changed to count
 * user mode. @options may be NULL. Each event takes a descriptor on each thread or CPU.
 */
int xpmu_counters_open(struct xpmu_request *request, const struct xpmu_count_options *options,
		       struct xpmu_counters **counters, struct xpmu_error *error);
void xpmu_counters_close(struct xpmu_counters *counters);

const struct xpmu_plan *xpmu_counters_plan(const struct xpmu_counters *counters);

int xpmu_counters_start(struct xpmu_counters *counters, struct xpmu_error *error);
int xpmu_counters_stop(struct xpmu_counters *counters, struct xpmu_error *error);
/* Ends a period, which began at the last read. The counters need not be stopped. */
int xpmu_counters_read(struct xpmu_counters *counters, struct xpmu_error *error);

#define XPMU_WHOLE ((size_t)-1)

/* The name of each part, from 0 until it returns NULL. A CPU that comes online adds one. */
const char *xpmu_counters_part(const struct xpmu_counters *counters, size_t part);
/*
 * The last period's events, then its metrics, for one part or for XPMU_WHOLE. Returns their
 * number, which is always the same, or an error. The next call overwrites the array.
 */
int xpmu_counters_values(struct xpmu_counters *counters, size_t part,
			 const struct xpmu_value **values);
/* The time for which the last period was counted; with XPMU_COUNT_EXACT, a mean run's */
double xpmu_counters_seconds(const struct xpmu_counters *counters);
/* What a report should mention, of all that has happened since the last call */
int xpmu_counters_notes(struct xpmu_counters *counters, char **list);

/*
 * Linux ends the counters of a CPU that goes offline, and gives none to one that comes
 * online. Call xpmu_counters_follow() as soon as this descriptor is readable, or else the
 * values that lack such a CPU are XPMU_PARTIAL. It is -1 if there is nothing to follow.
 * That call returns a number above 0 if it has opened counters.
 *
 * With tasks, it notes their CPU time, which shows if Linux has stopped counting one for
 * being setuid. An ended task can no longer be asked, so call it a few times a second,
 * or for a command just before reaping it.
 */
int xpmu_counters_fd(const struct xpmu_counters *counters);
int xpmu_counters_follow(struct xpmu_counters *counters, struct xpmu_error *error);

/*
 * Opens the counters afresh, for a run of @command. XPMU_TARGET_COMMAND and XPMU_COUNT_EXACT
 * open nothing before this. With the latter, give each @group from 0 on its run and its
 * read: the values are then those of all the runs. Otherwise @group is 0.
 */
int xpmu_counters_run(struct xpmu_counters *counters, size_t group, int command,
		      struct xpmu_error *error);
/*
 * After a command's last read: what wait4() says that it has used since its exec, in CPU
 * time, the system's part of that, and voluntary switches. If the counters have missed a
 * part, as they do a setuid program, the values say so.
 */
void xpmu_counters_expect(struct xpmu_counters *counters, double cpu_seconds, double system_seconds,
			  long waits);
/* Makes the last period's values XPMU_PARTIAL. @cause must outlive them. */
void xpmu_counters_mark(struct xpmu_counters *counters, const char *cause);

/* A reader: the calling thread's own counts, without a system call where the CPU allows it */

struct xpmu_reader;

/*
 * Plans as xpmu_counters_open() does, and starts counting. Only the calling thread may
 * read, and a child of fork() may only close.
 */
int xpmu_reader_open(struct xpmu_request *request, struct xpmu_reader **reader,
		     struct xpmu_error *error);
void xpmu_reader_close(struct xpmu_reader *reader);

/*
 * Gives a reading for each of the xpmu_request_size() events. Subtract an earlier one, and
 * scale the count by enabled / running; if running is then 0, the event was not counted.
 */
int xpmu_reader_read(struct xpmu_reader *reader, struct xpmu_reading *readings);
/* Whether all of its events can be read without a system call */
bool xpmu_reader_is_direct(const struct xpmu_reader *reader);

/*
 * Regions: count what $XPMU_EVENTS names between two markers, and write a report at exit.
 * They nest, and any thread may call them, but no signal handler. A name is copied.
 */

void xpmu_region_begin(const char *name);
void xpmu_region_end(const char *name);

/* The same for a name of @length bytes, less any blanks at its end, as Fortran has them */
void xpmu_region_begin_padded(const char *name, size_t length);
void xpmu_region_end_padded(const char *name, size_t length);

/* The rest only spares a marker that is off its call. */
extern int xpmu_markers_off;

#ifdef __ATOMIC_RELAXED
static inline void xpmu_mark(void (*marker)(const char *name), const char *name)
{
	if (!__atomic_load_n(&xpmu_markers_off, __ATOMIC_RELAXED))
		marker(name);
}

#define xpmu_region_begin(name) xpmu_mark(xpmu_region_begin, name)
#define xpmu_region_end(name) xpmu_mark(xpmu_region_end, name)
#endif

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
