// SPDX-License-Identifier: GPL-2.0
/* Splits text into events: separators, comments, braces, sets, perf commands. */

#include "spec.h"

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

void parse_fail(const struct parser *parser, const char *format, ...)
{
	char message[768];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	if (parser->lines)
		fail("%s:%zu: %s", parser->lines->path, parser->lines->number, message);
	fail("%s", message);
}

/* Text copied from a web page has no-break spaces and curly quotes. */
static size_t typographic_blank(const char *text)
{
	static const char *const blanks[] = { "\u00a0", "\u200b", "\u2018",
					      "\u2019", "\u201c", "\u201d" };

	for (size_t i = 0; (u8)*text > 127 && i < ARRAY_SIZE(blanks); i++) {
		if (!strncmp(text, blanks[i], strlen(blanks[i])))
			return strlen(blanks[i]);
	}
	return 0;
}

/* Commas between a pair of slashes belong to the word. */
static size_t word_length(const char *word)
{
	const char *at = word;

	for (;; at++) {
		while (class_of[(u8)*at] == LETTER)
			at++;
		if (*at == '/') {
			size_t terms = strcspn(at + 1, "/ \t\n");

			at += at[terms + 1] == '/' ? terms + 1 : terms;
		} else if ((u8)*at < 128 || typographic_blank(at)) {
			return at - word;
		}
	}
}

static bool is_word(const char *word, size_t length, const char *wanted)
{
	return !strncasecmp(word, wanted, length) && !wanted[length];
}

static struct spec *new_spec(struct parser *parser)
{
	struct specs *specs = parser->specs;

	if (specs->n == MAX_SPECS)
		parse_fail(parser, "more than the limit of %d events", MAX_SPECS);
	if (specs->n == specs->capacity) {
		specs->capacity = 2 * specs->capacity ?: 64;
		specs->spec =
			must(reallocarray(specs->spec, specs->capacity, sizeof(*specs->spec)));
	}
	return &specs->spec[specs->n++];
}

/* Gives ":u" and the like to the events from @first on that have none. */
static void apply_modifiers(struct parser *parser, size_t first, const char *letters, size_t length)
{
	struct specs *specs = parser->specs;
	u16 flags = 0;

	if (!length)
		return;
	if (*letters != ':' || !parse_modifiers(letters + 1, length - 1, &flags))
		parse_fail(parser, "'%.*s' is not a modifier such as ':u'", (int)length, letters);
	for (size_t i = first; i < specs->n; i++) {
		u16 *own = &specs->spec[i].flags;

		/* As in perf, the modes of an event and of its group add up. */
		*own = *own & XPMU_EXCLUSIONS && flags ? *own & (flags | ~XPMU_EXCLUSIONS) :
							 *own | flags;
	}
}

static void note_analysis(struct specs *specs, enum analysis analysis, size_t first)
{
	if (analysis < N_ANALYSES)
		specs->analysis[analysis] = (struct span){ first, specs->n - first,
							   specs->analysis[analysis].mentions + 1 };
}

static void add_set(struct parser *parser, const char *word, size_t length)
{
	const char *colon = memchr(word, ':', length) ?: word + length;
	struct parser inner = { parser->specs, parser->lines };
	size_t first = parser->specs->n;
	char *name = must(strndup(word + 1, colon - word - 1));
	char *events = expand_set(name);

	if (!events)
		parse_fail(parser, "%s has no set '@%.80s'; see 'pmuctl list @'",
			   selected_pmu()->table->name, name);
	parse_line(&inner, events);
	note_analysis(parser->specs, analysis_named(name), first);
	apply_modifiers(parser, first, colon, word + length - colon);
	for (size_t i = first; parser->open_set && i < parser->specs->n; i++)
		parser->specs->spec[i].set = parser->open_set;
	free(events);
	free(name);
}

static void open_set(struct parser *parser)
{
	if (parser->open_set)
		parse_fail(parser, "'{' inside another '{'");
	parser->open_set = ++parser->specs->n_sets;
	parser->open_line = parser->lines ? parser->lines->number : 0;
}

/* Returns the length of the modifiers that follow the brace. */
static size_t close_set(struct parser *parser, const char *after)
{
	size_t first = parser->specs->n;
	size_t length = *after == ':' ? word_length(after) : 0;

	if (!parser->open_set)
		parse_fail(parser, "'}' without a '{'");
	while (first && parser->specs->spec[first - 1].set == parser->open_set)
		first--;
	apply_modifiers(parser, first, after, length);
	parser->open_set = 0;
	return length;
}

/* The length of "-e", "-ae" or "--event=" at the start of a word, or 0 */
static size_t event_option(const char *word, size_t length)
{
	size_t letters = 1 + strspn(word + 1, "aAdinv");

	if (!strncmp(word, "--event=", strlen("--event=")))
		return strlen("--event=");
	if (is_word(word, length, "--event"))
		return length;
	return word[letters] == 'e' ? letters + 1 : 0;
}

/* Takes a word of a pasted perf command, and returns how much of it is no event. */
static size_t skip_perf(struct parser *parser, const char *word, size_t length)
{
	size_t option = *word == '-' ? event_option(word, length) : 0;

	if (option || is_word(word, length, "perf")) {
		parser->in_perf_command = true;
		parser->wants_events = option;
		return option ?: length;
	}
	if (is_word(word, length, "sudo") || is_word(word, length, "$"))
		return length;
	if (!parser->in_perf_command || parser->wants_events)
		return 0;
	if (find_event(word, length))
		parse_fail(parser,
			   "perf would take '%.*s' for a command; join it to -e with a comma",
			   (int)length, word);
	return is_word(word, length, "--") ? strlen(word) : length;
}

/* In a perf command, the events end where the shell's word does. */
static void after_event(struct parser *parser, const char *rest)
{
	if (parser->in_perf_command && !parser->open_set)
		parser->wants_events = rest[strspn(rest, "\"'")] == ',';
}

static size_t add_word(struct parser *parser, const char *word)
{
	size_t length = word_length(word), skipped = 0;
	struct spec *spec;

	if (parser->in_perf_command || length <= 4 || *word == '-')
		skipped = skip_perf(parser, word, length);
	if (skipped)
		return skipped;

	if (*word == '@') {
		add_set(parser, word, length);
	} else {
		spec = new_spec(parser);
		parse_event(parser, word, length, spec);
		spec->set = parser->open_set;
	}
	after_event(parser, word + length);
	return length;
}

void parse_line(struct parser *parser, const char *text)
{
	const char *start = text;

	while (*text) {
		if (class_of[(u8)*text] == BLANK) {
			text++;
		} else if (*text == '#') {
			text += strcspn(text, "\n");
		} else if (*text == '{') {
			open_set(parser);
			text++;
		} else if (*text == '}') {
			text += 1 + close_set(parser, text + 1);
			after_event(parser, text);
		} else {
			text += typographic_blank(text) ?: add_word(parser, text);
		}
	}
	/* A command ends with its line, unless a backslash continues it. */
	if (parser->lines && (text == start || text[-1] != '\\'))
		parser->in_perf_command = false;
}

void parse_end(struct parser *parser)
{
	if (parser->open_set && parser->lines)
		fail("%s:%zu: '{' is never closed", parser->lines->path, parser->open_line);
	if (parser->open_set)
		fail("'{' is never closed; quote it for the shell");
}

void read_specs(const struct arguments *arguments, struct specs *specs)
{
	struct parser parser = { .specs = specs };
	struct lines lines;
	const char *line;

	for (int i = 0; i < arguments->n_words; i++)
		parse_line(&parser, arguments->words[i]);
	parse_end(&parser);

	if (arguments->file) {
		parser = (struct parser){ specs, &lines };
		lines_open(&lines, arguments->file);
		while ((line = lines_next(&lines)))
			parse_line(&parser, line);
		parse_end(&parser);
		lines_close(&lines);
	}
	if (!specs->n)
		fail("no events given; find some with 'pmuctl list WORD...'");
}
