// SPDX-License-Identifier: GPL-2.0

#include <linux/magic.h>
#include <signal.h>
#include <sys/vfs.h>

#include "file.h"
#include "perf.h"
#include "recording.h"
#include "report/buffer.h"
#include "run/command.h"
#include "run/wait.h"
#include "shell.h"

/* They must fit one argument of perf's, and each takes a descriptor on every CPU. */
#define MAX_EVENTS 256

/* A command line. It owns its words, which end with NULL once it is whole. */
struct words {
	char **list;
	size_t n;
};

void recording_init(struct recording *recording, const struct subject *subject)
{
	*recording = (struct recording){ .subject = subject };
	insist(xpmu_request_new(selected_pmu(), 0, &recording->request), NULL);
}

void recording_free(struct recording *recording)
{
	xpmu_request_free(recording->request);
	free(recording->events);
	free(recording->notes);
}

void recording_set_period(struct recording *recording, size_t index, uint64_t period)
{
	struct xpmu_error error;

	insist(xpmu_request_sample(recording->request, index, period, &error), &error);
}

static void check_size(const struct xpmu_request *request)
{
	if (xpmu_request_size(request) > MAX_EVENTS)
		fail("more than the limit of %d events to sample in one run", MAX_EVENTS);
}

size_t recording_append(struct recording *recording, const char *events)
{
	struct xpmu_request *request = recording->request;
	size_t first = xpmu_request_size(request);
	struct xpmu_error error;

	check_size(request);
	insist(xpmu_request_add(request, events, &error), &error);
	xpmu_request_default_modes(request, recording->subject->modes);
	for (size_t i = first; i < xpmu_request_size(request); i++)
		recording_set_period(recording, i, 0);
	return first;
}

size_t recording_add(struct recording *recording, const char *event)
{
	char ours[XPMU_SPELLING_MAX], theirs[XPMU_SPELLING_MAX];
	size_t n = xpmu_request_size(recording->request), i = 0;
	struct recording trial;
	const char *name;

	recording_init(&trial, recording->subject);
	recording_append(&trial, event);
	name = xpmu_request_spell(trial.request, 0, XPMU_STYLE_LABEL, ours);
	while (i < n && strcmp(name, xpmu_request_spell(recording->request, i, XPMU_STYLE_LABEL,
							theirs)) != 0)
		i++;
	recording_free(&trial);
	return i < n ? i : recording_append(recording, event);
}

/* Linux would give the other events the address of the last marked instruction. */
static void refuse_mixed_marks(const struct xpmu_request *request)
{
	char first[XPMU_SPELLING_MAX], other[XPMU_SPELLING_MAX];
	size_t indexes[2] = { SIZE_MAX, SIZE_MAX };

	for (size_t i = xpmu_request_size(request); i--;) {
		if (wanted_at(request, i).source == XPMU_SOURCE_CORE)
			indexes[xpmu_request_is_marked(request, i)] = i;
	}
	if (indexes[false] != SIZE_MAX && indexes[true] != SIZE_MAX)
		fail("%s is marked and %s is not, so one would get the other's addresses: record them in two runs",
		     xpmu_request_spell(request, indexes[true], XPMU_STYLE_LABEL, first),
		     xpmu_request_spell(request, indexes[false], XPMU_STYLE_LABEL, other));
}

static void take_plan(struct recording *recording, const struct xpmu_plan *plan)
{
	const struct xpmu_misfit *misfit = xpmu_plan_misfits(plan);

	if (misfit)
		fail("%s", misfit->reason);
	free(recording->events);
	insist(xpmu_plan_spell(plan, XPMU_STYLE_RAW, &recording->events), NULL);
	recording->n_groups = xpmu_plan_groups(plan);
	recording->n_events = 0;
	for (size_t group = 0; group < recording->n_groups; group++)
		recording->n_events += xpmu_plan_members(plan, group);
}

/* Counters know what this user may open here, beside the watchdog and other users. */
static void plan_for_this_machine(struct recording *recording)
{
	struct xpmu_count_options how = recording->subject->how;
	struct xpmu_counters *counters;
	struct xpmu_error error;

	how.size = sizeof(how);
	raise_file_limit();
	insist(xpmu_counters_open(recording->request, &how, &counters, &error), &error);
	take_plan(recording, xpmu_counters_plan(counters));
	free(recording->notes);
	insist(xpmu_counters_notes(counters, &recording->notes), NULL);
	xpmu_counters_close(counters);
}

static void plan_for_another_machine(struct recording *recording)
{
	const struct xpmu_plan_options how = {
		.size = sizeof(how),
		.flags = recording->subject->how.target == XPMU_TARGET_CPUS ? 0 :
									      XPMU_GROUP_PER_TASK,
	};
	struct xpmu_error error;
	struct xpmu_plan *plan;

	insist(xpmu_plan_new(recording->request, &how, &plan, &error), &error);
	take_plan(recording, plan);
	xpmu_plan_free(plan);
}

void recording_plan(struct recording *recording)
{
	check_size(recording->request);
	refuse_mixed_marks(recording->request);
	if (xpmu_is_running(selected_pmu()))
		plan_for_this_machine(recording);
	else
		plan_for_another_machine(recording);
}

static void give_word(struct words *words, char *word)
{
	*PUSH(words->list, words->n) = word;
}

static void add_word(struct words *words, const char *word)
{
	give_word(words, format("%s", word));
}

static void add_option(struct words *words, const char *option, const char *value)
{
	add_word(words, option);
	add_word(words, value);
}

static bool is_in_cgroup_file_system(const char *path, size_t length)
{
	char *folder = must(strndup(path, length));
	struct statfs status;
	bool found = !statfs(folder, &status) &&
		     (status.f_type == CGROUP_SUPER_MAGIC || status.f_type == CGROUP2_SUPER_MAGIC);

	free(folder);
	return found;
}

/* Counting takes a whole path too, but perf only the part below the mount point. */
static const char *below_mount_point(const char *cgroup)
{
	for (const char *rest = cgroup; *rest == '/';) {
		rest = strchrnul(rest + 1, '/');
		if (is_in_cgroup_file_system(cgroup, rest - cgroup))
			return *rest ? rest : "/";
	}
	return cgroup;
}

/* perf pairs events with cgroups one by one, so each cgroup gets the events anew. */
static void add_cgroups(struct words *words, const struct recording *recording)
{
	char *copy = format("%s", recording->subject->how.cgroups), *pairs = NULL;

	for (char *rest = copy, *cgroup; (cgroup = strsep(&rest, ", "));) {
		if (*cgroup && pairs)
			add_option(words, "-e", recording->events);
		for (size_t i = 0; *cgroup && i < recording->n_events; i++)
			append(&pairs, ",", "%s", below_mount_point(cgroup));
	}
	add_option(words, "-G", pairs ?: "");
	free(pairs);
	free(copy);
}

/* Lists may have spaces for commas, but not for perf. */
static void add_ids(struct words *words, const char *option, const char *ids)
{
	char *copy = format("%s", ids), *list = NULL;

	for (char *rest = copy, *id; (id = strsep(&rest, ", \t\r\n"));) {
		if (*id)
			append(&list, ",", "%s", id);
	}
	add_option(words, option, list ?: "");
	free(list);
	free(copy);
}

static void add_target(struct words *words, const struct recording *recording)
{
	const struct xpmu_count_options *how = &recording->subject->how;

	if (how->cgroups)
		add_cgroups(words, recording);
	if (how->target == XPMU_TARGET_PROCESSES)
		add_ids(words, "-p", how->ids);
	else if (how->target == XPMU_TARGET_THREADS)
		add_ids(words, "-t", how->ids);
	else if (how->target == XPMU_TARGET_CPUS && how->ids)
		add_ids(words, "-C", how->ids);
	/* perf refuses cgroups without -a, even if -C then narrows it. */
	if (how->target == XPMU_TARGET_CPUS && (!how->ids || how->cgroups))
		add_word(words, "-a");
	/* Counting follows what a thread starts, and perf would not. */
	if (how->target == XPMU_TARGET_THREADS)
		add_word(words, "--inherit");
}

/* Only options that perf 5.10 has. Watching for BPF programs would add a second at the end. */
static struct words words_of(const struct recording *recording)
{
	const struct subject *subject = recording->subject;
	struct words words = {};

	add_option(&words, "perf", "record");
	if (recording->quiet)
		add_word(&words, "-q");
	add_word(&words, "--no-bpf-event");
	add_option(&words, "-o", recording->path);
	if (recording->frequency) {
		add_word(&words, "-F");
		give_word(&words, format("%u", recording->frequency));
	}
	add_option(&words, "-e", recording->events);
	add_target(&words, recording);

	if (subject->command || subject->timeout)
		add_word(&words, "--");
	for (char *const *word = subject->command; word && *word; word++)
		add_word(&words, *word);
	if (!subject->command && subject->timeout) {
		add_word(&words, "sleep");
		give_word(&words, format("%.12g", subject->timeout));
	}
	give_word(&words, NULL);
	return words;
}

static void free_words(struct words *words)
{
	while (words->n)
		free(words->list[--words->n]);
	free(words->list);
}

char *recording_command(const struct recording *recording)
{
	struct words words = words_of(recording);
	char *command = NULL;

	for (char **word = words.list; *word; word++) {
		char *quoted = shell_word(*word);

		append(&command, " ", "%s", quoted);
		free(quoted);
	}
	free_words(&words);
	return command;
}

/* A quiet perf keeps its reason to itself, so it is asked again, without the user's command. */
static _Noreturn void explain_failure(const struct recording *failed)
{
	struct subject subject = { failed->subject->how, (char *[]){ "true", NULL } };
	struct recording again = *failed;
	char *complaint;

	if (!failed->quiet)
		fail("perf has recorded nothing");
	again.subject = &subject;
	again.quiet = false;
	again.path = "/dev/null";
	complaint = perf_read(words_of(&again).list, NULL, NULL);
	fail("perf has recorded nothing in %s: %s", failed->path,
	     complaint ?: "is its disk full, or the command gone?");
}

/* Returns false if the @deadline has come first. */
static bool wait_for_perf(double deadline)
{
	while (command_is_running()) {
		if (!wait_for_signal(deadline))
			return false;
	}
	return true;
}

int recording_run(const struct recording *recording)
{
	const struct subject *subject = recording->subject;
	double limit = subject->command && subject->timeout ? subject->timeout : NEVER;
	struct words words = words_of(recording);
	pid_t perf = command_fork(words.list);
	bool in_time;
	int status;

	command_exec();
	in_time = wait_for_perf(seconds_now() + limit);
	/* perf ends the command, and then takes the time that it needs to finish its file. */
	if (!in_time)
		kill(perf, SIGTERM);
	status = command_wait()->status;
	free_words(&words);

	if (data_file_is_empty(recording->path) && !signals_interrupted() && in_time)
		explain_failure(recording);
	return subject->command && in_time ? status : 0;
}
