// SPDX-License-Identifier: GPL-2.0
/* The options of every command that prints a report. */

#include "print.h"

void print_option(int key, const char *value)
{
	switch (key) {
	case 'x':
		if (!*value || strpbrk(value, "\"\r\n"))
			fail("-x needs a separator, without a quote or a line break");
		print_options.separator = strcmp(value, "\\t") ? value : "\t";
		break;
	case 'j':
		print_options.json_lines = true;
		options.json = true;
		break;
	case OPTION_DEPTH:
		print_options.depth = (int)option_number("--depth", value, 1, MAX_TREE_DEPTH);
		break;
	case OPTION_ALL_ROWS:
		print_options.all_rows = true;
		break;
	}
}

void print_check_options(void)
{
	if (options.json && print_options.separator)
		fail("-x and %s ask for different formats",
		     print_options.json_lines ? "-j" : "--json");
}
