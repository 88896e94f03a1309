// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The report's file. */

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "count/csv.h"
#include "output.h"

#define DEFAULT_PATTERN "xpmu.%h.%p.csv"
/* How long the exit waits for a stream that another thread is using */
#define STREAM_PATIENCE_MS 100

void xpmu_output_init(struct xpmu_output *output)
{
	const char *pattern = secure_getenv("XPMU_OUTPUT");

	output->pattern = pattern && *pattern ? strdup(pattern) : NULL;
	output->directory = getcwd(NULL, 0);
}

/* Opening such a file again would empty it, with all that the program has written. */
static int standard_descriptor(const char *path)
{
	if (!strcmp(path, "/dev/stdout"))
		return STDOUT_FILENO;
	return strcmp(path, "/dev/stderr") ? -1 : STDERR_FILENO;
}

/* Returns false if the name is too long. */
static bool name_file(const struct xpmu_output *output, const char *pattern, char path[PATH_MAX])
{
	struct xpmu_text text = xpmu_text_in(path, PATH_MAX);
	char name[PATH_MAX];
	int has_pid = xpmu_file_name(pattern, name, sizeof(name));
	struct stat status;

	if (*pattern != '/' && output->directory)
		xpmu_text_add(&text, "", "%s/", output->directory);
	xpmu_text_add(&text, "", "%s", name);
	/* A child must not overwrite its parent's report. */
	if (output->forked && !has_pid && standard_descriptor(path) < 0 &&
	    (stat(path, &status) || S_ISREG(status.st_mode)))
		xpmu_text_add(&text, "", ".%d", getpid());
	return has_pid >= 0 && strlen(path) < PATH_MAX - 1;
}

/* fflush() alone would wait for a thread that may never let go. */
static void flush_unless_held(FILE *stream)
{
	for (unsigned int waited = 0; waited < STREAM_PATIENCE_MS; waited++) {
		if (!ftrylockfile(stream)) {
			fflush(stream);
			funlockfile(stream);
			return;
		}
		usleep(1000);
	}
}

/* The program may have written half a line, and both streams may go to one file. */
static FILE *open_after_program(int descriptor)
{
	flush_unless_held(stdout);
	flush_unless_held(stderr);
	return fdopen(dup(descriptor), "w");
}

static FILE *open_file(const struct xpmu_output *output, const char *pattern, char path[PATH_MAX])
{
	if (!name_file(output, pattern, path)) {
		errno = ENAMETOOLONG;
		return NULL;
	}
	if (standard_descriptor(path) >= 0)
		return open_after_program(standard_descriptor(path));
	return fopen(path, "we");
}

void xpmu_output_write(const struct xpmu_output *output, const struct xpmu_outcome *outcome)
{
	char wanted[PATH_MAX], instead[PATH_MAX];
	FILE *out = open_file(output, output->pattern ?: DEFAULT_PATTERN, wanted);
	int refusal = out ? 0 : errno;

	/* A long run must not be lost to a typing error. */
	out = out ?: open_file(output, DEFAULT_PATTERN, instead);
	if (!out)
		return;
	xpmu_csv_heading(out, ",", XPMU_CSV_REGIONS);
	if (refusal) {
		errno = refusal;
		xpmu_note(out, "cannot write %.1000s: %m", wanted);
	}
	xpmu_outcome_explain(outcome, out);
	if (xpmu_outcome_tabulate(outcome, out))
		xpmu_note(out, "the report is incomplete, for lack of memory or space");
	fclose(out);
}
