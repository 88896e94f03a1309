// SPDX-License-Identifier: GPL-2.0 OR MIT

#include "builtin.h"
#include "formula.h"

struct loader {
	struct xpmu_request *request;
	struct xpmu_catalog *catalog;
	enum xpmu_origin origin;
	const char *sets;
	bool skipping; /* all is for other CPUs, up to the next FOR() */
	bool passing; /* over a formula that was not taken, and what belongs to it */
};

static bool names_cpu(const struct loader *loader, const char *cpus)
{
	const struct xpmu *xpmu = loader->request->xpmu;

	return xpmu_list_has(cpus, xpmu_name(xpmu)) || xpmu_list_has(cpus, xpmu->full_name);
}

/* Takes the formula if the CPU's model has its events. */
static int try_formula(struct loader *loader, struct xpmu_definition *metric, const char *formula)
{
	int err;

	metric->formula = formula;
	err = xpmu_formula_compile(loader->request, loader->catalog, metric, NULL);
	if (err) {
		metric->formula = NULL;
		loader->passing = true;
	}
	return err == -ENOMEM ? err : 0;
}

static void plant_in_tree(struct xpmu_catalog *catalog, struct xpmu_definition *row, u8 depth)
{
	u32 parent = catalog->n - 2;

	row->depth = depth;
	if (catalog->total == NO_INDEX)
		catalog->total = catalog->n - 1;
	while (depth && catalog->definitions[parent].depth >= depth)
		parent--;
	row->parent = depth ? parent : NO_INDEX;
}

/* Where the text of such a field goes, or NULL */
static const char **place_of(struct xpmu_definition *definition, char tag)
{
	const struct {
		char tag;
		const char **place;
	} places[] = {
		{ 'F', &definition->formula }, { 'u', &definition->unit },
		{ 'm', &definition->meaning }, { 'k', &definition->keywords },
		{ 'a', &definition->caveat },  { 'e', &definition->beside },
		{ 'j', &definition->sets },    { 'r', &definition->nearest },
		{ 'x', &definition->fault },   { 'l', &definition->label },
	};

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		if (places[i].tag == tag)
			return places[i].place;
	}
	return NULL;
}

/* A field that says more about the last definition */
static int take_detail(struct loader *loader, char tag, const char *text)
{
	struct xpmu_definition *last = &loader->catalog->definitions[loader->catalog->n - 1];
	const char **place;

	if (tag == 'c')
		loader->passing = last->formula || !names_cpu(loader, text);
	if (loader->passing)
		return 0;
	if (tag == 'f')
		return try_formula(loader, last, text);

	place = place_of(last, tag);
	if (place)
		*place = *text ? text : NULL;
	else if (tag == 'd')
		plant_in_tree(loader->catalog, last, *text - '0');
	else if (tag == '+' || tag == '-')
		last->role = tag == '+' ? ROLE_SUM : ROLE_REST;
	return 0;
}

static int start_definition(struct loader *loader, const char *name, enum xpmu_role role)
{
	struct xpmu_definition definition = {
		.name = name,
		.sets = loader->sets,
		.parent = NO_INDEX,
		.origin = loader->origin,
		.role = role,
	};

	loader->passing = false;
	return xpmu_catalog_add(loader->catalog, &definition);
}

static int take_field(struct loader *loader, char tag, const char *text)
{
	switch (tag) {
	case 'o':
		xpmu_origin_length(text, &loader->origin);
		return 0;
	case 'w':
		loader->skipping = !names_cpu(loader, text);
		return 0;
	case 'i':
		loader->sets = text;
		return 0;
	}
	if (loader->skipping)
		return 0;
	if (tag == 'n' || tag == 's')
		return start_definition(loader, text, tag == 's' ? ROLE_SET : ROLE_METRIC);
	return take_detail(loader, tag, text);
}

/* Spells out the formula of a SUM() or a REST(). */
static int derive_formula(const struct xpmu_catalog *catalog, struct xpmu_definition *row)
{
	u32 parent = row->role == ROLE_SUM ? (u32)(row - catalog->definitions) : row->parent;
	struct xpmu_text text = {};
	int err;

	if (row->role == ROLE_REST)
		xpmu_text_add(&text, "", "%s", catalog->definitions[parent].name);
	for (const struct xpmu_definition *each = &catalog->definitions[parent + 1]; each->depth;
	     each++) {
		if (each->parent == parent && each != row)
			xpmu_text_add(&text, row->role == ROLE_SUM ? " + " : " - ", "%s",
				      each->name);
	}
	err = xpmu_text_finish(&text, &row->owned);
	row->formula = row->owned;
	return err;
}

int xpmu_load_built_in(struct xpmu_request *request, struct xpmu_catalog *catalog)
{
	struct loader loader = { request, catalog };
	int err = 0;

	for (const char *field = xpmu_metric_data; !err && *field; field += strlen(field) + 1)
		err = take_field(&loader, field[0], field + 1);
	for (size_t i = 0; !err && i < catalog->n; i++) {
		struct xpmu_definition *row = &catalog->definitions[i];

		if (row->role == ROLE_SUM || row->role == ROLE_REST)
			err = derive_formula(catalog, row);
	}
	catalog->n_built_in = catalog->n;
	return err;
}
