// SPDX-License-Identifier: GPL-2.0

#include <dirent.h>
#include <unistd.h>

#include "destination.h"
#include "regions.h"
#include "run/command.h"
#include "run/measure.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Each process of the command saves its report here. */
static char *directory;

static void set_variable(const char *name, const char *value)
{
	if (value ? setenv(name, value, true) : unsetenv(name))
		fail("cannot set %s: %m", name);
}

static void add_file(char **events, const char *path)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	char *text = NULL;
	size_t size = 0;

	if (file && getdelim(&text, &size, '\0', file) > 0)
		append(events, "\n", "%s",
		       text + (strstr(text, BYTE_ORDER_MARK) == text ? strlen(BYTE_ORDER_MARK) :
								       0));
	if (!file || ferror(file))
		fail("cannot read %s: %m", path);
	if (file != stdin)
		fclose(file);
	free(text);
}

/* A mistake in them is better found here than after the run. */
static void pass_events(const struct arguments *arguments, const char *otherwise)
{
	struct xpmu_request *request = new_request(arguments, 0);
	struct xpmu_counters *counters;
	struct xpmu_error error;
	char *events = NULL;

	if (arguments->events)
		append(&events, "\n", "%s", arguments->events);
	for (int i = 0; i < arguments->n_words; i++)
		append(&events, "\n", "%s", arguments->words[i]);
	if (arguments->file)
		add_file(&events, arguments->file);
	if (!events && !arguments->file)
		events = format("%s", otherwise);

	insist(xpmu_request_add(request, events ?: "", &error), &error);
	insist(xpmu_counters_open(request, NULL, &counters, &error), &error);
	set_variable("XPMU_EVENTS", events);
	xpmu_counters_close(counters);
	xpmu_request_free(request);
	free(events);
}

/* The command may change its directory. */
static void pass_definitions(const char *lines)
{
	char *copy = lines ? format("%s", lines) : NULL, *paths = NULL;

	for (char *rest = copy; rest;) {
		const char *given = strsep(&rest, "\n");
		char *path = realpath(given, NULL);

		if (!path || strchr(path, ':'))
			fail("--regions needs --metrics to be a file with no ':' in its path, unlike %s",
			     given);
		append(&paths, ":", "%s", path);
		free(path);
	}
	set_variable("XPMU_METRICS", paths);
	free(paths);
	free(copy);
}

static int is_report(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* Returns the paths of the saved reports, and NULL after them. */
static char **list_reports(size_t *n)
{
	struct dirent **entries = NULL;
	int found = scandir(directory, &entries, is_report, versionsort);
	char **paths;

	*n = found < 0 ? 0 : (size_t)found;
	paths = must(calloc(*n + 1, sizeof(*paths)));
	for (size_t i = 0; i < *n; i++) {
		paths[i] = format("%s/%s", directory, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return paths;
}

static void free_paths(char **paths)
{
	for (char **path = paths; *path; path++)
		free(*path);
	free(paths);
}

static void remove_reports(const char *prefix)
{
	size_t n;
	char **paths = list_reports(&n);

	for (size_t i = 0; i < n; i++) {
		if (!strncmp(paths[i] + strlen(directory) + 1, prefix, strlen(prefix)))
			unlink(paths[i]);
	}
	free_paths(paths);
}

static void remove_directory(void)
{
	remove_reports("");
	rmdir(directory);
}

static void make_directory(void)
{
	const char *given = getenv("TMPDIR");
	char *parent = given ? realpath(given, NULL) : NULL;

	/* XPMU_OUTPUT would take a % for a pattern. */
	directory = format("%s/pmuctl.XXXXXX", parent && !strchr(parent, '%') ? parent : "/tmp");
	free(parent);
	if (!mkdtemp(directory))
		fail("cannot make %s: %m", directory);
	atexit(remove_directory);
}

/* Returns whether it went well. The reports of one that did not are kept only from the first. */
static bool run_once(char *const *command, size_t number, size_t n_runs, char **notes)
{
	char *prefix = format("%zu.", number), *pattern = format("%s/%s%%p.csv", directory, prefix);
	bool good;

	set_variable("XPMU_OUTPUT", pattern);
	announce_run(number, n_runs);
	command_fork(command);
	command_exec();
	good = !command_wait()->status && !signals_interrupted();
	if (!good && number > 1)
		remove_reports(prefix);
	free(pattern);
	if (!good && n_runs > 1) {
		pattern = describe_last_run(number, n_runs, number > 1);
		append(notes, "\n", "%s", pattern);
		free(pattern);
	}
	free(prefix);
	return good;
}

int count_regions(const struct arguments *arguments, const char *otherwise, size_t n_runs)
{
	const char *input = n_runs > 1 ? input_mark() : NULL;
	char *notes = input ? format("%s", input) : NULL, **paths;
	const struct outcome *outcome;
	size_t n_paths, n_good = 0;

	pass_events(arguments, otherwise);
	pass_definitions(arguments->definitions);
	set_variable("XPMU_PMU", options.pmu);
	signals_catch();
	make_directory();
	while (n_good < n_runs && run_once(arguments->command, n_good + 1, n_runs, &notes))
		n_good++;

	outcome = command_wait();
	if (outcome->signal)
		append(&notes, "\n", "the command was ended by signal %d (%s)", outcome->signal,
		       strsignal(outcome->signal));
	if (command_left_work(0))
		append(&notes, "\n",
		       "the command left processes running, whose regions are missing");
	paths = list_reports(&n_paths);
	if (!n_paths) {
		options.failure_status = outcome->status ?: options.failure_status;
		fail("the command saved no regions: %s",
		     outcome->signal ? "a signal ended it before it could" :
				       "it must call xpmu_region_begin(), and end by exit()");
	}

	destination_begin();
	signals_writing(true);
	show_files(paths, n_paths, n_paths == n_good, notes);
	destination_flush();
	signals_writing(false);
	free_paths(paths);
	free(notes);
	return outcome->status;
}
