/* SPDX-License-Identifier: GPL-2.0 */
/* Running the user's command, one run at a time. It never outlives pmuctl's giving up. */
#ifndef PMUCTL_RUN_COMMAND_H
#define PMUCTL_RUN_COMMAND_H

#include "signals.h"

/* As the shell has them */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

struct outcome {
	int status; /* as the shell has it */
	int signal; /* that ended it, or 0 */
	/* What it and its descendants have used since its exec */
	double cpu_seconds, system_seconds;
	long waits;
};

/* Raises our limit on open files as far as it goes. The command keeps the old one. */
void raise_file_limit(void);

/* The command waits between these two, so that it can get its counters. */
pid_t command_fork(char *const *words);
void command_exec(void);

/* Whether it has just ended, and can still be found in /proc */
bool command_has_ended(void);
/* Whether it has been forked, and has not ended. This is what notices the end. */
bool command_is_running(void);
/* Waits for the end. */
const struct outcome *command_wait(void);
/* Ends it and what it is running, with SIGTERM or, if that does not do, with SIGKILL. */
void command_end(void);
/* After the end: whether processes that it started are still there, after up to @seconds */
bool command_left_work(double seconds);

/*
 * For a command that runs several times: each run reads standard input from where the
 * first did. input_mark() returns a note if they cannot, or else NULL.
 */
const char *input_mark(void);
void input_rewind(void);

#endif
