/* SPDX-License-Identifier: GPL-2.0 */
/* Events as the user asks for them: how they are read, and spelled again. */
#ifndef PMUCTL_SPEC_H
#define PMUCTL_SPEC_H

#include "names.h"
#include "pmuctl.h"
#include "sets.h"

#define MAX_LINE (1 << 20)
#define MAX_SPECS 2000000

struct spec {
	const struct xpmu_event *event; /* the name that it builds on, or NULL */
	u64 code, config1;
	u16 flags; /* XPMU_EXCLUDE_* and XPMU_RELAXED */
	bool tsc; /* the time-stamp counter, which takes no counter */
	unsigned int set; /* the same in one pair of braces; 0 outside any */
};

/* The events that a named set stands for */
struct span {
	size_t first, n;
	unsigned int mentions; /* the span is the last one's */
};

struct specs {
	struct spec *spec;
	size_t n, capacity;
	unsigned int n_sets;
	struct span analysis[N_ANALYSES];
	bool to_describe; /* so an event may lack the mask that it needs */
};

static inline bool span_has(struct span span, size_t i)
{
	return i >= span.first && i < span.first + span.n;
}

/* The number of events in the braces that event @first opens; 1 outside any */
static inline size_t set_length(const struct specs *specs, size_t first)
{
	const struct spec *spec = &specs->spec[first];
	size_t n = 1;

	while (spec->set && first + n < specs->n && spec[n].set == spec->set)
		n++;
	return n;
}

/* lines.c */
struct lines {
	const char *path;
	size_t number;
	int fd;
	char *buffer, *next, *end;
	bool after_cr;
};

void lines_open(struct lines *lines, const char *path);
char *lines_next(struct lines *lines);
void lines_close(struct lines *lines);

/* parse.c: lists of events */
struct parser {
	struct specs *specs;
	const struct lines *lines; /* for messages; NULL on the command line */
	unsigned int open_set;
	size_t open_line;
	bool in_perf_command, wants_events;
};

void parse_line(struct parser *parser, const char *text);
void parse_end(struct parser *parser);
_Noreturn void parse_fail(const struct parser *parser, const char *format, ...) printf_like(2);
/* Adds the events of the command line and of -f. There must be some. */
void read_specs(const struct arguments *arguments, struct specs *specs);

/* parse_event.c: one event */
void parse_event(const struct parser *parser, const char *word, size_t length, struct spec *spec);
bool parse_modifiers(const char *letters, size_t length, u16 *flags);

/* spell.c. Those that take a @buffer return it, or a constant. */
#define SPELLING_MAX 512

/* The shortest form that pmuctl reads back */
const char *spec_label(const struct spec *spec, char buffer[SPELLING_MAX]);
/* Adds that to a list, as append() does; and makes a list of several. */
void append_label(char **list, const char *separator, const struct spec *spec);
char *spec_labels(const struct spec *specs, size_t n, const char *separator);
/* EVENT:MASK:MASK, or NULL if the code is no combination of masks */
const char *combination_label(u64 code, char buffer[SPELLING_MAX]);
/* For perf; with @raw, in a form that needs no module */
const char *spec_perf(const struct spec *spec, bool raw, char buffer[SPELLING_MAX]);
/* Appends one group, in the order given, to a string for perf -e. */
void append_perf_group(char **text, const struct spec *const *specs, size_t n, bool raw);

static inline struct spec spec_of(const struct xpmu_event *event, u16 flags)
{
	return (struct spec){ event, event->code, .flags = flags, .tsc = event == &tsc_event };
}

/* nodes.c */
bool spec_is_per_node(const struct spec *spec);
long first_of_node(long cpu);
/* The first online CPU of each northbridge, as a list for -C */
char *node_cpus(void);

/* notes.c: what a user must know before counting the event, or NULL */
char *spec_note(const struct spec *spec);
/* A line for each event that has one, after its name */
char *specs_notes(const struct specs *specs);

#endif
