// SPDX-License-Identifier: GPL-2.0
/* check --kernel: a group that opens may still never get the counters. */

#include <errno.h>
#include <sys/ioctl.h>

#include "../host.h"
#include "../open.h"
#include "judgement.h"

/* Long enough for the kernel to rotate us in among other users' groups */
#define PATIENCE_NS 200000000

static bool runs(int leader)
{
	struct {
		u64 count, enabled, running;
	} reading = {};

	if (ioctl(leader, PERF_EVENT_IOC_ENABLE, 0))
		fail("cannot enable the group: %m");
	while (!reading.running && reading.enabled < PATIENCE_NS) {
		if (read(leader, &reading, sizeof(reading)) != sizeof(reading))
			fail("cannot read the group: %m");
	}
	return reading.running;
}

static int open_member(const struct group *group, unsigned int i, int leader)
{
	const char *pmu = selected_pmu()->table->name;
	struct spec spec = *group->spec[i];
	struct perf_event_attr attr;
	int fd;

	spec.flags |= group->flags & XPMU_RELAXED;
	attr = spec_attr(&spec, host_read_number(0, PMU_DIRECTORY "/%s/type", pmu));
	attr.disabled = !i;
	attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	fd = perf_event_open(&attr, 0, -1, leader);

	if (fd >= 0 || errno == EINVAL)
		return fd;
	if (errno == EACCES || errno == EPERM)
		fail("not allowed to open the group: run as root, or add :u to each event; see 'pmuctl status'");
	if (errno == EOPNOTSUPP)
		fail("%s cannot count on this machine; see 'pmuctl status'", pmu);
	fail("cannot open the group: %m");
}

bool try_in_kernel(struct judgement *result)
{
	const struct group *group = &result->group;
	char label[SPELLING_MAX];
	int fds[XPMU_MAX_GROUP];
	unsigned int n;
	bool ran;

	host_require_module();
	for (n = 0; n < group->n; n++) {
		fds[n] = open_member(group, n, n ? fds[0] : -1);
		if (fds[n] < 0)
			break;
	}

	ran = n == group->n && (!n || runs(fds[0]));
	if (n < group->n)
		snprintf(result->kernel, sizeof(result->kernel), "refused %s",
			 spec_label(group->spec[n], label));
	else
		snprintf(result->kernel, sizeof(result->kernel), "opened the group, %s",
			 ran ? "and it ran" :
			       "but it never ran: something else holds its counters");
	while (n--)
		close(fds[n]);
	return ran;
}
