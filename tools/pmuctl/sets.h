/* SPDX-License-Identifier: GPL-2.0 */
/* The built-in sets of events, which @NAME stands for. */
#ifndef PMUCTL_SETS_H
#define PMUCTL_SETS_H

#include <xpmu/types.h>

/* The set's events, as text to parse and free; or NULL if there is none */
char *expand_set(const char *name);

/* Calls @visit for each set of the selected PMU. Names start with '@'. */
void visit_sets(void (*visit)(const char *name, const char *description, void *context),
		void *context);

/* The sets from whose counts stat derives figures */
enum analysis {
	ANALYSIS_CPI,
	ANALYSIS_MEMBW,
	N_ANALYSES
};

/* N_ANALYSES for any other set */
enum analysis analysis_named(const char *name);

#endif
