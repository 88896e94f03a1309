/* SPDX-License-Identifier: GPL-2.0 */
/* Reports for people. */
#ifndef PMUCTL_REPORT_TEXT_H
#define PMUCTL_REPORT_TEXT_H

#include "tree.h"

/* Whether it belongs in a list of events and metrics */
static inline bool is_listed(const struct xpmu_value *value)
{
	return value->kind != XPMU_VALUE_CPI && (!value->supporting || print_options.all_rows);
}

static inline bool has_scope(const struct xpmu_section *section, const char *scope)
{
	return section->scope && !strcmp(section->scope, scope);
}

static inline bool is_of_files(const struct xpmu_section *section)
{
	return has_scope(section, SCOPE_FILE) || has_scope(section, SCOPE_RUN);
}

/* What its means are taken over */
static inline const char *runs_or_files(const struct xpmu_section *section)
{
	return has_scope(section, SCOPE_FILE) ? "files" : "runs";
}

/* The most runs or files behind any of its values */
static inline unsigned int most_runs(const struct xpmu_section *section)
{
	unsigned int runs = 0;

	for (size_t i = 0; i < section->n_values; i++) {
		if (section->values[i].runs > runs)
			runs = section->values[i].runs;
	}
	return runs;
}

/* list.c: events and metrics, a line each. Returns whether there were any. */
bool print_list(const struct xpmu_section *section, bool heading);
/* A tree's root and its largest causes, as more such lines */
void print_causes(const struct xpmu_section *section, const struct tree *tree, bool heading);
/* The local time, as 15:04:05.123. It lasts until the next call. */
const char *clock_text(double clock);

/* parts.c: the whole beside its parts; or without any, beside the range of its files */
void print_parts(const struct xpmu_section *whole, struct tree *tree,
		 const struct xpmu_section *parts, size_t n_parts);

/* text.c */
void print_values(const struct xpmu_section *whole, const struct xpmu_section *parts,
		  size_t n_parts);
void print_period(const struct report *report);

/* regions.c */
void print_regions(const struct report *report);

#endif
