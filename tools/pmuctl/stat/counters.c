// SPDX-License-Identifier: GPL-2.0

#include <errno.h>
#include <sys/ioctl.h>

#include "../host.h"
#include "../open.h"
#include "counters.h"
#include "process.h"

#define ATTEMPTS 10

static _Noreturn void fail_privilege(const char *what)
{
	fail("not allowed to count %s (kernel.perf_event_paranoid is %ld): run as root, or see 'pmuctl status'",
	     what, host_read_number(2, "/proc/sys/kernel/perf_event_paranoid"));
}

bool may_count_kernel(void)
{
	struct spec nothing = { .code = PERF_COUNT_SW_DUMMY };
	struct perf_event_attr attr = spec_attr(&nothing, PERF_TYPE_SOFTWARE);
	int fd = perf_event_open(&attr, 0, -1, -1);

	if (fd < 0)
		return errno != EACCES;
	close(fd);
	return true;
}

static _Noreturn void fail_open(const struct spec *spec, const struct targets *targets, int id)
{
	static const char *const places[] = {
		[TARGET_COMMAND] = "for process",
		[TARGET_THREADS] = "for thread",
		[TARGET_CPUS] = "on CPU",
	};
	char label[SPELLING_MAX], what[SPELLING_MAX + 32];

	snprintf(what, sizeof(what), "%s %s %d", spec_label(spec, label), places[targets->kind],
		 id);
	if (errno == EACCES || errno == EPERM)
		fail_privilege(what);
	if (errno == EMFILE)
		fail("cannot count %s: the hard limit on open files (ulimit -Hn) is too low", what);
	fail("the kernel refuses to count %s: %m", what);
}

static u32 pmu_type(const struct spec *spec)
{
	static long msr;

	if (!spec->tsc)
		return PERF_TYPE_RAW;
	if (!msr)
		msr = host_read_number(0, PMU_DIRECTORY "/msr/type");
	if (!msr)
		fail("this kernel has no msr PMU, which counts tsc");
	return msr;
}

/*
 * Members are read one by one. A read of the whole group fails, or leaves counts
 * out, while a task that has inherited the group is exiting.
 */
static int open_probe(const struct spec *spec, enum target_kind kind, int id, int leader)
{
	struct perf_event_attr attr = spec_attr(spec, pmu_type(spec));

	attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	attr.disabled = leader < 0;
	if (kind == TARGET_CPUS)
		return perf_event_open(&attr, -1, id, leader);
	attr.inherit = 1;
	attr.enable_on_exec = attr.disabled && kind == TARGET_COMMAND;
	return perf_event_open(&attr, id, -1, leader);
}

static void close_probe(struct probe *probe)
{
	if (probe->fd >= 0)
		close(probe->fd);
	probe->fd = -1;
}

/* Opens all members or none. Returns the one that failed, with errno, or NULL. */
static const struct spec *try_group(struct counter *members, size_t n,
				    const struct targets *targets, size_t t)
{
	int leader = -1;

	for (size_t i = 0; i < n; i++) {
		const struct spec *spec = members[i].spec;
		struct probe *probe = &members[i].probes[t];

		if (targets->nodes && targets->nodes[t] < 0 && spec_is_per_node(spec))
			continue;
		/* The TSC needs no counter, so it need not wait for a turn. */
		probe->fd = open_probe(spec, targets->kind, targets->ids.id[t],
				       spec->tsc ? -1 : leader);
		if (probe->fd < 0) {
			while (i--)
				close_probe(&members[i].probes[t]);
			return spec;
		}
		probe->leads = spec->tsc || leader < 0;
		if (leader < 0 && !spec->tsc)
			leader = probe->fd;
	}
	return NULL;
}

static void open_group(struct counter *members, size_t n, const struct targets *targets, size_t t)
{
	bool running = targets->kind == TARGET_THREADS;
	const struct spec *failed = try_group(members, n, targets, t);

	/* Only a new leader is sure to be told that its thread has ended. */
	if (failed && running)
		failed = try_group(members, n, targets, t);
	if (failed && !(running && errno == ESRCH))
		fail_open(failed, targets, targets->ids.id[t]);
}

/*
 * If a child inherits all of a thread's events, the kernel may swap theirs at a
 * context switch, and a half-built group can then take no further member. One
 * event that is not inherited prevents that. Returns its descriptor, or -1.
 */
static int hold_events(const struct spec *spec, pid_t thread)
{
	struct perf_event_attr attr = spec_attr(spec, pmu_type(spec));

	attr.disabled = 1;
	return perf_event_open(&attr, thread, -1, -1);
}

void counters_open(struct counters *counters, size_t group, const struct targets *targets)
{
	size_t first = 0, end = counters->n, n;

	if (group != ALL_GROUPS) {
		while (counters->counter[first].group < group)
			first++;
		end = first + group_size(counters, first);
	}
	raise_file_limit(end - first, targets->ids.n);
	counters_resize(counters, targets->ids.n);

	for (size_t t = 0; t < targets->ids.n; t++) {
		int hold = -1;

		if (targets->kind == TARGET_THREADS)
			hold = hold_events(counters->counter[first].spec, targets->ids.id[t]);
		for (size_t i = first; i < end; i += n) {
			n = group_size(counters, i);
			open_group(&counters->counter[i], n, targets, t);
		}
		if (hold >= 0)
			close(hold);
	}
}

/*
 * A task that starts while we attach inherits all of the counters, some or none,
 * and nothing tells which. So we begin again until none has.
 */
bool counters_attach(struct counters *counters, const struct ids *processes)
{
	struct targets threads = { TARGET_THREADS };
	struct ids known = {};
	bool settled = false;

	for (int attempts = ATTEMPTS; !settled && attempts; attempts--) {
		size_t n_known;

		counters_close(counters);
		add_threads(&threads.ids, processes);
		if (!threads.ids.n)
			fail("the processes have ended");
		for (size_t i = 0; i < threads.ids.n; i++)
			ids_add(&known, threads.ids.id[i]);
		add_children(&known, &threads.ids);
		n_known = known.n;

		counters_open(counters, ALL_GROUPS, &threads);

		add_threads(&known, processes);
		add_children(&known, &threads.ids);
		settled = known.n == n_known;
		ids_clear(&threads.ids);
		ids_clear(&known);
	}
	return settled;
}

static void visit_open_probes(const struct counters *counters, void (*act)(struct probe *probe))
{
	for (size_t t = 0; t < counters->n_targets; t++) {
		for (size_t i = 0; i < counters->n; i++) {
			if (counters->counter[i].probes[t].fd >= 0)
				act(&counters->counter[i].probes[t]);
		}
	}
}

static void start_probe(struct probe *probe)
{
	if (probe->leads && ioctl(probe->fd, PERF_EVENT_IOC_ENABLE, 0))
		fail("cannot start a counter: %m");
}

static void stop_probe(struct probe *probe)
{
	if (probe->leads && ioctl(probe->fd, PERF_EVENT_IOC_DISABLE, 0))
		fail("cannot stop a counter: %m");
}

static void read_probe(struct probe *probe)
{
	struct reading now;

	if (read(probe->fd, &now, sizeof(now)) != sizeof(now))
		fail("cannot read a counter: %m");
	probe->period = (struct reading){
		.count = now.count - probe->total.count,
		.enabled = now.enabled - probe->total.enabled,
		.running = now.running - probe->total.running,
	};
	probe->total = now;
}

void counters_switch(const struct counters *counters, bool on)
{
	visit_open_probes(counters, on ? start_probe : stop_probe);
}

void counters_end_period(struct counters *counters)
{
	visit_open_probes(counters, read_probe);
}

void counters_close(struct counters *counters)
{
	visit_open_probes(counters, close_probe);
}
