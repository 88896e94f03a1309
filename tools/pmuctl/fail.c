// SPDX-License-Identifier: GPL-2.0
/* Giving up. */

#include <ctype.h>

#include "output.h"
#include "pmuctl.h"

struct options options;

/* Messages quote their input, which may hold anything. */
static void make_printable(char *to, size_t size, const char *from)
{
	for (; *from && size > sizeof("\\xff"); from++) {
		unsigned char c = *from;
		int length = snprintf(to, size, isprint(c) ? "%c" : "\\x%02x", c);

		to += length;
		size -= length;
	}
	*to = '\0';
}

void fail(const char *format, ...)
{
	static const struct column columns[] = { { .name = "message" } };
	char message[1024], printable[2 * sizeof(message)];
	bool json = options.json;
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	make_printable(printable, sizeof(printable), message);

	fflush(options.out);
	if (!json || options.out != stderr)
		fprintf(stderr, "pmuctl: %s\n", printable);
	if (json) {
		struct libscols_table *table;

		/* If this fails too, do not come back here. */
		options.json = false;
		table = TABLE_NEW("error", columns);
		table_add(table, (const char *[]){ printable });
		print_json(&table, 1);
	}
	exit(options.failure_status);
}

void *must(void *allocation)
{
	if (!allocation)
		fail("out of memory");
	return allocation;
}
