// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "batch.h"
#include "native.h"

#define WITH_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

const struct xpmu_batch xpmu_lone_batch = { .n = 1 };

static int fail_open(struct xpmu_error *error, int code, const char *label,
		     const struct xpmu_place *place)
{
	char what[XPMU_SPELLING_MAX + 32];

	if (place->cpu >= 0)
		snprintf(what, sizeof(what), "%s on CPU %d", label, place->cpu);
	else if (place->pid)
		snprintf(what, sizeof(what), "%s for task %d", label, place->pid);
	else
		snprintf(what, sizeof(what), "%s", label);

	if (code == -EACCES || code == -EPERM)
		return xpmu_fail(
			error, code,
			"not allowed to count %s (kernel.perf_event_paranoid is %ld): run as root, or see 'pmuctl status'",
			what, xpmu_sys_number(2, "/proc/sys/kernel/perf_event_paranoid"));
	if (code == -ENOENT && place->is_cgroup)
		return xpmu_fail(
			error, code,
			"cannot count %s in that cgroup: Linux needs some controller in the root's cgroup.subtree_control",
			what);
	if (code == -EMFILE)
		return xpmu_fail(error, code,
				 "cannot count %s: the limit on open files (ulimit -n) is too low",
				 what);
	errno = -code;
	return xpmu_fail(error, code, "the kernel refuses to count %s: %m", what);
}

static int open_member(struct perf_event_attr *attr, const struct xpmu_place *place, int leader)
{
	attr->read_format = WITH_TIMES | (leader < 0 ? PERF_FORMAT_GROUP : 0);
	attr->inherit = place->inherit;
	attr->disabled = leader < 0 && (place->disabled || place->until_exec);
	attr->enable_on_exec = leader < 0 && place->until_exec;
	return xpmu_sys_open_event(attr, place->pid, place->cpu, leader,
				   place->is_cgroup ? PERF_FLAG_PID_CGROUP : 0);
}

static int open_slot(const struct xpmu_plan *plan, size_t index, const struct xpmu_place *place,
		     int leader, bool exclusive, struct xpmu_error *error)
{
	const struct xpmu_slot *slot = &plan->slots[index];
	const struct xpmu *xpmu = plan->request->xpmu;
	struct perf_event_attr attr = { .size = sizeof(attr) };
	const char *flaw = xpmu_native_flaw(plan, slot, place->cpu);
	char buffer[XPMU_SPELLING_MAX];
	const char *label;
	int fd = xpmu_plan_encode(plan, slot->group, index - plan->groups[slot->group].first, &attr,
				  error);

	if (fd < 0)
		return fd;
	/* The plan has seen to :D, and the rest is for sampling. */
	attr.pinned = 0;
	attr.precise_ip = 0;
	attr.sample_period = 0;
	attr.sample_type = 0;
	attr.exclusive = exclusive && leader < 0;
	/* That changes nothing for a clock, but that it needs no privilege. */
	if (xpmu_spec_is_clock(&slot->spec) && !slot->spec.modes)
		attr.exclude_kernel = 1;
	if (xpmu_spec_takes_counter(&slot->spec))
		xpmu_native_adapt(xpmu->rules.table, &attr, place->cpu < 0);
	fd = flaw ? -EOPNOTSUPP : open_member(&attr, place, leader);
	if (fd >= 0)
		return fd;

	label = xpmu_spec_spell(xpmu, &slot->spec, XPMU_STYLE_LABEL, buffer);
	return flaw ? xpmu_fail(error, fd, "%s %s", label, flaw) :
		      fail_open(error, fd, label, place);
}

static bool is_skipped(const struct xpmu_plan *plan, const struct xpmu_slot *slot,
		       const struct xpmu_place *place)
{
	if (place->skip_per_node && xpmu_spec_is_per_node(plan->request->xpmu, &slot->spec))
		return true;
	return place->skip_flawed && slot->spec.for_metric && xpmu_native_flaw(plan, slot, -1);
}

int xpmu_batch_open(const struct xpmu_plan *plan, const struct xpmu_batch *batch,
		    const struct xpmu_place *place, int *fds, struct xpmu_error *error)
{
	bool exclusive = xpmu_native_is_exclusive(plan, &plan->slots[batch->first], batch->n,
						  place->cpu < 0);
	int leader = -1;

	for (size_t i = 0; i < batch->n; i++)
		fds[i] = -1;
	for (size_t i = 0; i < batch->n; i++) {
		int fd;

		if (is_skipped(plan, &plan->slots[batch->first + i], place))
			continue;
		fd = open_slot(plan, batch->first + i, place, leader, exclusive, error);
		if (fd < 0) {
			xpmu_batch_close(batch, fds);
			return fd;
		}
		fds[i] = fd;
		if (leader < 0)
			leader = fd;
	}
	return 0;
}

static int open_software(u64 code, const struct xpmu_place *place, int leader, int *fd,
			 struct xpmu_error *error)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = code,
		.exclude_kernel = 1,
	};
	int result = open_member(&attr, place, leader);

	*fd = result < 0 ? -1 : result;
	return result < 0 ? fail_open(error, result, "CPU time", place) : 0;
}

int xpmu_batch_open_software(u64 code, const struct xpmu_place *place, int *fd,
			     struct xpmu_error *error)
{
	return open_software(code, place, -1, fd, error);
}

/* Without a page, poll() says so of any event. */
bool xpmu_event_has_ended(int fd)
{
	size_t size = sysconf(_SC_PAGESIZE);
	void *page = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
	bool ended = poll(&(struct pollfd){ .fd = fd }, 1, 0) > 0;

	if (page != MAP_FAILED)
		munmap(page, size);
	return ended;
}

/* The leader goes last, or the kernel would schedule each member again on its own. */
void xpmu_batch_close(const struct xpmu_batch *batch, int *fds)
{
	for (size_t i = batch->n; i--;) {
		if (fds[i] >= 0)
			close(fds[i]);
		fds[i] = -1;
	}
}

/* batch->n if nothing is open */
static size_t leader_of(const struct xpmu_batch *batch, const int *fds)
{
	size_t i = 0;

	while (i < batch->n && fds[i] < 0)
		i++;
	return i;
}

int xpmu_batch_open_timer(const struct xpmu_batch *batch, const int *fds,
			  const struct xpmu_place *place, int *timer, struct xpmu_error *error)
{
	size_t leader = leader_of(batch, fds);

	return leader < batch->n ?
		       open_software(PERF_COUNT_SW_CPU_CLOCK, place, fds[leader], timer, error) :
		       0;
}

int xpmu_batch_switch(const struct xpmu_batch *batch, const int *fds, bool on)
{
	size_t leader = leader_of(batch, fds);

	if (leader < batch->n &&
	    ioctl(fds[leader], on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0))
		return -errno;
	return 0;
}

/* A thread could be cancelled in read(). */
static int read_at_least(int fd, void *buffer, size_t size, size_t least)
{
	long got = syscall(SYS_read, fd, buffer, size);

	if (got < 0)
		return -errno;
	return (size_t)got < least ? -EIO : 0;
}

int xpmu_batch_read_timed(const struct xpmu_batch *batch, const int *fds, int timer,
			  struct xpmu_reading *readings)
{
	size_t leader = leader_of(batch, fds), taken = 0;
	struct {
		u64 n, enabled, running, counts[XPMU_MAX_GROUP];
	} group;
	struct xpmu_reading turns;
	int result;

	if (leader == batch->n)
		return 0;
	result = read_at_least(fds[leader], &group, sizeof(group), 4 * sizeof(u64));
	if (!result && timer >= 0 && group.n > 1)
		turns.count = group.counts[--group.n];
	else if (!result && timer >= 0)
		result = read_at_least(timer, &turns, sizeof(turns), sizeof(turns));
	for (size_t i = leader; !result && i < batch->n; i++) {
		if (fds[i] < 0 && group.n < batch->n)
			continue;
		/* The kernel breaks up the groups of a CPU that goes offline. */
		if (taken == group.n)
			result = read_at_least(fds[i], &readings[i], sizeof(*readings),
					       sizeof(*readings));
		else
			readings[i] = (struct xpmu_reading){ group.counts[taken++], group.enabled,
							     group.running };
		if (!result && timer >= 0)
			readings[i].running = turns.count;
	}
	return result;
}
