// SPDX-License-Identifier: GPL-2.0 OR MIT

#include "words.h"

enum {
	LETTER,
	BLANK,
	SYNTAX
};

static const u8 class_of[256] = {
	[' '] = BLANK,	 ['\t'] = BLANK,  ['\n'] = BLANK, ['\r'] = BLANK, ['\f'] = BLANK,
	[','] = BLANK,	 [';'] = BLANK,	  ['"'] = BLANK,  ['\''] = BLANK, ['\\'] = BLANK,
	['\0'] = SYNTAX, ['#'] = SYNTAX,  ['{'] = SYNTAX, ['}'] = SYNTAX, ['/'] = SYNTAX,
	[0xc2] = SYNTAX, [0xe2] = SYNTAX,
};

size_t xpmu_blank_length(const char *text)
{
	/* Text copied from a web page has no-break spaces and curly quotes. */
	static const char *const blanks[] = { "\u00a0", "\u200b", "\u2018",
					      "\u2019", "\u201c", "\u201d" };

	for (size_t i = 0; (u8)*text > 127 && i < ARRAY_SIZE(blanks); i++) {
		if (!strncmp(text, blanks[i], strlen(blanks[i])))
			return strlen(blanks[i]);
	}
	return class_of[(u8)*text] == BLANK;
}

/* Commas between a pair of slashes belong to the word. */
size_t xpmu_word_length(const char *word)
{
	for (const char *at = word;; at++) {
		while (class_of[(u8)*at] == LETTER)
			at++;
		if (*at == '/') {
			size_t terms = strcspn(at + 1, "/ \t\n");

			at += at[terms + 1] == '/' ? terms + 1 : terms;
		} else if ((u8)*at < 128 || xpmu_blank_length(at)) {
			return at - word;
		}
	}
}

static int open_braces(struct xpmu_parser *parser)
{
	if (parser->braces)
		return xpmu_fail_at(parser->error, "{", 1, "'{' inside another '{'");
	parser->braces = ++parser->request->n_braces;
	parser->at++;
	return 0;
}

static int close_braces(struct xpmu_parser *parser)
{
	struct xpmu_request *request = parser->request;
	const char *after = parser->at + 1;
	size_t length = *after == ':' ? xpmu_word_length(after) : 0, first = request->n;
	int err;

	if (!parser->braces)
		return xpmu_fail_at(parser->error, "}", 1, "'}' without a '{'");
	while (first && request->specs[first - 1].braces == parser->braces)
		first--;
	/* An empty pair is nothing, and makes no groups of its neighbours. */
	request->n_braces -= first == request->n && request->n_braces == parser->braces;
	err = xpmu_request_modify(request, first, after, length, parser->error);
	parser->braces = 0;
	parser->at = err ? after : after + length;
	return err;
}

/* @NAME or @NUMBER. Returns the length that it takes, as a metric does. */
static ssize_t take_ibm_group(struct xpmu_parser *parser, size_t length)
{
	struct xpmu_request *request = parser->request;
	const struct xpmu_table *table = request->xpmu->rules.table;
	const char *name = parser->at + 1, *end = name;
	const char *colon = memchr(name, ':', length - 1) ?: parser->at + length;
	size_t first = request->n;
	u64 index = 0;
	int err = 0;

	if (!xpmu_take_number(&end, 10, &index) || end != colon) {
		for (index = 0; index < table->n_presets; index++) {
			if (xpmu_is_word(name, colon - name, table->presets[index].name))
				break;
		}
	}
	if (index >= table->n_presets)
		return 0;

	request->n_braces++;
	for (unsigned int c = 0; !err && c < XPMU_PRESET_COUNTERS; c++) {
		u16 event = table->presets[index].events[c];
		struct xpmu_spec spec;

		if (event == XPMU_NO_EVENT)
			continue;
		spec = xpmu_spec_of(request->xpmu, &table->events[event]);
		spec.braces = request->n_braces;
		err = xpmu_request_append(request, &spec, parser->error);
	}
	err = err   ?:
		      xpmu_request_modify(request, first, colon, parser->at + length - colon,
					  parser->error);
	return err ?: (ssize_t)length;
}

static const char *skip_spaces(const char *text)
{
	while (*text == ' ' || *text == '\t')
		text++;
	return text;
}

/* An '=' after a slash or a colon belongs to an event's field. */
static bool may_start_formula(const char *word, size_t length)
{
	if (memchr(word, '=', length))
		return word[strcspn(word, "=/:")] == '=';
	return *skip_spaces(word + length) == '=';
}

static ssize_t take_metric(struct xpmu_parser *parser, size_t length)
{
	const char *word = parser->at;
	size_t rest = length;

	/* Only a formula goes on, and to look for its end at each word would take long. */
	if (may_start_formula(word, length))
		rest = strcspn(word, "\n\\");
	return parser->request->take_metric(parser->request, word, length,
					    rest > length ? rest : length, parser->error);
}

static ssize_t take_event(struct xpmu_parser *parser, size_t length)
{
	struct xpmu_spec spec;
	int err = xpmu_request_parse(parser->request, parser->at, length, &spec, parser->error);

	return err ?: xpmu_request_append(parser->request, &spec, parser->error) ?: (ssize_t)length;
}

static int take_word(struct xpmu_parser *parser)
{
	struct xpmu_request *request = parser->request;
	size_t length = xpmu_word_length(parser->at), first = request->n;
	ssize_t taken = *parser->at == '@' ? take_ibm_group(parser, length) : 0;

	if (!taken) {
		taken = take_metric(parser, length);
		if (taken > 0 && parser->braces)
			return xpmu_fail_at(
				parser->error, parser->at, length,
				"the metric '%.*s' has braces of its own; for modes, write @NAME:u",
				(int)length, parser->at);
	}
	taken = taken ?: take_event(parser, length);
	if (taken < 0)
		return (int)taken;
	for (size_t i = first; parser->braces && i < request->n; i++)
		request->specs[i].braces = parser->braces;
	parser->at += taken;
	return 0;
}

int xpmu_parser_step_quickly(struct xpmu_parser *parser)
{
	const struct xpmu *xpmu = parser->request->xpmu;
	const struct xpmu_event *event;
	const char *next;
	struct xpmu_spec spec;
	size_t length;

	while (class_of[(u8)*parser->at] == BLANK)
		parser->at++;
	if (!*parser->at)
		return 0;
	length = xpmu_word_length(parser->at);
	event = xpmu_find(xpmu, parser->at, length);
	next = skip_spaces(parser->at + length);
	if (!event || event->flags & XPMU_EVENT_NEEDS_MASK || *next == '=')
		return 1;
	spec = xpmu_spec_of(xpmu, event);
	spec.braces = parser->braces;
	parser->at = next;
	return xpmu_request_append(parser->request, &spec, parser->error);
}

int xpmu_parser_step(struct xpmu_parser *parser)
{
	size_t blank = xpmu_blank_length(parser->at);

	if (*parser->at == '{')
		return open_braces(parser);
	if (*parser->at == '}')
		return close_braces(parser);
	if (!blank && *parser->at != '#')
		return take_word(parser);
	parser->at += blank ?: strcspn(parser->at, "\n");
	return 0;
}
