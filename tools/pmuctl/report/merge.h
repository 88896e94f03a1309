/* SPDX-License-Identifier: GPL-2.0 */
/* Makes one value of several. print.h has the calls that stat needs for its runs. */
#ifndef PMUCTL_REPORT_MERGE_H
#define PMUCTL_REPORT_MERGE_H

#include "print.h"

enum merging {
	/* These give means. One that is of runs already counts as those runs, or as one peer. */
	MERGE_RUNS,
	MERGE_PEERS,
	/* These add events up. A metric cannot be added up, and gets a mean that is marked. */
	MERGE_PARTS,
	MERGE_INTERVALS,
};

/* The scope of a section that is the mean of several files */
#define SCOPE_FILE "file"
/* The same, where each file is of one run of a command */
#define SCOPE_RUN "run"

struct merger *merger_for(enum merging merging);
/*
 * Under MERGE_PEERS and MERGE_PARTS, a section's part and thread are dropped: it
 * is merged with the others of its region. @who names it, should it stand out.
 */
void merger_add_section(struct merger *merger, const struct xpmu_section *section, const char *who);
void merger_add_notes(struct merger *merger, const char *notes);

/* Whether it is of all threads and CPUs. The regions give their metrics so, as the thread "all". */
static inline bool is_whole(const struct xpmu_section *section)
{
	return !section->part && (!section->thread || !strcmp(section->thread, "all"));
}

static inline bool has_number(const struct xpmu_value *value)
{
	return value->state == XPMU_COUNTED || value->state == XPMU_NOISE;
}

#endif
