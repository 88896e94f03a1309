// SPDX-License-Identifier: GPL-2.0
/* The runs that sample: how often they do, and what becomes of their samples. */

#include <math.h>

#include "inquiry.h"
#include "record/file.h"
#include "record/recording.h"
#include "report/index.h"
#include "run/signals.h"

/* A sample takes the kernel and perf a few thousand instructions, which must stay below 5%. */
#define INSTRUCTIONS_PER_SAMPLE 200000
/* These give shares to a fraction of a point. */
#define ENOUGH_SAMPLES 30000
/* A longer run gets more, since a task that ends within its first period is never seen. */
#define SAMPLES_PER_CPU_SECOND 2000
#define MOST_SAMPLES 1000000
/* Events come in bursts, which must stay below the kernel's limit too. */
#define BURST 8
#define LEAST_PERIOD 101
/* The second run is unlike the first if it has this many times more or fewer events. */
#define UNLIKE 2

/* On POWER5+, the kernel may run groups together that IBM's table keeps apart. */
static size_t least_turns(const struct recording *recording)
{
	char *events = NULL;
	const char *name;
	bool has_table = !xpmu_ibm_group(selected_pmu(), 0, &name, &events);

	free(events);
	return has_table ? 1 : recording->n_groups;
}

/* The samples that each event would take, if it had a counter all the time */
static double samples_for_each(const struct inquiry *inquiry, const struct recording *recording)
{
	double limit = (double)read_number(100000, "/proc/sys/kernel/perf_event_max_sample_rate");
	double all = fmax(ENOUGH_SAMPLES, SAMPLES_PER_CPU_SECOND * inquiry->cpu_seconds);

	all = fmin(fmin(all, MOST_SAMPLES), inquiry->instructions / INSTRUCTIONS_PER_SAMPLE);
	return fmin(all * (double)least_turns(recording) / (double)recording->n_events,
		    limit / BURST * fmin(inquiry->cpu_seconds, inquiry->counts.time));
}

/* A period that divides the length of a loop would meet the same instruction each time. */
static uint64_t next_prime(uint64_t number)
{
	for (uint64_t divisor = 2; divisor * divisor <= number; divisor++) {
		if (number % divisor == 0) {
			number++;
			divisor = 1;
		}
	}
	return number;
}

static size_t add_event(struct recording *recording, struct profile *profile, const char *event)
{
	size_t index = recording_add(recording, event);
	char name[XPMU_SPELLING_MAX];

	profile->events[index] =
		intern(xpmu_request_spell(recording->request, index, XPMU_STYLE_LABEL, name));
	profile->n_events = xpmu_request_size(recording->request);
	return index;
}

/* As with stat --exact, what a failed run has seen is left out. */
static int record_into(struct inquiry *inquiry, struct recording *recording,
		       struct profile *profile, const char *path)
{
	int status;

	inquiry_note(inquiry, recording->notes);
	recording->path = path;
	recording->quiet = true;
	status = recording_run(recording);
	if (status || signals_interrupted()) {
		if (!data_file_is_empty(path))
			inquiry_give_note(inquiry,
					  format("what the last run has sampled is in %s", path));
		return status;
	}
	profile->path = path;
	profile_read(profile);
	if (profile->gap)
		inquiry_give_note(inquiry, format("partial: %s", profile->gap));
	return 0;
}

static bool runs_differ(const struct inquiry *inquiry, const struct term *term, size_t n_groups)
{
	double expected = term->count / (double)inquiry->periods[term->index];
	double samples = (double)inquiry->functions.totals[term->index].samples;

	return samples > UNLIKE * expected + LEAST_SAMPLES ||
	       samples < expected / (double)n_groups / UNLIKE - LEAST_SAMPLES;
}

static void judge_samples(struct inquiry *inquiry, struct cause *cause, size_t n_groups)
{
	cause->flags |= inquiry->functions.gap ? XPMU_PARTIAL : 0;
	for (size_t i = 0; i < cause->n_terms; i++) {
		if (!runs_differ(inquiry, &cause->terms[i], n_groups))
			continue;
		cause->flags |= XPMU_APPROXIMATE;
		inquiry_note(inquiry, "approximate: the second run was unlike the first");
	}
}

int sample_causes(struct inquiry *inquiry, const char *path)
{
	struct cause *const end = inquiry->causes + inquiry->n_causes;
	struct profile *profile = &inquiry->functions;
	double counts[MAX_SAMPLED] = {}, samples;
	struct recording recording;
	int status;

	recording_init(&recording, &inquiry->subject);
	for (struct cause *cause = inquiry->causes; cause < end; cause++) {
		for (size_t i = 0; i < cause->n_terms; i++) {
			struct term *term = &cause->terms[i];

			term->index = add_event(&recording, profile, term->event);
			counts[term->index] = term->count;
		}
	}
	/* The periods depend on the groups, but the groups not on the periods. */
	recording_plan(&recording);
	samples = fmax(samples_for_each(inquiry, &recording), 1);
	for (size_t i = 0; i < profile->n_events; i++) {
		inquiry->periods[i] = next_prime((uint64_t)fmax(counts[i] / samples, LEAST_PERIOD));
		recording_set_period(&recording, i, inquiry->periods[i]);
	}
	recording_plan(&recording);

	status = record_into(inquiry, &recording, profile, path);
	for (struct cause *cause = inquiry->causes; profile->path && cause < end; cause++)
		judge_samples(inquiry, cause, recording.n_groups);
	recording_free(&recording);
	return status;
}

/* The first run has not counted the marked events, so the kernel finds their periods. */
int sample_marks(struct inquiry *inquiry, const char *path)
{
	struct profile *profile = &inquiry->lines;
	struct recording recording;
	int status;

	recording_init(&recording, &inquiry->subject);
	for (size_t i = 0; i < inquiry->n_causes; i++) {
		struct cause *cause = &inquiry->causes[i];
		char *events = cause->marks ? format("%s", cause->marks->events) : NULL;

		for (char *rest = events; rest;)
			cause->marked |= 1U << add_event(&recording, profile, strsep(&rest, " "));
		free(events);
	}
	recording_plan(&recording);
	recording.frequency =
		(unsigned int)fmax(samples_for_each(inquiry, &recording) / inquiry->cpu_seconds, 1);

	profile->by_instruction = true;
	status = record_into(inquiry, &recording, profile, path);
	recording_free(&recording);
	return status;
}
