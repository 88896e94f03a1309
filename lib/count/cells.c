// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The cells of a record, as text. printf() would heed the locale, and take ten times as long. */

#include <math.h>

#include "base/base.h"

#define SIGNIFICANT_DIGITS 9
#define MOST_DECIMALS 17
/* A number below this fits 64 bits. */
#define MOST_WHOLE 1.8e19

#define PAIRS(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"

static const double powers_of_ten[MOST_DECIMALS + 1] = {
	1e0, 1e1,  1e2,	 1e3,  1e4,  1e5,  1e6,	 1e7,  1e8,
	1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
};

/* Numbers are written backwards: these take the end of their text, and return its start. */
static inline char *put_digits(char *at, u64 number, int least)
{
	static const char pairs[] = PAIRS("0") PAIRS("1") PAIRS("2") PAIRS("3") PAIRS("4")
		PAIRS("5") PAIRS("6") PAIRS("7") PAIRS("8") PAIRS("9");
	const char *start = at - least;

	for (; number >= 10; number /= 100) {
		at -= 2;
		memcpy(at, &pairs[2 * (number % 100)], 2);
	}
	if (number)
		*--at = (char)('0' + number);
	while (at > start)
		*--at = '0';
	return at;
}

static char *put_fixed(char *at, double size, int decimals, bool trim)
{
	u64 whole = (u64)size;
	u64 fraction = (u64)((size - (double)whole) * powers_of_ten[decimals] + 0.5);

	if (fraction >= (u64)powers_of_ten[decimals]) {
		whole++;
		fraction = 0;
	}
	for (; trim && decimals && fraction % 10 == 0; decimals--)
		fraction /= 10;
	if (decimals) {
		at = put_digits(at, fraction, decimals);
		*--at = '.';
	}
	return put_digits(at, whole, 1);
}

static char *put_scientific(char *at, double size)
{
	int exponent = (int)floor(log10(size));
	int half = exponent / 2;

	at = put_digits(at, abs(exponent), 1);
	*--at = exponent < 0 ? '-' : '+';
	*--at = 'e';
	/* In two steps, since the whole power may be out of range */
	size = size / pow(10, half) / pow(10, exponent - half);
	return put_fixed(at, size, SIGNIFICANT_DIGITS - 1, true);
}

static char *put_significant(char *at, double size)
{
	int decimals = 0;

	if (size == (double)(u64)size)
		return put_digits(at, (u64)size, 1);
	while (size * powers_of_ten[decimals] < powers_of_ten[SIGNIFICANT_DIGITS - 1]) {
		if (++decimals > MOST_DECIMALS)
			return put_scientific(at, size);
	}
	return put_fixed(at, size, decimals, true);
}

static char *put_number(char *end, double number, int decimals)
{
	double size = fabs(number);
	char *at;

	*end = '\0';
	if (size >= MOST_WHOLE)
		at = put_scientific(end, size);
	else if (!decimals && size < 0x1p52)
		at = put_digits(end, (u64)(int64_t)(size + 0.5), 1);
	else if (decimals < 0 || decimals > SIGNIFICANT_DIGITS)
		at = put_significant(end, size);
	else
		at = put_fixed(end, size, decimals, false);
	if (number < 0 && at[strspn(at, "0.")])
		*--at = '-';
	return at;
}

static inline void set_text(struct xpmu_cell *cell, const char *name, const char *text)
{
	cell->name = name;
	cell->text = text;
	cell->is_number = false;
}

static inline void set_number(struct xpmu_cell *cell, const char *name, bool applies, double number,
			      int decimals)
{
	cell->name = name;
	cell->text = NULL;
	cell->is_number = true;
	if (applies && isfinite(number))
		cell->text = put_number(&cell->buffer[sizeof(cell->buffer) - 1], number, decimals);
}

/* Unless groups take turns, it equals the cell before it, and can share that one's text. */
static inline void set_count(struct xpmu_cell *cell, const char *name, bool applies, double number,
			     double before)
{
	set_number(cell, name, applies && number != before, number, 0);
	if (applies && number == before)
		cell->text = cell[-1].text;
}

void xpmu_cell_number(struct xpmu_cell *cell, const char *name, double number, int decimals)
{
	set_number(cell, name, true, number, decimals);
}

static const char *const kinds[] = {
	[XPMU_VALUE_EVENT] = "event",
	[XPMU_VALUE_METRIC] = "metric",
	[XPMU_VALUE_CPI] = "cpi",
	[XPMU_VALUE_MEMBW] = "membw",
};

static const char *const states[] = {
	[XPMU_COUNTED] = "counted",
	[XPMU_NOT_COUNTED] = "not counted",
	[XPMU_NOISE] = "noise",
	[XPMU_UNDEFINED] = "undefined",
};

static const char *const flag_lists[] = {
	[XPMU_PARTIAL] = "partial",
	[XPMU_MIXED] = "mixed",
	[XPMU_PARTIAL | XPMU_MIXED] = "partial mixed",
	[XPMU_APPROXIMATE] = "approximate",
	[XPMU_PARTIAL | XPMU_APPROXIMATE] = "partial approximate",
	[XPMU_MIXED | XPMU_APPROXIMATE] = "mixed approximate",
	[XPMU_PARTIAL | XPMU_MIXED | XPMU_APPROXIMATE] = "partial mixed approximate",
};

const char *xpmu_kind_word(enum xpmu_value_kind kind)
{
	return kind < ARRAY_SIZE(kinds) ? kinds[kind] : NULL;
}

const char *xpmu_state_word(enum xpmu_value_state state)
{
	return state < ARRAY_SIZE(states) ? states[state] : NULL;
}

const char *xpmu_flag_words(unsigned int flags)
{
	return flags < ARRAY_SIZE(flag_lists) ? flag_lists[flags] : NULL;
}

static int decimals_of(const struct xpmu_value *value)
{
	if (value->kind == XPMU_VALUE_CPI)
		return 6;
	if (value->kind == XPMU_VALUE_MEMBW)
		return 0;
	if (value->kind == XPMU_VALUE_EVENT && !value->unit && value->runs < 2)
		return 0;
	return XPMU_SIGNIFICANT;
}

/* Scripts go by position: a new cell belongs after all others but the regions'. */
size_t xpmu_value_cells(const struct xpmu_section *section, const struct xpmu_value *value,
			unsigned int flags, struct xpmu_cell cells[XPMU_MAX_CELLS])
{
	static const struct xpmu_value none = { .kind = XPMU_VALUE_METRIC,
						.state = XPMU_NOT_COUNTED,
						.node = -1 };
	const struct xpmu_value *v = value ?: &none;
	bool has_number = v->state == XPMU_COUNTED || v->state == XPMU_NOISE;
	bool has_counter = v->kind == XPMU_VALUE_EVENT || v->kind == XPMU_VALUE_MEMBW;
	bool has_spread = has_number && v->runs > 1;
	struct xpmu_cell *cell = cells;
	int decimals = decimals_of(v);

	set_number(cell++, "time", true, section->time, 6);
	set_text(cell++, "kind", value ? kinds[v->kind] : "region");
	set_text(cell++, "name", v->name);
	set_text(cell++, "state", value ? states[v->state] : NULL);
	set_number(cell++, "value", has_number, v->value, decimals);
	set_count(cell++, "raw", has_counter && has_number, v->raw, decimals ? NAN : v->value);
	set_number(cell++, "enabled", has_counter, v->enabled, 0);
	set_count(cell++, "running", has_counter, v->running, v->enabled);
	set_number(cell++, "counted", value, 100 * v->share, 2);
	set_number(cell++, "group", has_counter && v->group >= 0, v->group + 1.0, 0);
	set_number(cell++, "node", v->node >= 0, v->node, 0);
	set_text(cell++, "parent", v->parent);
	set_text(cell++, "label", v->label);
	set_number(cell++, "percent", v->kind == XPMU_VALUE_CPI, 100 * v->of_total, 2);
	set_text(cell++, "pmu", section->pmu);
	set_text(cell++, "flags", flag_lists[v->flags % ARRAY_SIZE(flag_lists)]);
	set_text(cell++, "cause", v->cause);
	set_text(cell++, "unit", v->unit);
	set_number(cell++, "supporting", v->supporting, 1, 0);
	set_text(cell++, "scope", section->scope);
	set_text(cell++, "part", section->part);
	set_number(cell++, "runs", v->runs, v->runs, 0);
	set_number(cell++, "stddev", has_spread, v->stddev, XPMU_SIGNIFICANT);
	set_number(cell++, "least", has_spread, v->least, decimals);
	set_number(cell++, "most", has_spread, v->most, decimals);
	set_text(cell++, "outlier", v->outlier);
	set_number(cell++, "clock", section->clock > 0, section->clock, 6);
	if (flags & XPMU_CSV_REGIONS) {
		set_text(cell++, "region", section->region);
		set_text(cell++, "thread", section->thread);
		set_number(cell++, "calls", section->region, (double)section->calls, 0);
	}
	return cell - cells;
}
