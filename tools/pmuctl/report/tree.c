// SPDX-License-Identifier: GPL-2.0

#include <math.h>

#include "buffer.h"
#include "index.h"
#include "shell.h"
#include "tree.h"

const char *section_modes(const struct xpmu_section *section)
{
	const char *modes = "";

	for (size_t i = 0; i < section->n_values; i++) {
		const struct xpmu_value *value = &section->values[i];
		const char *end = modes_in(value->name);

		if (value->kind != XPMU_VALUE_EVENT)
			continue;
		if (value->supporting && *end)
			return end;
		if (value->supporting)
			modes = NULL;
		else if (modes && !*modes)
			modes = end;
	}
	return modes ?: "";
}

/* A parent is the last row of that name so far or, in a file that was sorted, a later one. */
static void find_parents(struct tree *tree)
{
	struct branch **named = must(calloc(2 * tree->n, sizeof(*named)));
	struct index names = {};

	for (size_t i = tree->n; i--;)
		named[index_text(&names, tree->branches[i].value->name)] = &tree->branches[i];
	for (size_t i = 0; i < tree->n; i++) {
		struct branch *branch = &tree->branches[i];

		if (branch->value->parent)
			branch->parent = named[index_text(&names, branch->value->parent)];
		named[index_text(&names, branch->value->name)] = branch;
	}
	index_clear(&names);
	free(named);
}

static int depth_of(const struct branch *branch)
{
	int depth = 0;

	while ((branch = branch->parent) && depth < MAX_TREE_DEPTH)
		depth++;
	return depth;
}

static void find_depths(struct tree *tree)
{
	/* Only a damaged file has a circle of parents. This opens it. */
	for (size_t i = 0; i < tree->n; i++) {
		if (depth_of(&tree->branches[i]) == MAX_TREE_DEPTH)
			tree->branches[i].parent = NULL;
	}
	for (size_t i = 0; i < tree->n; i++)
		tree->branches[i].depth = depth_of(&tree->branches[i]);
}

static bool is_in_reach(const struct branch *branch)
{
	return !print_options.depth || branch->depth <= print_options.depth;
}

static void show(struct branch *branch)
{
	for (; branch; branch = branch->parent)
		branch->shown = true;
}

static void choose_rows(struct tree *tree)
{
	struct branch *const end = tree->branches + tree->n;

	for (struct branch *branch = tree->branches; branch < end; branch++) {
		const struct xpmu_value *value = branch->value;

		branch->is_open = has_number(value) && fabs(value->of_total) >= SMALL_SHARE;
		if (is_in_reach(branch) &&
		    (print_options.all_rows || branch->is_open || !branch->parent))
			show(branch);
	}
	/* What was not counted may be large. */
	for (struct branch *branch = tree->branches; branch < end; branch++) {
		if (is_in_reach(branch) && branch->value->state == XPMU_NOT_COUNTED &&
		    branch->parent && branch->parent->is_open)
			show(branch);
	}
	for (struct branch *branch = tree->branches; branch < end; branch++)
		tree->n_hidden += !branch->shown;
}

/* POWER10 has no row for it: there it is what the stalls leave of the run cycles. */
bool branch_is_useful(const struct branch *branch)
{
	return !strcmp(branch->value->name, "completion_cpi") ||
	       !strcmp(branch->value->name, "RUN_CPI");
}

static bool may_be_cause(const struct branch *branch)
{
	const struct xpmu_value *value = branch->value;

	if (!branch->shown || !branch->parent || value->state != XPMU_COUNTED ||
	    value->of_total > 1 || !(branch->own_share >= SMALL_SHARE))
		return false;
	return !branch_is_useful(branch);
}

/* A cause explains its cycles itself. A parent only gathers those of its children. */
static void find_causes(struct tree *tree)
{
	struct branch *const end = tree->branches + tree->n;

	for (struct branch *branch = tree->branches; branch < end; branch++) {
		if (!has_number(branch->value) || !is_in_reach(branch))
			continue;
		branch->own_share += branch->value->of_total;
		if (branch->parent)
			branch->parent->own_share -= fmax(branch->value->of_total, 0);
	}
	for (const struct branch *branch = tree->branches; branch < end; branch++) {
		const struct branch *rest = may_be_cause(branch) ? branch : NULL;

		for (size_t i = 0; rest && i < ARRAY_SIZE(tree->causes); i++) {
			const struct branch *held = tree->causes[i];

			if (!held || rest->own_share > held->own_share) {
				tree->causes[i] = rest;
				rest = held;
			}
		}
	}
}

/* Release 1.0.1 gave POWER9's root twice, under two names, and marked neither as supporting. */
static bool repeats_root(const struct tree *tree, const struct xpmu_value *value)
{
	const struct xpmu_value *root = tree->n ? tree->branches->value : NULL;

	return root && !root->parent && !value->parent && value->label == root->label &&
	       value->value == root->value;
}

void tree_init(struct tree *tree, const struct xpmu_section *section)
{
	*tree = (struct tree){};
	for (size_t i = 0; i < section->n_values; i++) {
		const struct xpmu_value *value = &section->values[i];

		if (value->kind != XPMU_VALUE_CPI)
			continue;
		if (print_options.all_rows || (!value->supporting && !repeats_root(tree, value)))
			PUSH(tree->branches, tree->n)->value = value;
	}
	if (!tree->n)
		return;
	tree->modes = section_modes(section);
	find_parents(tree);
	find_depths(tree);
	choose_rows(tree);
	find_causes(tree);
}

void tree_free(struct tree *tree)
{
	free(tree->branches);
}

const char *branch_label(const struct branch *branch)
{
	return safe(branch->value->label ?: branch->value->name);
}

char *cause_label(const struct branch *cause)
{
	/* Many a label, such as "Other", says little alone. */
	if (cause->depth > 1)
		return format("  %s: %s", branch_label(cause->parent), branch_label(cause));
	return format("  %s", branch_label(cause));
}

void tree_shorten(struct tree *tree)
{
	tree->is_brief = true;
	for (size_t i = 0; i < tree->n; i++)
		tree->branches[i].shown = !i;
}

static struct libscols_line *add_line(struct branch *branch, struct libscols_table *table)
{
	if (branch && !branch->line) {
		branch->line = table_line(table, add_line(branch->parent, table));
		cell_printf(branch->line, 0, "%s", branch_label(branch));
	}
	return branch ? branch->line : NULL;
}

void tree_add_lines(struct tree *tree, struct libscols_table *table)
{
	for (size_t i = 0; i < tree->n; i++)
		tree->branches[i].line = NULL;
	for (size_t i = 0; i < tree->n; i++) {
		if (tree->branches[i].shown)
			add_line(&tree->branches[i], table);
	}
}

static void print_word(const char *word)
{
	char *quoted = shell_word(word);

	fprintf(options.out, " %s", quoted);
	free(quoted);
}

static void print_record_line(const struct tree *tree, const char *name)
{
	char *row = format("@%s%s", safe(name), safe(tree->modes));

	fputs("  pmuctl record", options.out);
	if (options.pmu) {
		print_word("-P");
		print_word(options.pmu);
	}
	print_word(row);
	for (char *const *word = print_options.record_words; *word; word++)
		print_word(*word);
	fputc('\n', options.out);
	free(row);
}

void print_tree_advice(const struct tree *tree)
{
	const struct branch *cause = tree->causes[0];

	if (print_options.by_interval)
		return;
	if (tree->n_hidden && !print_options.all_rows)
		fprintf(options.out, "(--all-rows shows %zu more)\n", tree->n_hidden);
	if (!cause || !print_options.record_words)
		return;
	fputs("\nTo see where the largest cause arises:\n", options.out);
	print_record_line(tree, cause->value->name);
}
