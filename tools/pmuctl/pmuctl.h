/* SPDX-License-Identifier: GPL-2.0 */
/* What every command is given, and how it gives up. */
#ifndef PMUCTL_H
#define PMUCTL_H

#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <xpmu/solver.h>

enum {
	EXIT_CONFLICT = 1,
	EXIT_TROUBLE = 2,
};

/* The options that all commands share */
extern struct options {
	const char *pmu;
	bool json;
	FILE *out; /* where the result goes: stdout, unless a command moves it */
	int failure_status;
} options;

struct arguments {
	char **words;
	int n_words;
	const char *file; /* -f */
	char **command; /* what follows "--", or NULL */
};

enum {
	OPTION_JSON = 256,
	OPTION_VERSION,
	OPTION_FIRST_FREE
};

/* Each command's table of long options starts with these. */
/* clang-format off */
#define COMMON_OPTIONS						\
	{ "pmu", required_argument, NULL, 'P' },		\
	{ "json", no_argument, NULL, OPTION_JSON },		\
	{ "help", no_argument, NULL, 'h' },			\
	{ "version", no_argument, NULL, OPTION_VERSION }
#define FILE_OPTION { "file", required_argument, NULL, 'f' }
/* clang-format on */

struct command {
	const char *name;
	const char *summary;
	const char *help; /* usage, options and examples */
	/* Optional. The letters are those beyond -P and -h. */
	const char *short_options;
	const struct option *long_options;
	void (*option)(int key, const char *value);
	/* It runs a command, which keeps stdout and the usual exit statuses. */
	bool wraps_command;
	int (*run)(const struct arguments *arguments);
};

extern const struct command check_command;
extern const struct command dump_command;
extern const struct command encode_command;
extern const struct command info_command;
extern const struct command list_command;
extern const struct command plan_command;
extern const struct command stat_command;
extern const struct command status_command;

/* fail.c. With --json, the message is JSON too. "%m" is errno's text. */
#define printf_like(n) __attribute__((__format__(__printf__, n, (n) + 1)))

_Noreturn void fail(const char *format, ...) printf_like(1);
void *must(void *allocation);

/* strings.c */
char *vformat(const char *format, va_list args);
char *format(const char *format, ...) printf_like(1);
void append(char **list, const char *separator, const char *format, ...) printf_like(3);
char *join_lines(char *lines, char separator);

/* select.c */
const struct xpmu_pmu *selected_pmu(void);
const struct xpmu_table *running_table(int *model);
bool selected_is_running(void);
char *pmu_label(const struct xpmu_table *table, unsigned int model);

#endif
