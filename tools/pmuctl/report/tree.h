/* SPDX-License-Identifier: GPL-2.0 */
/* The tree in a section: its shape, the rows that matter, and the largest causes. */
#ifndef PMUCTL_REPORT_TREE_H
#define PMUCTL_REPORT_TREE_H

#include "words.h"

/* A row with less of the total than this does not matter. */
#define SMALL_SHARE 0.02

struct branch {
	const struct xpmu_value *value;
	struct branch *parent;
	int depth; /* 0 for a root */
	bool shown, is_open; /* an open one's children are worth a look */
	double own_share; /* of the total, that its children do not explain */
	struct libscols_line *line;
};

struct tree {
	struct branch *branches;
	size_t n, n_hidden;
	bool is_brief; /* after tree_shorten() */
	const struct branch *causes[3]; /* the largest first; NULL after the last */
	const char *modes; /* such as ":u", or "" */
};

/* Heeds --depth and --all-rows. */
void tree_init(struct tree *tree, const struct xpmu_section *section);
void tree_free(struct tree *tree);

/* Whether its own share is that of the work, which is no cause of slowness */
bool branch_is_useful(const struct branch *branch);
const char *branch_label(const struct branch *branch);
/* The label, with what it needs outside its tree. The caller frees it. */
char *cause_label(const struct branch *cause);
/* Leaves only the root shown, for the largest causes to be listed below it. */
void tree_shorten(struct tree *tree);
/* Gives each shown branch a line, with its label in the first column. */
void tree_add_lines(struct tree *tree, struct libscols_table *table);
/* What is hidden, the largest cause, and how to find where it arises */
void print_tree_advice(const struct tree *tree);

/* The modes that its events end in, or "" */
const char *section_modes(const struct xpmu_section *section);

#endif
