/* SPDX-License-Identifier: GPL-2.0 */
/* Prints reports to options.out, as text, CSV or JSON. */
#ifndef PMUCTL_REPORT_PRINT_H
#define PMUCTL_REPORT_PRINT_H

#include "pmuctl.h"

/*
 * One period. The section of the whole, which has no part, comes first, and one for
 * each part may follow. All have the same time, clock and PMU.
 */
struct report {
	const struct xpmu_section *sections;
	size_t n_sections;
	size_t n_groups; /* or 0 if that is not known */
	const char *notes; /* a line each, or NULL */
	double time_stddev; /* if it is a mean of runs that were just made */
};

#define MAX_TREE_DEPTH 32

/* How to print. The command sets what print_option() does not. */
extern struct print_options {
	const char *separator; /* -x: CSV */
	bool json_lines; /* -j, which sets options.json too */
	int depth; /* of a tree, or 0 for any */
	bool all_rows;

	bool by_interval;
	size_t n_columns; /* of the heading that the CSV goes on under, or 0 */
	bool names_pmu; /* in text: the report may be of another machine */
	/* Words for "pmuctl record @CAUSE", such as "--" and the command; NULL for no such hint */
	char *const *record_words;
} print_options;

enum {
	OPTION_DEPTH = OPTION_FIRST_FREE,
	OPTION_ALL_ROWS,
	OPTION_AFTER_PRINT
};

#define PRINT_LETTERS "x:j"
/* clang-format off */
#define FORMAT_OPTIONS						\
	{ "field-separator", required_argument, NULL, 'x' },	\
	{ "json-output", no_argument, NULL, 'j' },		\
	{ "all-rows", no_argument, NULL, OPTION_ALL_ROWS }
#define FORMAT_HELP								\
	"  -x, --field-separator SEP  print CSV\n"				\
	"  -j, --json-output          print a JSON record on each line\n"	\
	"      --all-rows             show small causes and the metrics' events too\n"
#define PRINT_OPTIONS FORMAT_OPTIONS, { "depth", required_argument, NULL, OPTION_DEPTH }
#define PRINT_HELP FORMAT_HELP "      --depth N              show N levels below a tree's root\n"
/* clang-format on */

/* Takes one of PRINT_OPTIONS. */
void print_option(int key, const char *value);
/* Gives up if the options ask for two formats. */
void print_check_options(void);

/* The notes go to stderr, unless JSON holds them. The caller flushes options.out, and checks it. */
void print_report(const struct report *report);

/* merge.c: means over runs, with their spread. A merger copies what it is given. */
struct merger;

struct merger *merger_new(void);
void merger_add(struct merger *merger, const struct report *report);
/* Lasts as long as the merger, which takes no more after this. */
const struct report *merger_result(struct merger *merger);
void merger_free(struct merger *merger);

/* show.c: prints saved reports as pmuctl report does, merging several. @notes may be NULL. */
void show_files(char *const *paths, size_t n_paths, bool are_runs, const char *notes);

#endif
