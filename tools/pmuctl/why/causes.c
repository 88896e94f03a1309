// SPDX-License-Identifier: GPL-2.0
/* From the counts of the first run to the few causes that matter, and their events. */

#include <math.h>

#include "inquiry.h"
#include "report/index.h"
#include "report/tree.h"

/* A stall below this share gives way to the useful work, if that takes most of the cycles. */
#define MINOR_SHARE 0.05
/* A row below this part of a cause is not worth an event, to take it off. */
#define MINOR_PART 0.05

/*
 * For CPUs without a tree. The cycles are a guess at what one miss costs, or 0 for a
 * share of the cycles. They rank the causes, and are never shown.
 */
static const struct portable {
	const char *name, *label;
	double cycles;
} portables[] = {
	{ "frontend_stall_share", "Waiting for instructions" },
	{ "backend_stall_share", "Waiting to execute" },
	{ "l2_mpki", "L2 cache misses", 100 },
	{ "l1d_mpki", "D-cache misses", 10 },
	{ "l1i_mpki", "I-cache misses", 15 },
	{ "mispredict_mpki", "Branch mispredicts", 15 },
	{ "dtlb_mpki", "Data TLB misses", 30 },
	{ "itlb_mpki", "Instruction TLB misses", 30 },
};

static bool has_metric(struct xpmu_request *request, const char *name)
{
	struct xpmu_metric metric = { sizeof(metric) };

	return !xpmu_metric_find(request, name, &metric, NULL);
}

struct xpmu_request *causes_request(const struct arguments *arguments)
{
	struct xpmu_request *request = new_request(arguments, 0);
	bool has_tree = has_metric(request, "cpi");
	char *text = format("task-clock %s", has_tree ? "@cpi" : "cycles instructions");
	struct xpmu_error error;

	for (size_t i = 0; !has_tree && i < ARRAY_SIZE(portables); i++) {
		if (has_metric(request, portables[i].name))
			append(&text, " ", "@%s", portables[i].name);
	}
	insist(xpmu_request_add(request, text, &error), &error);
	free(text);
	return request;
}

/* A row's name ends in its modes, if it has any. */
static const struct xpmu_value *value_of(const struct xpmu_section *counts, const char *name)
{
	size_t length = strlen(name);

	for (size_t i = 0; i < counts->n_values; i++) {
		const char *other = counts->values[i].name;

		if (!strncasecmp(other, name, length) &&
		    (!other[length] || other + length == modes_in(other)))
			return &counts->values[i];
	}
	return NULL;
}

/* NAN if it was not counted */
static double number_of(const struct xpmu_section *counts, const char *name)
{
	const struct xpmu_value *value = value_of(counts, name);

	return value && value->state == XPMU_COUNTED ? value->value : NAN;
}

/* A line for each */
static const char *events_of(struct xpmu_request *request, const char *name)
{
	const char *text;
	char *events;

	insist(xpmu_metric_describe(request, name, XPMU_METRIC_CAUSES, &events), NULL);
	text = intern(events ?: "");
	free(events);
	return text;
}

static bool is_remainder(struct xpmu_request *request, const struct branch *branch)
{
	struct xpmu_metric metric = { sizeof(metric) };

	insist(xpmu_metric_find(request, branch->value->name, &metric, NULL), NULL);
	return metric.flags & XPMU_METRIC_REMAINDER;
}

/* The rows with an event of their own that a cause's first term counts beside it */
struct others {
	struct xpmu_request *request;
	const struct tree *tree;
	const struct branch *largest[MAX_TERMS - 1]; /* the largest first; NULL after the last */
};

static void add_other(struct others *others, const struct branch *rest)
{
	for (size_t i = 0; rest && i < ARRAY_SIZE(others->largest); i++) {
		const struct branch *held = others->largest[i];

		if (!held || rest->value->of_total > held->value->of_total) {
			others->largest[i] = rest;
			rest = held;
		}
	}
}

/* A sum has no event of its own, so its children stand in for it. */
static void add_children(struct others *others, const struct branch *parent,
			 const struct branch *except)
{
	for (size_t i = 0; i < others->tree->n; i++) {
		const struct branch *child = &others->tree->branches[i];

		if (child->parent != parent || child == except || !(child->value->of_total > 0) ||
		    is_remainder(others->request, child))
			continue;
		if (strchr(events_of(others->request, child->value->name), '\n'))
			add_children(others, child, NULL);
		else
			add_other(others, child);
	}
}

static struct term term_of(struct xpmu_request *request, const struct branch *branch, double cycles,
			   double weight)
{
	return (struct term){
		.event = events_of(request, branch->value->name),
		.count = branch->value->of_total * cycles,
		.weight = weight,
	};
}

/* What is too small to take off is taken to lie where the cause does. */
static void find_terms(struct cause *cause, struct others *others, const struct branch *branch,
		       double cycles)
{
	const struct branch *base = branch;

	add_children(others, base, NULL);
	for (; is_remainder(others->request, base); base = base->parent)
		add_children(others, base->parent, base);
	cause->through_parent = base != branch;
	cause->terms[cause->n_terms++] = term_of(others->request, base, cycles, 1);

	for (size_t i = 0; i < ARRAY_SIZE(others->largest) && others->largest[i]; i++) {
		const struct branch *other = others->largest[i];
		double part = other->value->of_total / cause->of_total;

		if (part < MINOR_PART)
			break;
		cause->terms[cause->n_terms++] = term_of(others->request, other, cycles, -part);
		cause->terms[0].weight += part;
	}
}

/* The first label, and POWER10's second, say only "cycles". */
static char *path_of(const struct branch *branch)
{
	char *path = NULL;

	if (branch->parent->parent && !branch_is_useful(branch->parent))
		path = path_of(branch->parent);
	append(&path, PATH_JOINT, "%s",
	       branch_is_useful(branch) ? "Useful work" : branch->value->label);
	return path;
}

static void add_row(struct inquiry *inquiry, struct xpmu_request *request, const struct tree *tree,
		    const struct branch *branch)
{
	struct cause *cause = &inquiry->causes[inquiry->n_causes++];
	struct others others = { request, tree };
	char *path = path_of(branch);

	*cause = (struct cause){
		.value = branch->value,
		.path = intern(path),
		.advice = advice_for(branch->value->name),
		.of_total = branch->own_share,
	};
	find_terms(cause, &others, branch, inquiry->cpi * inquiry->instructions);
	free(path);
}

static const struct branch *useful_row(const struct tree *tree)
{
	for (size_t i = 0; i < tree->n; i++) {
		const struct branch *branch = &tree->branches[i];

		if (branch->parent && branch_is_useful(branch) &&
		    branch->value->state != XPMU_NOT_COUNTED && branch->own_share >= SMALL_SHARE)
			return branch;
	}
	return NULL;
}

static int by_share(const void *first, const void *second)
{
	const struct cause *a = first, *b = second;

	return (a->of_total < b->of_total) - (a->of_total > b->of_total);
}

/* A program that hardly stalls is slow for the sheer number of its instructions. */
static void choose_rows(struct inquiry *inquiry, struct xpmu_request *request,
			const struct tree *tree)
{
	const struct branch *useful = useful_row(tree), *last = tree->causes[MAX_CAUSES - 1];
	const struct xpmu_value *root = tree->branches->value;

	inquiry->cpi = root->state == XPMU_COUNTED ? root->value : NAN;
	inquiry->instructions = number_of(&inquiry->counts, events_of(request, root->name)) /
				inquiry->cpi;
	if (!(inquiry->instructions > 0))
		return;

	for (size_t i = 0; i < MAX_CAUSES - 1 && tree->causes[i]; i++)
		add_row(inquiry, request, tree, tree->causes[i]);
	if (useful && (!last || (last->own_share < MINOR_SHARE && useful->own_share > 0.5)))
		last = useful;
	if (last)
		add_row(inquiry, request, tree, last);
	qsort(inquiry->causes, inquiry->n_causes, sizeof(*inquiry->causes), by_share);
}

static void add_metric(struct inquiry *inquiry, const char *name, const char *label,
		       const char *event, double of_total)
{
	inquiry->causes[inquiry->n_causes++] = (struct cause){
		.value = value_of(&inquiry->counts, name),
		.path = label,
		.advice = advice_for(name),
		.of_total = of_total,
		.terms = { { event, number_of(&inquiry->counts, event), 1 } },
		.n_terms = 1,
	};
}

static double guess_share(const struct inquiry *inquiry, const struct portable *metric)
{
	double number = number_of(&inquiry->counts, metric->name);

	return metric->cycles ? number / 1000 * metric->cycles / inquiry->cpi : number / 100;
}

static void choose_metrics(struct inquiry *inquiry, struct xpmu_request *request)
{
	double shares[ARRAY_SIZE(portables)];

	inquiry->instructions = number_of(&inquiry->counts, "instructions");
	inquiry->cpi = number_of(&inquiry->counts, "cycles") / inquiry->instructions;
	if (!isfinite(inquiry->cpi))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(portables); i++)
		shares[i] = guess_share(inquiry, &portables[i]);

	while (inquiry->n_causes < MAX_CAUSES) {
		const struct portable *largest = NULL;
		double share = SMALL_SHARE;

		for (size_t i = 0; i < ARRAY_SIZE(portables); i++) {
			if (shares[i] >= share) {
				largest = &portables[i];
				share = shares[i];
			}
		}
		if (!largest) {
			add_metric(inquiry, "cycles", "All cycles", "cycles", 1);
			break;
		}
		add_metric(inquiry, largest->name, largest->label,
			   events_of(request, largest->name), largest->cycles ? NAN : share);
		shares[largest - portables] = 0;
	}
}

void causes_choose(struct inquiry *inquiry, struct xpmu_request *request)
{
	struct tree tree;

	inquiry->cpu_seconds = number_of(&inquiry->counts, "task-clock") / 1e9;
	tree_init(&tree, &inquiry->counts);
	if (tree.n)
		choose_rows(inquiry, request, &tree);
	else
		choose_metrics(inquiry, request);

	for (size_t i = 0; inquiry->n_causes && i < tree.n; i++) {
		if (tree.branches[i].shown && tree.branches[i].value->state == XPMU_NOT_COUNTED)
			inquiry_note(
				inquiry,
				"rows of @cpi had no turn, and may hide a cause: try a longer run");
	}
	tree_free(&tree);
}
