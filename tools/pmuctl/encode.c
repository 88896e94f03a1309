// SPDX-License-Identifier: GPL-2.0
/* pmuctl encode */

#include "output.h"
#include "spec.h"

static const struct column columns[] = {
	{ "config" }, { "config1" }, { "name" }, { "perf" }, { "raw" },
};

static void add_row(struct libscols_table *table, const struct spec *spec)
{
	char label[SPELLING_MAX], perf[SPELLING_MAX], raw[SPELLING_MAX];
	struct libscols_line *row;

	row = table_add(table, (const char *[]){ NULL, NULL, spec_label(spec, label),
						 spec_perf(spec, false, perf),
						 spec_perf(spec, true, raw) });
	cell_printf(row, 0, "0x%llx", spec->code);
	cell_printf(row, 1, "0x%llx", spec->config1);
}

static int run(const struct arguments *arguments)
{
	struct libscols_table *table = options.json ? TABLE_NEW("events", columns) : NULL;
	char perf[SPELLING_MAX];
	struct specs specs = {};

	read_specs(arguments, &specs);
	for (size_t i = 0; i < specs.n; i++) {
		const struct spec *spec = &specs.spec[i];

		if (table)
			add_row(table, spec);
		else
			printf("0x%llx %s\n", spec->code, spec_perf(spec, false, perf));
	}
	if (table)
		print_json(&table, 1);
	free(specs.spec);
	return EXIT_SUCCESS;
}

static const struct option long_options[] = { COMMON_OPTIONS, FILE_OPTION, {} };

const struct command encode_command = {
	.name = "encode",
	.summary = "turn events into codes, and into strings for perf",
	.help = "Usage: pmuctl encode [-f FILE] [EVENT]...\n"
		"\n"
		"Prints a line for each event: its attr.config, and its string for perf -e.\n"
		"\n"
		"  -f, --file FILE  read events from FILE ('-' reads standard input)\n"
		"\n"
		"Examples:\n"
		"  pmuctl encode -P power8 PM_CYC pm_flop:u\n"
		"  pmuctl encode -P amd_fam10h L2_CACHE_MISS:DATA:TLB_WALK\n"
		"  pmuctl encode -P power10 power10/PM_MRK_INST_CMPL,thresh_sel=1/\n",
	.short_options = "f:",
	.long_options = long_options,
	.run = run,
};
