// SPDX-License-Identifier: GPL-2.0 OR MIT

#include "pasted.h"

enum {
	STAT,
	RECORD,
	TOP,
	TRACE
};

/*
 * The options of perf's that take the next word, so that this is not the workload. A long one
 * has '=' after it. The other long ones bear on the events, or would pass for a short form.
 */
#define STAT_OPTIONS                                                                         \
	"all-kernel all-user bpf-attr-map= bpf-prog= cgroup= control= cpu= cputype= delay= " \
	"detailed event= field-separator= filter= for-each-cgroup= interval-count= "         \
	"interval-print= log-fd= metrics= output= pfm-events= pid= post= pre= repeat= "      \
	"smi-cost td-level= tid= timeout= topdown transaction"
#define RECORD_OPTIONS                                                                       \
	"affinity= all-kernel all-user branch-filter= call-graph= cgroup= clang-opt= "       \
	"clang-path= clockid= control= count= cpu= delay= event= filter= freq= ldlat= "      \
	"max-size= mmap-flush= mmap-pages= num-thread-synthesize= output= pfm-events= pid= " \
	"proc-map-timeout= realtime= setup-filter= switch-max-files= switch-output "         \
	"switch-output-event= synth= tid= type= uid= vmlinux="
#define TOP_OPTIONS                                                                            \
	"addr2line= branch-filter= call-graph= cgroup= column-widths= comms= count= "          \
	"count-filter= cpu= delay= disassembler-style= dsos= entries= event= fields= filter= " \
	"freq= group group-sort-idx= ignore-callees= kallsyms= max-stack= mmap-pages= "        \
	"num-thread-synthesize= objdump= percent-limit= percentage= pfm-events= pid= prefix= " \
	"prefix-strip= proc-map-timeout= realtime= sort= sym-annotate= symbols= tid= uid= "    \
	"vmlinux="
#define TRACE_OPTIONS                                                                   \
	"call-graph= cgroup= cpu= delay= duration= event= filter= filter-pids= input= " \
	"max-events= max-stack= min-stack= mmap-pages= output= pid= proc-map-timeout= " \
	"switch-off= switch-on= tid= uid="

static const struct subcommand {
	const char *name, *letters, *attached, *long_options;
} subcommands[] = {
	[STAT] = { "stat", "bCDeGIMoprtx", "", STAT_OPTIONS },
	[RECORD] = { "record", "cCDeFGjkmoprtu", "ISz", RECORD_OPTIONS },
	[TOP] = { "top", "cCdeEfFGjkmMprstuw", "", TOP_OPTIONS },
	[TRACE] = { "trace", "CDeFGimoptu", "", TRACE_OPTIONS },
};

/* Those that stand before the subcommand */
#define GLOBAL_OPTIONS "buildid-dir= debug= debug-file= debugfs-dir="

struct command_line {
	struct xpmu_parser *parser;
	const char *at, *end;
	char *word; /* the last one read, less its quotes */
	const struct subcommand *subcommand;
	unsigned int modes; /* of --all-user and --all-kernel */
};

const char *xpmu_line_end(const char *text)
{
	const char *end = strchrnul(text, '\n');

	while (*end && end > text &&
	       (end[-1] == '\\' || (end - 1 > text && end[-2] == '\\' && strchr(" \r", end[-1]))))
		end = strchrnul(end + 1, '\n');
	return end;
}

const char *xpmu_find_perf(const char *text, const char *end)
{
	for (const char *at = text; at < end && *at != '#'; at++) {
		const char *after = at + strlen("perf");

		if (xpmu_lower(*at) != 'p' || !xpmu_starts_as(at, "perf", strlen("perf")) ||
		    (at > text && !strchr(" \t\n/\"';&|(`\xa0\x98\x9c", at[-1])))
			continue;
		/* Debian once had a perf_5.10. */
		if (*after == '_' && xpmu_is_digit(after[1]))
			after += 1 + strspn(after + 1, "0123456789.");
		if (xpmu_blank_length(after) && *after != ',')
			return at;
	}
	return NULL;
}

bool xpmu_is_event_option(const char *word)
{
	return *word == '-' && (word[1 + strspn(word + 1, "aAdginv")] == 'e' ||
				!strncmp(word, "--ev", strlen("--ev")));
}

static bool ends_command(char c)
{
	return strchr(";&|<>#", c);
}

/* Of $(...), <(...), >(...) or `...`, whose words are another command's; or 0 */
static size_t substitution_length(const char *text, const char *end)
{
	const char *at = *text == '`' ? memchr(text + 1, '`', end - text - 1) : NULL;
	int depth = 0;

	if (at)
		return at + 1 - text;
	if (!strchr("$<>", *text) || text[1] != '(')
		return 0;
	for (at = text + 1; at < end; at++) {
		depth += (*at == '(') - (*at == ')');
		if (!depth)
			return at + 1 - text;
	}
	return 0;
}

/* Of a manual's <pid> or <your program>; or 0 */
static size_t placeholder_length(const char *text)
{
	const char *close;

	if (*text != '<' || !xpmu_is_letter(text[1]))
		return 0;
	close = text + 1 + strcspn(text + 1, "<>;&|\n");
	return *close == '>' && xpmu_is_letter(close[-1]) ? close + 1 - text : 0;
}

/* Of a part of a word that neither a space nor an operator ends; or 0 */
static size_t enclosed_length(const struct command_line *line)
{
	return substitution_length(line->at, line->end) ?: placeholder_length(line->at);
}

static size_t space_length(const char *text)
{
	if (*text == '\\')
		return text[1] == '\n' || text[1] == '\r' || text[1] == ' ' || !text[1];
	return strchr(",;\"'\xe2", *text) ? 0 : xpmu_blank_length(text);
}

static void skip_spaces(struct command_line *line)
{
	while (line->at < line->end && space_length(line->at))
		line->at += space_length(line->at);
}

static bool word_goes_on(const struct command_line *line)
{
	return line->at < line->end && (!ends_command(*line->at) || enclosed_length(line));
}

static bool read_any_word(struct command_line *line, bool is_list)
{
	char *to = line->word;
	int depth = 0;

	skip_spaces(line);
	if (!word_goes_on(line))
		return false;

	line->parser->at = line->at;
	while (word_goes_on(line)) {
		size_t enclosed = enclosed_length(line);
		char c = *line->at;
		const char *close = c == '"' || c == '\'' ?
					    memchr(line->at + 1, c, line->end - line->at - 1) :
					    NULL;

		/* People leave a space after a comma, or within braces. */
		if (space_length(line->at) &&
		    !(is_list && (depth || (to > line->word && to[-1] == ','))))
			break;
		if (enclosed) {
			to = mempcpy(to, line->at, enclosed);
			line->at += enclosed;
			continue;
		}
		if (close) {
			to = mempcpy(to, line->at + 1, close - line->at - 1);
			line->at = close + 1;
			continue;
		}
		depth += (c == '{') - (c == '}');
		line->at += c == '\\' && line->at + 1 < line->end;
		*to++ = *line->at++;
	}
	*to = '\0';
	return true;
}

/* Such as ">out", "2>&1" or "&>> log". Returns false if there is none. */
static bool skip_redirection(struct command_line *line)
{
	const char *at;

	skip_spaces(line);
	at = line->at + (*line->at == '&' ? 1 : strspn(line->at, "0123456789"));
	if (at >= line->end || !strchr("<>", *at) || enclosed_length(line))
		return false;
	at += strspn(at, "<>");
	line->at = at + (*at == '&' || *at == '|');
	/* Before an option, '>' is the shell's prompt on a line that goes on. */
	if (line->at == at && at[strspn(at, " \t")] == '-')
		return true;
	read_any_word(line, false);
	return true;
}

/* Reads a word as the shell does. Returns false at the end of the command. */
static bool read_word(struct command_line *line, bool is_list)
{
	while (skip_redirection(line))
		;
	return read_any_word(line, is_list);
}

static bool next_word(struct command_line *line)
{
	return read_word(line, false);
}

static int add_events(struct command_line *line, const char *text)
{
	struct xpmu_parser list = *line->parser;
	int err = 0;

	for (list.at = text; !err && *list.at;)
		err = xpmu_parser_step(&list);
	line->parser->braces = list.braces;
	return err;
}

/* perf's metrics, which are not ours where the names are the same */
static int add_metrics(struct command_line *line, char *names)
{
	char word[MAX_NAME + sizeof("@perf:")];
	int err = 0;

	for (const char *name; !err && (name = strsep(&names, ", "));) {
		snprintf(word, sizeof(word), "@perf:%s", name);
		err = *name ? add_events(line, word) : 0;
	}
	return err;
}

/* @value is what the option's own word holds, or NULL. */
static int take_value(struct command_line *line, char letter, char *value)
{
	if (!value && !read_word(line, letter == 'e'))
		return letter != 'e' ?
			       0 :
			       xpmu_fail_at(line->parser->error, "-e", 2, "-e needs events");
	value = value ?: line->word;
	if (letter == 'M' && line->subcommand == &subcommands[STAT])
		return add_metrics(line, value);
	return letter == 'e' ? add_events(line, value) : 0;
}

/* Returns how many of the @options @name may stand for, and gives one of them. */
static unsigned int find_option(const char *options, const char *name, const char **found)
{
	size_t length = strlen(name);
	unsigned int n = 0;

	for (const char *at = options; at; at = strchr(at, ' ')) {
		at += *at == ' ';
		if (strncmp(at, name, length) != 0)
			continue;
		*found = at;
		if (strcspn(at, "= ") == length)
			return 1;
		n++;
	}
	return n;
}

static bool is_option(const char *option, const char *name)
{
	return xpmu_is_word(option, strcspn(option, "= "), name);
}

static int refuse_option(struct command_line *line, const char *reason)
{
	return xpmu_fail_at(line->parser->error, line->word, strlen(line->word), "'%.40s' %s",
			    line->word, reason);
}

static int refuse_own_events(struct command_line *line)
{
	return refuse_option(line,
			     "has perf add events of its own choice: name the events instead");
}

/* As in perf, the start of a name will do. */
static int take_long_option(struct command_line *line)
{
	const struct subcommand *subcommand = line->subcommand ?: &subcommands[STAT];
	char *value = line->word + 2, *name = strsep(&value, "=");
	const char *option;
	unsigned int n = find_option(subcommand->long_options, name, &option);

	if (!n && !line->subcommand)
		n = find_option(GLOBAL_OPTIONS, name, &option);
	if (n != 1)
		return n ? refuse_option(line, "is short for several of perf's options") : 0;

	if (is_option(option, "all-user"))
		line->modes |= XPMU_USER;
	if (is_option(option, "all-kernel"))
		line->modes |= XPMU_KERNEL;
	if (is_option(option, "detailed") || is_option(option, "smi-cost") ||
	    is_option(option, "topdown") || is_option(option, "transaction"))
		return refuse_own_events(line);
	if (is_option(option, "event") || is_option(option, "pfm-events"))
		return take_value(line, 'e', value);
	if (is_option(option, "metrics"))
		return take_value(line, 'M', value);
	return option[strcspn(option, "= ")] == '=' ? take_value(line, 0, value) : 0;
}

static int take_letters(struct command_line *line)
{
	for (char *at = line->word + 1; *at && !strchr(line->subcommand->attached, *at); at++) {
		if (strchr("dT", *at) && line->subcommand == &subcommands[STAT])
			return refuse_own_events(line);
		if (strchr(line->subcommand->letters, *at))
			return take_value(line, *at, at[1] ? at + 1 : NULL);
	}
	return 0;
}

static bool take_subcommand(struct command_line *line)
{
	for (size_t i = 0; i < ARRAY_SIZE(subcommands); i++) {
		if (!xpmu_is_name(line->word, subcommands[i].name))
			continue;
		/* "perf stat record" has the options of stat. */
		line->subcommand = line->subcommand ?: &subcommands[i];
		return true;
	}
	if (!xpmu_is_name(line->word, "mem") && !xpmu_is_name(line->word, "c2c"))
		return false;
	line->subcommand = &subcommands[RECORD];
	return true;
}

static int refuse_stray_event(struct command_line *line)
{
	struct xpmu_parser *parser = line->parser;
	const char *word = line->word + (*line->word == '{');
	size_t length = xpmu_word_length(word);
	struct xpmu_spec spec;

	if (xpmu_request_parse(parser->request, word, length, &spec, NULL))
		return 0;
	return xpmu_fail_at(parser->error, word, length,
			    "perf would take '%.*s' for a command; join it to -e with a comma",
			    (int)length, word);
}

/* Reads perf's options, and stops before the workload. */
static int read_options(struct command_line *line)
{
	int err = 0;

	while (!err && next_word(line) && strcmp(line->word, "--") != 0) {
		if (!strncmp(line->word, "--", 2)) {
			err = take_long_option(line);
		} else if (*line->word == '-') {
			line->subcommand = line->subcommand ?: &subcommands[STAT];
			err = take_letters(line);
		} else if (!take_subcommand(line)) {
			line->at = line->parser->at;
			return refuse_stray_event(line);
		}
	}
	return err;
}

static int read_command(struct command_line *line)
{
	struct xpmu_request *request = line->parser->request;
	size_t first = request->n;
	int err;

	line->subcommand = NULL;
	line->modes = 0;
	if (*line->at != '-')
		next_word(line);
	err = read_options(line);
	if (!err && line->modes == (XPMU_USER | XPMU_KERNEL))
		return xpmu_fail_at(line->parser->error, "--all-user", strlen("--all-user"),
				    "--all-user and --all-kernel do not go together");
	/* These override an event's own modes. */
	for (size_t i = first; !err && line->modes && i < request->n; i++) {
		request->specs[i].modes = 0;
		err = xpmu_spec_modify(&request->specs[i], line->modes == XPMU_USER ? "u" : "k", 1,
				       line->parser->error);
	}
	if (err || *line->at != ';')
		return err;
	line->at++;
	if (!next_word(line))
		return 0;
	line->at = line->parser->at;
	return refuse_stray_event(line);
}

int xpmu_read_perf_line(struct xpmu_parser *parser)
{
	struct command_line line = { parser, parser->at, xpmu_line_end(parser->at) };
	int err = 0;

	line.word = malloc(line.end - line.at + 1);
	if (!line.word)
		return xpmu_fail_memory(parser->error);
	while (!err && line.at) {
		err = read_command(&line);
		line.at = xpmu_find_perf(line.at, line.end);
	}
	free(line.word);
	if (!err)
		parser->at = line.end;
	return err;
}
