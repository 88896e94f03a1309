// SPDX-License-Identifier: GPL-2.0
/* Allocated text, and lists of it. */

#include "pmuctl.h"

char *vformat(const char *format, va_list args)
{
	char *text;

	return must(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *format(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = vformat(format, args);
	va_end(args);
	return text;
}

/* Adds an item to a list in *list, which starts out as NULL. */
void append(char **list, const char *separator, const char *format, ...)
{
	va_list args;
	size_t length;
	char *item;

	va_start(args, format);
	item = vformat(format, args);
	va_end(args);
	if (!*list) {
		*list = item;
		return;
	}

	length = strlen(*list);
	*list = must(realloc(*list, length + strlen(separator) + strlen(item) + 1));
	stpcpy(stpcpy(*list + length, separator), item);
	free(item);
}

/* Puts a list of lines on one, in place. Returns @lines, which may be NULL. */
char *join_lines(char *lines, char separator)
{
	for (char *at = lines; at && (at = strchr(at, '\n'));)
		*at = separator;
	return lines;
}
