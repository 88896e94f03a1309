// SPDX-License-Identifier: GPL-2.0
/* pmuctl info */

#include "group.h"
#include "host.h"
#include "masks.h"
#include "names.h"
#include "output.h"

/* clang-format off */
enum {
	NAME, PMU, DESCRIPTION, CODE, NAMES, PERF, RAW, COUNTERS, ALTERNATIVES,
	SELECTORS, PRESETS, MODELS, MASKS, FIELDS, NOTES,
};

static const struct column columns[] = {
	[NAME] = { "name" },
	[PMU] = { "pmu" },
	[DESCRIPTION] = { "description" },
	[CODE] = { "code" },
	[NAMES] = { "names", SCOLS_JSON_ARRAY_STRING },
	[PERF] = { "perf" },
	[RAW] = { "raw" },
	[COUNTERS] = { "counters", SCOLS_JSON_ARRAY_STRING },
	[ALTERNATIVES] = { "alternatives", SCOLS_JSON_ARRAY_STRING },
	[SELECTORS] = { "shares", SCOLS_JSON_ARRAY_STRING },
	[PRESETS] = { "groups", SCOLS_JSON_ARRAY_STRING },
	[MODELS] = { "models", SCOLS_JSON_ARRAY_STRING },
	[MASKS] = { "masks", SCOLS_JSON_ARRAY_STRING },
	[FIELDS] = { "fields", SCOLS_JSON_ARRAY_STRING },
	[NOTES] = { "notes", SCOLS_JSON_ARRAY_STRING },
};
/* clang-format on */

/* Short items share a line in text, and are array items in JSON. */
static char *as_list(char *lines)
{
	return options.json ? lines : join_lines(lines, ' ');
}

static char *names_of(const struct spec *spec)
{
	const struct xpmu_pmu *pmu = selected_pmu();
	char label[SPELLING_MAX], *names = NULL;
	const struct xpmu_event *event;

	xpmu_for_each_event(event, pmu) {
		if (xpmu_is_code_of(pmu->table, event, spec->code))
			append(&names, "\n", "%s", event->name);
	}
	if (!names && combination_label(spec->code, label))
		append(&names, "\n", "%s", label);
	return names;
}

/* A combination of masks has a line for each. */
static char *description_of(const struct xpmu_event *event, u64 code)
{
	struct masks masks;
	char *text = NULL;

	if ((event && event->code == code) || !masks_in(code, &masks))
		return event ? format("%s", event->description) : NULL;
	for (unsigned int i = 0; i < masks.n; i++)
		append(&text, "\n", "%s", masks.mask[i]->description);
	return text;
}

/* Only for the bare name: who has picked a mask has seen the list. */
static char *masks_listed(const struct xpmu_event *event, u64 code)
{
	struct masks masks;
	char *text = NULL;

	if (!event || event->code != code || event->flags & XPMU_EVENT_MASK)
		return NULL;
	masks_of(code, &masks);
	for (unsigned int i = 0; i < masks.n; i++)
		append(&text, "\n", "%s: %s", mask_name(masks.mask[i]), masks.mask[i]->description);
	return text;
}

static char *alternatives_of(const struct spec *spec)
{
	const struct xpmu_pmu *pmu = selected_pmu();
	struct xpmu_codes always, per_task;
	char *text = NULL;

	xpmu_alternatives(pmu->table, spec->code, false, &always);
	xpmu_alternatives(pmu->table, spec->code, true, &per_task);
	for (unsigned int i = 1; i < per_task.n; i++) {
		struct xpmu_member member = { .code = per_task.code[i] };
		char *counters;

		xpmu_prepare(pmu, &member, member.code);
		counters = counter_names(member.need.counters, " ");
		append(&text, "\n", "0x%llx on %s%s", member.code, counters,
		       i < always.n ? "" : ", when counting a task");
		free(counters);
	}
	return text;
}

static char *selectors_of(const struct xpmu_need *need)
{
	const struct xpmu_table *table = selected_pmu()->table;
	char *text = NULL;

	for (unsigned int i = 0; i < table->n_selectors; i++) {
		if (table->selectors[i].selectors & need->claims)
			append(&text, "\n", "%s", table->selectors[i].name);
	}
	return text;
}

static char *fields_of(const struct spec *spec)
{
	const struct xpmu_table *table = selected_pmu()->table;
	const u64 words[] = { spec->code, spec->config1, 0 };
	char *text = NULL;

	for (unsigned int i = 0; i < table->n_fields; i++) {
		const struct xpmu_field *field = &table->fields[i];
		u64 value = xpmu_field_get(field, words[field->word]);

		if (value || !i)
			append(&text, "\n", "%s=0x%llx (%s)", field->name, value,
			       field->description);
	}
	return text;
}

static char *notes_on(const struct group *group)
{
	struct xpmu_verdict verdict;
	char label[SPELLING_MAX];
	struct spec partner;

	if (group_fits(group, &verdict))
		return NULL;
	if (verdict.rule != selected_pmu()->table->partner)
		return format("cannot open: it %s", verdict.rule->text);
	partner = partner_of(group->spec[0]);
	return format("cannot open alone: it %s, such as %s", verdict.rule->text,
		      spec_label(&partner, label));
}

static void add_rules(struct libscols_line *row, const struct spec *spec)
{
	const struct xpmu_table *table = selected_pmu()->table;
	char *notes, *presets, *note = spec_note(spec);
	struct group group;

	group_init(&group, XPMU_PER_TASK);
	group_add(&group, spec);
	notes = notes_on(&group);
	presets = preset_names(&group);
	if (table->driverless)
		append(&notes, "\n", "browse-only: %s", host_driver_trouble(table));
	if (note)
		append(&notes, "\n", "%s", note);
	free(note);
	if (table->presets && !presets)
		append(&notes, "\n", "in none of IBM's groups: count it alone, or with 'relaxed'");

	cell_give(row, COUNTERS,
		  as_list(counter_names(group.member->need.counters & table->counters, "\n")));
	cell_give(row, ALTERNATIVES, alternatives_of(spec));
	cell_give(row, SELECTORS, as_list(selectors_of(&group.member->need)));
	cell_give(row, PRESETS, as_list(presets));
	cell_give(row, FIELDS, fields_of(spec));
	cell_give(row, NOTES, notes);
}

/* An alternative code may have no name of its own. */
static const struct xpmu_event *event_behind(const struct spec *spec)
{
	const struct xpmu_pmu *pmu = selected_pmu();
	const struct xpmu_event *event = spec->event;
	struct xpmu_codes codes;

	xpmu_alternatives(pmu->table, spec->code, false, &codes);
	for (unsigned int i = 0; !event && i < codes.n; i++)
		event = xpmu_event_of(pmu, codes.code[i]);
	return event;
}

static void add_event(struct libscols_table *table, const struct spec *spec)
{
	const struct xpmu_pmu *pmu = selected_pmu();
	const struct xpmu_event *event = event_behind(spec);
	char buffer[SPELLING_MAX], *names;
	struct libscols_line *row;

	row = table_add(table, NULL);
	cell_printf(row, NAME, "%s", spec_label(spec, buffer));
	cell_printf(row, PERF, "%s", spec_perf(spec, false, buffer));
	cell_printf(row, RAW, "%s", spec_perf(spec, true, buffer));
	cell_give(row, PMU, pmu_label(pmu->table, pmu->model));
	cell_printf(row, CODE, "0x%llx", spec->code);
	if (spec->tsc) {
		cell_printf(row, DESCRIPTION, "%s", event->description);
		return;
	}

	cell_give(row, DESCRIPTION, description_of(event, spec->code));
	cell_give(row, MASKS, masks_listed(event, spec->code));
	if (event)
		cell_give(row, MODELS, as_list(models_with(pmu->table, event->name, "\n")));
	names = names_of(spec);
	if (!names && !spec->event && event)
		names = format("%s", event->name);
	if (options.json || (names && strcmp(names, cell_text(row, NAME)) != 0))
		cell_give(row, NAMES, as_list(names));
	else
		free(names);
	add_rules(row, spec);
}

static int run(const struct arguments *arguments)
{
	struct libscols_table *table = TABLE_NEW("events", columns);
	struct specs specs = { .to_describe = true };

	read_specs(arguments, &specs);
	for (size_t i = 0; i < specs.n; i++)
		add_event(table, &specs.spec[i]);
	print_records(table);
	free(specs.spec);
	return EXIT_SUCCESS;
}

const struct command info_command = {
	.name = "info",
	.summary = "explain an event, or a raw code",
	.help = "Usage: pmuctl info EVENT...\n"
		"\n"
		"Shows what an event counts, its code and the code's fields, its counters,\n"
		"alternatives, groups, models and masks, and how to spell it for perf. A raw\n"
		"code gets its names.\n"
		"\n"
		"Examples:\n"
		"  pmuctl info -P power9 PM_LD_MISS_L1\n"
		"  pmuctl info -P power8 r100f2\n"
		"  pmuctl info -P amd_fam10h DRAM_ACCESSES_PAGE\n",
	.run = run,
};
