/* SPDX-License-Identifier: GPL-2.0 */
/* How text for people shows one value: its number, its name and its marks. */
#ifndef PMUCTL_REPORT_WORDS_H
#define PMUCTL_REPORT_WORDS_H

#include "merge.h"
#include "output.h"

#define NUMBER_MAX 96
#define COLUMN_GAP "  "

#define for_each_flag(flag) for (unsigned int(flag) = 1; xpmu_flag_words(flag); (flag) <<= 1)

/* @text, or a lasting copy that is safe on a terminal */
const char *safe(const char *text);
/* Safe, and with its node */
const char *value_name(const struct xpmu_value *value);
/* The end of an event's name that gives its modes, such as ":u"; or its very end */
const char *modes_in(const char *name);
/* The unit, if it is too long to follow the number; or NULL */
const char *long_unit(const struct xpmu_value *value);

/* These return @buffer. */
char *fixed_text(double number, int decimals, char buffer[NUMBER_MAX]);
char *percent_text(double fraction, char buffer[NUMBER_MAX]);
/* @number in the manner and the unit of @value, or why it has none. @brief is 1.23G. */
char *number_text(const struct xpmu_value *value, double number, bool brief,
		  char buffer[NUMBER_MAX]);
/* The same for a table, after the number of its footnote */
char *marked_text(const struct xpmu_value *value, double number, bool brief,
		  char buffer[NUMBER_MAX]);
/* "+-1.2%", or "" for no mean */
char *spread_text(const struct xpmu_value *value, char buffer[NUMBER_MAX]);
/* "partial [1]", or "" */
char *marks_text(const struct xpmu_value *value, char buffer[NUMBER_MAX]);

/* Prints the footnotes that have been referred to, but not printed yet. */
void print_footnotes(void);

/* The columns that a table should keep to */
size_t text_width(void);
/* @gap goes between the columns. */
struct libscols_table *text_table(const char *gap);
size_t table_width(struct libscols_table *table);

#endif
