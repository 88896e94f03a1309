// SPDX-License-Identifier: GPL-2.0
/* pmuctl list */

#include <fnmatch.h>

#include "list.h"
#include "names.h"
#include "output.h"
#include "pmuctl.h"
#include "sets.h"

/* clang-format off */
enum { NAME, CODE, OPENS, DESCRIPTION };
/* clang-format on */

static const struct column columns[] = {
	[NAME] = { "name" },
	[CODE] = { "code" },
	[OPENS] = { "opens", SCOLS_JSON_BOOLEAN },
	[DESCRIPTION] = { "description" },
};

struct search {
	char **words;
	size_t n_words;
	struct libscols_table *sets;
};

/* Each word must be in the name or the description, or as a glob fit the name. */
static enum match match(const struct search *search, const char *name, const char *description)
{
	enum match worst = MATCH_CLOSE;

	for (size_t i = 0; i < search->n_words; i++) {
		const char *word = search->words[i];
		bool is_glob = strpbrk(word, "*?[");

		if (is_glob ? !fnmatch(word, name, FNM_CASEFOLD) : !!strcasestr(name, word))
			continue;
		if (is_glob || !strcasestr(description, word))
			return MATCH_NONE;
		worst = MATCH_LOOSE;
	}
	return worst;
}

static void add_event(struct libscols_table *table, const struct xpmu_event *event)
{
	const struct xpmu_rule *flaw = xpmu_event_flaw(selected_pmu(), event);
	const char *mark = flaw == &xpmu_rule_needs_mask ? "needs a mask" : "cannot open";
	struct libscols_line *row = table_add(table, NULL);

	cell_give(row, NAME, must(strdup(event->name)));
	if (options.json) {
		cell_printf(row, CODE, "0x%llx", event->code);
		cell_printf(row, OPENS, "%d", !flaw);
	}
	cell_give(row, DESCRIPTION,
		  flaw && !options.json ? format("[%s] %s", mark, event->description) :
					  must(strdup(event->description)));
}

size_t list_events(enum match (*wanted)(const struct xpmu_event *event, void *context),
		   void *context)
{
	struct libscols_table *table = TABLE_NEW("events", columns);
	const struct xpmu_pmu *pmu = selected_pmu();
	u8 *matches = must(calloc(pmu->table->n_events + 1, sizeof(*matches)));
	const struct xpmu_event *event;
	size_t n;

	xpmu_for_each_event(event, pmu)
		matches[event - pmu->table->events] = wanted(event, context);
	for (enum match rank = MATCH_CLOSE; rank > MATCH_NONE; rank--) {
		for (unsigned int i = 0; i < pmu->table->n_events; i++) {
			if (matches[i] == rank)
				add_event(table, &pmu->table->events[i]);
		}
	}
	n = scols_table_get_nlines(table);
	print_glossary(table);
	free(matches);
	return n;
}

static enum match match_event(const struct xpmu_event *event, void *search)
{
	return match(search, event->name, event->description);
}

static void add_set(const char *name, const char *description, void *context)
{
	struct search *search = context;

	if (match(search, name, description))
		table_add(search->sets, (const char *[]){ name, description });
}

static size_t list_sets(struct search *search)
{
	static const struct column set_columns[] = { { "name" }, { "description" } };
	size_t n;

	search->sets = TABLE_NEW("sets", set_columns);
	visit_sets(add_set, search);
	n = scols_table_get_nlines(search->sets);
	print_glossary(search->sets);
	return n;
}

static int run(const struct arguments *arguments)
{
	struct search search = {};
	bool sets = false;

	for (int i = 0; i < arguments->n_words; i++) {
		char *rest = arguments->words[i], *word;

		while ((word = strsep(&rest, " \t,"))) {
			search.words =
				must(reallocarray(search.words, search.n_words + 1, sizeof(word)));
			search.words[search.n_words++] = word;
			sets |= *word == '@';
		}
	}

	if (!(sets ? list_sets(&search) : list_events(match_event, &search)))
		fprintf(stderr, "pmuctl: no %s of %s matches\n", sets ? "set" : "event",
			selected_pmu()->table->name);
	if (selected_pmu()->table == &tsc_table && !options.pmu)
		fprintf(stderr, "pmuctl: %s\n", no_table_advice(""));
	free(search.words);
	return EXIT_SUCCESS;
}

const struct command list_command = {
	.name = "list",
	.summary = "find events by words in their names and descriptions",
	.help = "Usage: pmuctl list [WORD]...\n"
		"\n"
		"Lists the events whose name or description holds every WORD, in any letter\n"
		"case; first those that have all in their name. A word with * or ? is a pattern\n"
		"for the whole name. '@' lists the named sets.\n"
		"\n"
		"Examples:\n"
		"  pmuctl list -P power9 l3 miss\n"
		"  pmuctl list -P power8 'PM_MRK_*_CYC'\n"
		"  pmuctl list -P power5p @ fpu\n",
	.run = run,
};
