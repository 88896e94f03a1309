// SPDX-License-Identifier: GPL-2.0

#include <math.h>

#include "draft.h"
#include "merge.h"

/* A peer stands out if it is so far from the others' mean: as a share of it, and in deviations. */
#define OUTLIER_SHARE 0.1
#define OUTLIER_DEVIATIONS 3

/* The library's cause for a row whose target slept throughout */
#define IDLE_CAUSE "nothing ran while it was being counted"

/* What is known of one row */
struct sum {
	size_t section;
	struct xpmu_value value; /* the first that has a number, with the marks of all */
	bool is_final; /* it is the whole's own, so the parts add nothing */
	size_t n_added, n_numbers;
	bool has_gap;

	double weight, mean, squares; /* of the distances from the mean */
	double total, raw, enabled, running, of_total;
	double share, share_weight;
	double least, most;
	const char *who_least, *who_most;
};

struct section_sum {
	size_t n;
	double time, time_squared, calls;
};

struct merger {
	enum merging merging;
	struct draft draft;
	struct section_sum *section_sums;
	size_t n_sections;
	struct index rows;
	struct sum *sums;
	size_t n_sums;
	const char *pmu;
	size_t n_groups;
};

struct merger *merger_for(enum merging merging)
{
	struct merger *merger = must(calloc(1, sizeof(*merger)));

	merger->merging = merging;
	return merger;
}

struct merger *merger_new(void)
{
	return merger_for(MERGE_RUNS);
}

static bool adds_up(const struct merger *merger)
{
	return merger->merging == MERGE_PARTS || merger->merging == MERGE_INTERVALS;
}

static struct xpmu_value kept(const struct xpmu_value *value)
{
	struct xpmu_value copy = *value;

	copy.name = intern(value->name);
	copy.cause = intern(value->cause);
	copy.unit = intern(value->unit);
	copy.parent = intern(value->parent);
	copy.label = intern(value->label);
	copy.outlier = intern(value->outlier);
	return copy;
}

static bool is_idle(const struct xpmu_value *value)
{
	return value->state == XPMU_NOT_COUNTED && !(value->enabled > 0) && value->cause &&
	       !strcmp(value->cause, IDLE_CAUSE);
}

/* Where nothing ran, no event happened, and none was missed. */
static void count_as_zero(struct xpmu_value *value)
{
	value->state = XPMU_COUNTED;
	value->cause = NULL;
	value->value = 0;
	value->raw = 0;
	value->share = 1;
}

/* Of two causes, that of a partial count is the one to know. */
static void mark(struct xpmu_value *value, unsigned int flags, const char *cause)
{
	if (cause && (!value->cause || (flags & ~value->flags & XPMU_PARTIAL)))
		value->cause = intern(cause);
	value->flags |= flags;
}

/* Chan's update of the mean and the squares, by a batch that has its own */
static void add_batch(struct sum *sum, double weight, double mean, double squares)
{
	double distance = mean - sum->mean, before = sum->weight;

	sum->weight += weight;
	sum->mean += distance * (weight / sum->weight);
	sum->squares += squares + distance * distance * before * (weight / sum->weight);
}

static void add_number(struct sum *sum, const struct xpmu_value *value, double weight, bool pool,
		       const char *who)
{
	double least = pool ? fmin(value->least, value->value) : value->value;
	double most = pool ? fmax(value->most, value->value) : value->value;

	if (!sum->n_numbers++ && sum->n_added > 1)
		sum->value = kept(value);
	if (sum->n_numbers == 1 || least < sum->least) {
		sum->least = least;
		sum->who_least = who;
	}
	if (sum->n_numbers == 1 || most > sum->most) {
		sum->most = most;
		sum->who_most = who;
	}
	add_batch(sum, weight, value->value, pool ? pow(value->stddev, 2) * (weight - 1) : 0);
	sum->total += value->value;
	sum->of_total += weight * value->of_total;
	if (value->state == XPMU_NOISE)
		sum->value.state = XPMU_NOISE;
	mark(&sum->value, value->flags, value->cause);
}

static void add_value(const struct merger *merger, struct sum *sum, const struct xpmu_value *value,
		      double weight, const char *who)
{
	bool pool = merger->merging == MERGE_RUNS && value->runs > 1;
	bool is_total = adds_up(merger) && value->kind == XPMU_VALUE_EVENT;
	double times = pool ? value->runs : 1;
	double share_weight = is_total && value->enabled >= 0 ? value->enabled : weight * times;

	sum->n_added++;
	/* An idle target has no ratios, and so none that are missing. */
	if (is_idle(value))
		return;
	sum->share += share_weight * value->share;
	sum->share_weight += share_weight;
	/* A process that sleeps through an interval leaves no gap. */
	if (value->state == XPMU_NOT_COUNTED)
		sum->has_gap |= merger->merging != MERGE_INTERVALS || value->enabled > 0;
	if (has_number(value)) {
		add_number(sum, value, weight * times, pool, who);
		sum->raw += times * value->raw;
	}
	if (has_number(value) || is_total) {
		sum->enabled += times * value->enabled;
		sum->running += times * value->running;
	}
}

/* Returns the section's number, and in @weight what its values weigh in a mean. */
static size_t add_owner(struct merger *merger, const struct xpmu_section *section, double *weight)
{
	bool keeps_parts = merger->merging == MERGE_RUNS || merger->merging == MERGE_INTERVALS;
	struct xpmu_section owner = {
		.size = sizeof(owner),
		.scope = keeps_parts || !section->part ? intern(section->scope) : NULL,
		.part = keeps_parts ? intern(section->part) : NULL,
		.thread = keeps_parts ? intern(section->thread) : NULL,
		.region = intern(section->region),
	};
	size_t number = draft_section(&merger->draft, &owner);
	struct section_sum *sum = number < merger->n_sections ?
					  &merger->section_sums[number] :
					  PUSH(merger->section_sums, merger->n_sections);

	*weight = 1;
	if (merger->merging == MERGE_INTERVALS && section->time > sum->time)
		*weight = section->time - sum->time;
	sum->n++;
	sum->time_squared += section->time * section->time;
	sum->time = adds_up(merger) ? fmax(sum->time, section->time) : sum->time + section->time;
	if (!section->thread || keeps_parts || !is_whole(section))
		sum->calls += (double)section->calls;
	merger->draft.sections[number].clock = section->clock;
	return number;
}

void merger_add_section(struct merger *merger, const struct xpmu_section *section, const char *who)
{
	bool is_final = merger->merging == MERGE_PARTS && is_whole(section);
	double weight;
	size_t owner = add_owner(merger, section, &weight);

	if (section->pmu && merger->pmu && strcasecmp(section->pmu, merger->pmu))
		fail("cannot merge counts of %s with those of %s%s%s: their events differ",
		     merger->pmu, section->pmu, who ? " in " : "", who ?: "");
	merger->pmu = merger->pmu ?: intern(section->pmu);
	who = intern(who);

	index_next_pass(&merger->rows);
	for (size_t i = 0; i < section->n_values; i++) {
		struct xpmu_value value = section->values[i];
		struct sum *sum;
		size_t row;

		value.name = intern(value.name);
		if (value.kind == XPMU_VALUE_EVENT && is_idle(&value))
			count_as_zero(&value);
		row = index_row(&merger->rows, owner, &value);
		sum = row < merger->n_sums ? &merger->sums[row] :
					     PUSH(merger->sums, merger->n_sums);
		if (sum->is_final)
			continue;
		if (!sum->n_added || is_final)
			*sum = (struct sum){ owner, kept(&value), is_final };
		add_value(merger, sum, &value, weight, who);
	}
}

void merger_add_notes(struct merger *merger, const char *notes)
{
	if (notes)
		draft_notes(&merger->draft, notes);
}

void merger_add(struct merger *merger, const struct report *report)
{
	for (size_t i = 0; i < report->n_sections; i++)
		merger_add_section(merger, &report->sections[i], NULL);
	merger_add_notes(merger, report->notes);
	if (report->n_groups > merger->n_groups)
		merger->n_groups = report->n_groups;
}

static const char *find_outlier(const struct sum *sum)
{
	bool is_most = sum->most - sum->mean >= sum->mean - sum->least;
	double n = sum->weight, own = is_most ? sum->most : sum->least;
	double others, distance, squares;

	if (n < 3)
		return NULL;
	others = (n * sum->mean - own) / (n - 1);
	distance = fabs(own - others);
	squares = fmax(0, sum->squares - distance * distance * (n - 1) / n);
	if (distance <= OUTLIER_SHARE * fabs(others) ||
	    distance <= OUTLIER_DEVIATIONS * sqrt(squares / (n - 2)))
		return NULL;
	return is_most ? sum->who_most : sum->who_least;
}

static struct xpmu_value result_of(const struct merger *merger, const struct sum *sum)
{
	static const char *const gaps[] = {
		[MERGE_RUNS] = "some runs did not count it",
		[MERGE_PEERS] = "only those that counted it are taken",
		[MERGE_PARTS] = "some threads or CPUs did not count it",
		[MERGE_INTERVALS] = "some intervals did not count it",
	};
	struct xpmu_value value = sum->value;
	double divisor = adds_up(merger) ? 1 : sum->weight;

	if (!sum->n_numbers || (sum->n_added == 1 && merger->merging != MERGE_PEERS))
		return value;
	if (sum->has_gap)
		mark(&value, XPMU_PARTIAL, gaps[merger->merging]);
	value.value = sum->mean;
	value.of_total = sum->of_total / sum->weight;
	if (sum->share_weight > 0)
		value.share = sum->share / sum->share_weight;
	value.raw = sum->raw / divisor;
	value.enabled = sum->enabled / divisor;
	value.running = sum->running / divisor;
	value.runs = adds_up(merger) ? 0 : (unsigned int)fmin(sum->weight, UINT32_MAX);
	value.stddev = value.runs > 1 ? sqrt(sum->squares / (sum->weight - 1)) : 0;
	value.least = sum->least;
	value.most = sum->most;
	value.outlier = merger->merging == MERGE_PEERS ? find_outlier(sum) : NULL;

	if (adds_up(merger) && value.kind == XPMU_VALUE_EVENT)
		value.value = sum->total;
	else if (adds_up(merger) && sum->n_numbers > 1)
		mark(&value, XPMU_APPROXIMATE,
		     merger->merging == MERGE_PARTS ? "it is the mean of the threads or CPUs" :
						      "it is the mean of the intervals");
	return value;
}

static double time_stddev(const struct section_sum *sum)
{
	double n = (double)sum->n;

	return n > 1 ? sqrt(fmax(0, sum->time_squared - sum->time * sum->time / n) / (n - 1)) : 0;
}

const struct report *merger_result(struct merger *merger)
{
	struct draft *draft = &merger->draft;

	for (size_t i = 0; i < merger->n_sections; i++) {
		const struct section_sum *sum = &merger->section_sums[i];
		double divisor = adds_up(merger) ? 1 : (double)sum->n;

		draft->sections[i].pmu = merger->pmu;
		draft->sections[i].time = sum->time / divisor;
		draft->sections[i].calls = (uint64_t)fmin(round(sum->calls / divisor), 0x1p63);
		/* A thread that only one run had is of the same period as the whole. */
		if (!draft->sections[i].region && !draft->sections->region) {
			draft->sections[i].time = draft->sections->time;
			draft->sections[i].clock = draft->sections->clock;
		}
	}
	for (size_t i = 0; i < merger->n_sums; i++) {
		struct xpmu_value value = result_of(merger, &merger->sums[i]);

		draft_value(draft, merger->sums[i].section, &value);
	}
	free(merger->sums);
	merger->sums = NULL;
	merger->n_sums = 0;
	index_clear(&merger->rows);
	if (merger->merging == MERGE_RUNS && merger->n_sections)
		draft->report.time_stddev = time_stddev(merger->section_sums);
	if (merger->n_groups)
		draft->report.n_groups = merger->n_groups;
	return draft_report(draft);
}

void merger_free(struct merger *merger)
{
	if (!merger)
		return;
	draft_clear(&merger->draft);
	index_clear(&merger->rows);
	free(merger->section_sums);
	free(merger->sums);
	free(merger);
}
