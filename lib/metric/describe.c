// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What there is to know about a metric. */

#include "suggest.h"
#include "uses.h"

/* A visit to each event of a metric, and of those that it uses */
struct walk {
	struct xpmu_request *request;
	bool causes_only, skips_events;
	const char *modifiers; /* with the colon, for events that name no modes; or NULL */
	bool *visited; /* by definition */
	struct xpmu_spec *events;
	size_t n_events, capacity;
	bool approximate;
};

static int note_event(struct walk *walk, const char *word, size_t length)
{
	struct xpmu_spec spec;
	int err;

	if (walk->skips_events)
		return 0;
	err = xpmu_request_parse(walk->request, word, length, &spec, NULL);
	/* The request has checked them. Only the TSC refuses them, and stays as it is. */
	if (!err && !spec.modes && walk->modifiers && *walk->modifiers)
		xpmu_spec_modify(&spec, walk->modifiers + 1, strlen(walk->modifiers + 1), NULL);
	for (size_t i = 0; !err && i < walk->n_events; i++) {
		if (xpmu_spec_same(walk->request->xpmu, &walk->events[i], &spec))
			return 0;
	}
	if (err || !XPMU_RESERVE(walk->events, walk->capacity, walk->n_events))
		return err ?: -ENOMEM;
	walk->events[walk->n_events++] = spec;
	return 0;
}

/* Whether step @i is part of what is subtracted, or divided by */
static bool lowers(const struct xpmu_definition *metric, u32 i)
{
	/* The operands that lie on top of the one that it is in */
	for (u32 above = 0; ++i < metric->n_steps;) {
		enum xpmu_operation operation = metric->steps[i].operation;

		if (operation <= PUSH_METRIC)
			above++;
		else if (above)
			above -= operation != NEGATE;
		else if (operation != ADD && operation != MULTIPLY)
			return true;
	}
	return false;
}

static int visit(struct walk *walk, struct xpmu_definition *metric);

static int visit_members(struct walk *walk, const struct xpmu_definition *set)
{
	struct xpmu_definition *member;
	int err = 0;

	xpmu_for_each_definition(member, &walk->request->metrics->catalog) {
		if (!err && xpmu_set_holds(set, member))
			err = visit(walk, member);
	}
	return err;
}

static int visit_steps(struct walk *walk, struct xpmu_definition *metric)
{
	struct xpmu_catalog *catalog = &walk->request->metrics->catalog;
	int err = xpmu_formula_compile(walk->request, catalog, metric, NULL);

	for (u32 i = 0; !err && i < metric->n_steps; i++) {
		const struct xpmu_step *step = &metric->steps[i];

		if (walk->causes_only && lowers(metric, i))
			continue;
		if (step->operation == PUSH_EVENT)
			err = note_event(walk, metric->formula + step->index, step->length);
		else if (step->operation == PUSH_METRIC)
			err = visit(walk, &catalog->definitions[step->index]);
	}
	return err;
}

static int visit(struct walk *walk, struct xpmu_definition *metric)
{
	bool *visited = &walk->visited[metric - walk->request->metrics->catalog.definitions];
	bool is_set = metric->role == ROLE_SET;
	const char *word = walk->causes_only && is_set ? NULL : metric->beside;
	int err;

	if (*visited)
		return 0;
	*visited = true;
	walk->approximate |= !!metric->caveat;
	err = is_set ? visit_members(walk, metric) : visit_steps(walk, metric);
	for (size_t length = 0; !err && xpmu_next_word(&word, &length);)
		err = note_event(walk, word, length);
	return err;
}

/* Leaves walk->events to free(). */
static int walk_from(struct walk *walk, struct xpmu_definition *metric)
{
	int err = -ENOMEM;

	walk->visited = calloc(walk->request->metrics->catalog.n, sizeof(*walk->visited));
	if (walk->visited)
		err = visit(walk, metric);
	free(walk->visited);
	return err;
}

/* @name may be NULL. */
static int copy_out(struct xpmu_request *request, struct xpmu_definition *definition,
		    const char *name, struct xpmu_metric *metric)
{
	const struct xpmu_catalog *catalog = &request->metrics->catalog;
	struct xpmu_metric found = {
		.name = name ?: xpmu_catalog_title(catalog, definition),
		.origin = xpmu_origins[definition->origin],
		.formula = definition->formula,
		.unit = definition->unit,
		.caveat = definition->caveat,
		.parent = definition->depth ? catalog->definitions[definition->parent].name : NULL,
		.label = definition->label,
	};
	/* All that its events can tell here is that it counts nodes. */
	struct walk walk = { request, .skips_events = !request->xpmu->rules.table->per_node };
	int err = walk_from(&walk, definition);

	if (definition->role == ROLE_SET)
		found.flags |= XPMU_METRIC_SET;
	else if (walk.approximate)
		found.flags |= XPMU_METRIC_APPROXIMATE;
	if (definition->role == ROLE_REST)
		found.flags |= XPMU_METRIC_REMAINDER;
	for (size_t i = 0; i < walk.n_events; i++) {
		if (xpmu_spec_is_per_node(request->xpmu, &walk.events[i]))
			found.flags |= XPMU_METRIC_PER_NODE;
	}
	free(walk.events);
	return err ?: xpmu_copy_out(metric, &found, sizeof(found));
}

int xpmu_next_metric(struct xpmu_request *request, size_t *cursor, struct xpmu_metric *metric)
{
	int err = xpmu_metrics_load(request, NULL);

	while (!err && *cursor < request->metrics->catalog.n) {
		struct xpmu_definition *each = &request->metrics->catalog.definitions[(*cursor)++];

		if (xpmu_catalog_offers(&request->metrics->catalog, each))
			return copy_out(request, each, NULL, metric);
	}
	return err ?: -ENOENT;
}

int xpmu_request_metric(struct xpmu_request *request, size_t index, struct xpmu_metric *metric)
{
	const struct xpmu_metrics *metrics = request->metrics;
	const struct xpmu_use *use;

	if (index >= xpmu_request_metrics(request))
		return -ENOENT;
	use = &metrics->uses[metrics->asked[index].use];
	return copy_out(request, &metrics->catalog.definitions[use->definition],
			metrics->asked[index].name, metric);
}

/* Takes any name that a report prints, and so overlooks modifiers. */
static int find(struct xpmu_request *request, const char *name, struct xpmu_definition **found,
		struct xpmu_error *error)
{
	int err = xpmu_metrics_load(request, error);
	enum xpmu_origin origin;
	size_t length;

	if (err)
		return err;
	name += *name == '@';
	length = xpmu_origin_length(name, &origin);
	length += strcspn(name + length, ":");
	*found = xpmu_catalog_find(&request->metrics->catalog, name, length, FROM_ANY);
	if (*found && xpmu_catalog_offers(&request->metrics->catalog, *found))
		return 0;
	xpmu_refuse_metric(request->xpmu, &request->metrics->catalog, name, length, error);
	return -ENOENT;
}

int xpmu_metric_find(struct xpmu_request *request, const char *name, struct xpmu_metric *metric,
		     struct xpmu_error *error)
{
	struct xpmu_definition *found;
	int err = find(request, name, &found, error);

	if (err)
		return err;
	err = copy_out(request, found, NULL, metric);
	return err ? xpmu_fail(error, err, "cannot describe %s: %s", name, strerror(-err)) : 0;
}

static void add_path(struct xpmu_text *text, const struct xpmu_catalog *catalog,
		     const struct xpmu_definition *row)
{
	if (row->depth > 1)
		add_path(text, catalog, &catalog->definitions[row->parent]);
	xpmu_text_add(text, row->depth > 1 ? " > " : ": ", "%s", row->label);
}

static void add_meaning(struct xpmu_text *text, const struct xpmu_catalog *catalog,
			const struct xpmu_definition *metric)
{
	if (metric->meaning) {
		xpmu_text_add(text, "", "%s", metric->meaning);
	} else if (metric->depth) {
		xpmu_text_add(text, "", "Cycles per instruction");
		add_path(text, catalog, metric);
	} else if (metric->label) {
		xpmu_text_add(text, "", "%s per instruction", metric->label);
	}
}

/* The name of a row of @cpi does not tell the modifiers that it was asked for with. */
static int walk_as_asked(struct walk *walk, struct xpmu_definition *metric, const char *name)
{
	const struct xpmu_metrics *metrics = walk->request->metrics;
	int err = 0;

	for (size_t i = 0; !err && i < metrics->n_asked; i++) {
		if (strcmp(metrics->asked[i].name, name) != 0)
			continue;
		walk->modifiers = metrics->uses[metrics->asked[i].use].modifiers;
		err = walk_from(walk, metric);
	}
	return walk->modifiers ? err : walk_from(walk, metric);
}

static int add_events(struct xpmu_text *text, struct xpmu_request *request,
		      struct xpmu_definition *metric, const char *name, bool causes_only)
{
	struct walk walk = { request, causes_only };
	int err = causes_only ? walk_as_asked(&walk, metric, name) : walk_from(&walk, metric);

	for (size_t i = 0; !err && i < walk.n_events; i++)
		xpmu_spec_add_label(text, "\n", request->xpmu, &walk.events[i]);
	free(walk.events);
	return err;
}

static void add_relatives(struct xpmu_text *text, const struct xpmu_catalog *catalog,
			  const struct xpmu_definition *metric, bool members)
{
	const struct xpmu_definition *each;

	xpmu_for_each_definition(each, catalog) {
		if (members ? xpmu_set_holds(metric, each) : xpmu_set_holds(each, metric))
			xpmu_text_add(text, "\n", "%s", xpmu_catalog_title(catalog, each));
	}
}

int xpmu_metric_describe(struct xpmu_request *request, const char *name, enum xpmu_metric_fact fact,
			 char **list)
{
	struct xpmu_definition *metric;
	struct xpmu_text text = {};
	int err = find(request, name, &metric, NULL);

	*list = NULL;
	if (err)
		return err;
	switch (fact) {
	case XPMU_METRIC_MEANING:
		add_meaning(&text, &request->metrics->catalog, metric);
		break;
	case XPMU_METRIC_KEYWORDS:
		xpmu_text_add(&text, "", "%s", metric->keywords ?: "");
		break;
	case XPMU_METRIC_EVENTS:
	case XPMU_METRIC_CAUSES:
		err = add_events(&text, request, metric, name, fact == XPMU_METRIC_CAUSES);
		break;
	case XPMU_METRIC_MEMBERS:
	case XPMU_METRIC_SETS:
		add_relatives(&text, &request->metrics->catalog, metric,
			      fact == XPMU_METRIC_MEMBERS);
		break;
	default:
		return -EINVAL;
	}
	return xpmu_text_finish(&text, list) ?: err;
}
