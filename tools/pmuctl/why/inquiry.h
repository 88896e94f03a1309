/* SPDX-License-Identifier: GPL-2.0 */
/* What pmuctl why has found out so far. Each of its steps adds to this. */
#ifndef PMUCTL_WHY_INQUIRY_H
#define PMUCTL_WHY_INQUIRY_H

#include "profile.h"
#include "record/marks.h"
#include "record/subject.h"

#define MAX_CAUSES 3
#define MAX_TERMS 5
#define MAX_LINES 5 /* of one function */
/* No function or instruction is named on fewer samples. */
#define LEAST_SAMPLES 10
#define PATH_JOINT " > "

/* One event's part in a cause. A remainder is its parent's event, less those of its siblings. */
struct term {
	const char *event;
	double count; /* in the first run */
	double weight; /* as a multiple of the cause; below 0 if it is taken off */
	size_t index; /* in the profile */
};

struct line {
	const struct place *place;
	size_t samples;
	double of_function;
};

struct function {
	const struct place *place;
	size_t samples;
	double of_cause;
	struct line lines[MAX_LINES];
	size_t n_lines;
};

struct cause {
	const struct xpmu_value *value; /* its row, or its metric */
	const char *path; /* the labels that lead to it, with PATH_JOINT between */
	const char *advice;
	double of_total; /* its share of all cycles, or NAN if it counts misses */
	struct term terms[MAX_TERMS];
	size_t n_terms;
	bool through_parent; /* its first term counts other causes too */

	size_t samples;
	unsigned int flags; /* of its functions' shares: enum xpmu_value_flags */
	struct function *functions; /* the largest first */
	size_t n_functions;

	const struct marks *marks; /* if they are to be sampled */
	unsigned int marked; /* a bit for the index of each, in the profile of lines */
};

struct inquiry {
	struct subject subject;
	bool wants_lines;
	size_t n_runs; /* that were begun */
	char *notes; /* a line each, or NULL */

	/* From the first run */
	struct xpmu_section counts;
	double instructions, cpu_seconds;
	double cpi; /* or NAN */
	struct cause causes[MAX_CAUSES];
	size_t n_causes;

	/* From the second and the third. One without a path is not there. */
	struct profile functions, lines;
	uint64_t periods[MAX_SAMPLED];
};

static inline void inquiry_note(struct inquiry *inquiry, const char *text)
{
	if (text && !(inquiry->notes && strstr(inquiry->notes, text)))
		append(&inquiry->notes, "\n", "%s", text);
}

static inline void inquiry_give_note(struct inquiry *inquiry, char *text)
{
	inquiry_note(inquiry, text);
	free(text);
}

/* causes.c */
/* What the first run is to count */
struct xpmu_request *causes_request(const struct arguments *arguments);
/* Picks them from inquiry->counts. */
void causes_choose(struct inquiry *inquiry, struct xpmu_request *request);

/* advice.c: what a row or a metric means, and what usually helps; or NULL */
const char *advice_for(const char *name);

/* sample.c. These run the command again, and return its status. */
int sample_causes(struct inquiry *inquiry, const char *path);
int sample_marks(struct inquiry *inquiry, const char *path);

/* blame.c: from the profiles to the causes' functions, and to their lines */
void blame_functions(struct inquiry *inquiry);
void blame_lines(struct inquiry *inquiry);

/* text.c and records.c */
void inquiry_print(const struct inquiry *inquiry);
void inquiry_print_json(const struct inquiry *inquiry);

#endif
