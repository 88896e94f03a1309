// SPDX-License-Identifier: GPL-2.0
/* Reads the command line, and dispatches. */

#include "json.h"

/* As timeout(1) and env(1) do, to stand apart from the command's statuses */
#define EXIT_WRAPPER_TROUBLE 125

static const struct command *const commands[] = {
	&status_command, &list_command,	  &info_command, &encode_command,
	&check_command,	 &plan_command,	  &stat_command, &why_command,
	&record_command, &report_command, &diff_command, &dump_command,
};

static const char common_help[] = "Options of every command:\n"
				  "  -P, --pmu PMU[:MODEL]  use this table, not the running CPU's\n"
				  "      --json             print JSON, errors included\n"
				  "  -h, --help             explain the command, with examples\n"
				  "      --version          print the version\n";

static const char examples[] = "Examples:\n"
			       "  pmuctl list -P power9 l3 miss\n"
			       "  pmuctl check -P power8 PM_CYC PM_FLOP PM_1PLUS_PPC_CMPL\n"
			       "  pmuctl stat @cpi -- make\n";

static void print_help(const struct command *command)
{
	if (command) {
		printf("%s\n%s", command->help, common_help);
		return;
	}
	puts("Usage: pmuctl [COMMAND] [OPTION]... [ARGUMENT]...\n\nCommands:");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		printf("  %-8s%s\n", commands[i]->name, commands[i]->summary);
	printf("\n%s\n%s", common_help, examples);
}

static const struct command *find_command(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(commands[i]->name, name))
			return commands[i];
	}
	return NULL;
}

static char *complain(const struct command *command, const struct option *names, int key,
		      const char *word)
{
	char letter[] = { '-', (char)optopt, '\0' };
	bool is_long = !strncmp(word, "--", 2);
	const char *hint;

	if (key == ':')
		return format("'%s' needs a value", word);
	for (; is_long && optopt && names->name; names++) {
		if (names->val == optopt && strchr(word, '='))
			return format("'--%s' takes no value", names->name);
	}
	word = optopt ? letter : word;
	hint = command && command->hint ? command->hint(word) : NULL;
	return format("unknown option '%s'%s%s", word, hint ? ": " : "", hint ?: "");
}

/* -M takes names without their '@'. */
static void add_metrics(struct arguments *arguments, char *names)
{
	for (const char *name; (name = strsep(&names, ", "));) {
		if (*name)
			append(&arguments->events, "\n", "@%s", name + (*name == '@'));
	}
}

static void finish_output(FILE *out)
{
	if (fflush(out) || ferror(out))
		fail("cannot write the output: %m");
}

/* Returns false if the option is the command's own. */
static bool take_shared(const struct command *command, int key, struct arguments *arguments)
{
	if (key == 'h' || key == OPTION_VERSION) {
		if (key == 'h')
			print_help(command);
		else
			printf("pmuctl %s\n", xpmu_version());
		finish_output(stdout);
		exit(EXIT_SUCCESS);
	}
	if (key == 'P')
		options.pmu = optarg;
	else if (key == OPTION_JSON)
		options.json = true;
	else if (key == 'f')
		arguments->file = optarg;
	else if (key == 'e')
		append(&arguments->events, "\n", "%s", optarg);
	else if (key == 'M')
		add_metrics(arguments, optarg);
	else if (key == OPTION_METRICS)
		append(&arguments->definitions, "\n", "%s", optarg);
	else
		return false;
	return true;
}

/*
 * Without a command, stops at the first word. Returns the first complaint, to
 * be made once it is known whether --json is among the options.
 */
static char *read_options(const struct command *command, int argc, char **argv,
			  struct arguments *arguments)
{
	static const struct option common[] = { COMMON_OPTIONS, {} };
	const struct option *names = command && command->long_options ? command->long_options :
									common;
	char letters[96], *complaint = NULL;
	int key;

	snprintf(letters, sizeof(letters), "%s:P:h%s", command ? "" : "+",
		 command && command->short_options ? command->short_options : "");
	optind = 0;
	while ((key = getopt_long(argc, argv, letters, names, NULL)) != -1) {
		if (key == ':' || key == '?')
			complaint = complaint ?: complain(command, names, key, argv[optind - 1]);
		else if (key == 'f' && arguments->file)
			complaint = complaint ?: format("-f can be given only once");
		else if (!take_shared(command, key, arguments) && command)
			command->option(key, optarg);
	}
	arguments->words = argv + optind;
	arguments->n_words = argc - optind;
	return complaint;
}

static _Noreturn void refuse_command(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		options.json |= !strcmp(argv[i], "--json");
	fail("unknown command '%s'; see 'pmuctl --help'", argv[0]);
}

/* Returns the number of words before "--". */
static int split_off_command(int argc, char **argv, struct arguments *arguments)
{
	options.out = stderr;
	options.failure_status = EXIT_WRAPPER_TROUBLE;
	for (int i = 0; i < argc; i++) {
		if (!strcmp(argv[i], "--")) {
			arguments->command = argv[i + 1] ? &argv[i + 1] : NULL;
			return i;
		}
	}
	return argc;
}

int main(int argc, char **argv)
{
	const struct command *command = &status_command;
	struct arguments arguments = {};
	char *complaint, *later;
	int status;

	options.out = stdout;
	options.failure_status = EXIT_TROUBLE;
	complaint = read_options(NULL, argc, argv, &arguments);
	argc = arguments.n_words;
	argv = arguments.words;

	if (argc) {
		command = find_command(argv[0]);
		if (!command && !complaint)
			refuse_command(argc, argv);
		command = command ?: &status_command;
		if (command->wraps_command)
			argc = split_off_command(argc, argv, &arguments);
		later = read_options(command, argc, argv, &arguments);
		if (later && !complaint)
			fail("%s; see 'pmuctl %s --help'", later, argv[0]);
	}
	if (complaint)
		fail("%s; see 'pmuctl --help'", complaint);

	status = command->run(&arguments);
	json_end();
	free(arguments.events);
	free(arguments.definitions);
	finish_output(options.out);
	return status;
}
