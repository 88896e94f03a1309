/* SPDX-License-Identifier: GPL-2.0 */
/* One run of perf record: its events, its command line, and its end. */
#ifndef PMUCTL_RECORD_RECORDING_H
#define PMUCTL_RECORD_RECORDING_H

#include "subject.h"

struct recording {
	const struct subject *subject;
	struct xpmu_request *request; /* of events alone */
	unsigned int frequency; /* in samples a second, for each event that has no period */
	const char *path;
	bool quiet;

	/* From recording_plan() */
	char *events; /* for perf -e */
	size_t n_events, n_groups;
	char *notes; /* a line each, or NULL */
};

void recording_init(struct recording *recording, const struct subject *subject);
void recording_free(struct recording *recording);

/* Returns the index of the first in the request. Those that name no modes get the subject's. */
size_t recording_append(struct recording *recording, const char *events);
/* The same for one event, which may be there already */
size_t recording_add(struct recording *recording, const char *event);
/* A @period of 0 leaves the event to its own period=, or else to the frequency. */
void recording_set_period(struct recording *recording, size_t index, uint64_t period);
/* Packs the events into groups. Gives up if they cannot be sampled in one run. */
void recording_plan(struct recording *recording);

/* The command that recording_run() runs, for a shell */
char *recording_command(const struct recording *recording);
/* Returns the status of the user's command, or 0. Gives up if perf fails. */
int recording_run(const struct recording *recording);

#endif
