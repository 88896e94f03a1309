// SPDX-License-Identifier: GPL-2.0

#include "report/print.h"

static int run(const struct arguments *arguments)
{
	static char *const any_command[] = { "--", "COMMAND", NULL };

	if (!arguments->n_words)
		fail("name a saved report, or - for standard input");
	print_check_options();
	print_options.names_pmu = true;
	print_options.record_words = any_command;
	show_files(arguments->words, arguments->n_words, false, NULL);
	return EXIT_SUCCESS;
}

const struct command report_command = {
	.name = "report",
	.summary = "show a saved report, or merge several",
	.help = "Usage: pmuctl report [OPTION]... FILE...\n"
		"\n"
		"Shows the CSV or JSON that pmuctl stat or a program's regions have saved.\n"
		"Of several, such as an MPI job's, it gives the least, the mean and the most.\n"
		"\n" PRINT_HELP "\n"
		"Examples:\n"
		"  pmuctl stat -x, -o rank.%p.csv -- ./solver\n"
		"  pmuctl report rank.*.csv\n",
	.short_options = PRINT_LETTERS,
	.long_options = (const struct option[]){ COMMON_OPTIONS, PRINT_OPTIONS, {} },
	.option = print_option,
	.run = run,
};
