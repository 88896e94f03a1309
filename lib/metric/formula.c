// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 *     sum     = product { ("+" | "-") product }
 *     product = factor { ("*" | "/") factor }
 *     factor  = { "+" | "-" } ( "(" sum ")" | number | variable | event | metric )
 */

#include <locale.h>
#include <math.h>

#include "event/words.h"
#include "formula.h"
#include "suggest.h"

struct compiler {
	struct xpmu_request *request;
	const struct xpmu_catalog *catalog;
	struct xpmu_definition *definition;
	struct xpmu_error *error;
	const char *at;
	size_t capacity;
	unsigned int depth;
};

static const char variables[][18] = {
	[PUSH_SECONDS] = "seconds",
	[PUSH_CPU_SECONDS] = "cpu_seconds",
	[PUSH_DRAM_ACCESS_BYTES] = "dram_access_bytes",
};

size_t xpmu_name_length(const char *text)
{
	size_t length = 0;

	while (xpmu_is_letter(text[length]) || xpmu_is_digit(text[length]) || text[length] == '_')
		length++;
	return length;
}

size_t xpmu_space_length(const char *text)
{
	size_t length = 0, blank;

	while (text[length] != ',' && (blank = xpmu_blank_length(text + length)))
		length += blank;
	return length;
}

static size_t find_variable(const char *name, size_t length)
{
	size_t i = 0;

	while (i < ARRAY_SIZE(variables) && !xpmu_is_word(name, length, variables[i]))
		i++;
	return i;
}

bool xpmu_is_variable(const char *name, size_t length)
{
	return find_variable(name, length) < ARRAY_SIZE(variables);
}

/* A name with its masks and modifiers, as in EVENT.MASK:cmask=2:u */
static size_t word_length(const char *word)
{
	size_t length = xpmu_name_length(word);

	while (length && word[length] && strchr(".:=", word[length]))
		length += 1 + xpmu_name_length(word + length + 1);
	return length;
}

static char peek(struct compiler *compiler)
{
	compiler->at += xpmu_space_length(compiler->at);
	return *compiler->at;
}

/* Adds a step, which @length bytes of the formula stand for. */
static int emit(struct compiler *compiler, struct xpmu_step step, size_t length)
{
	struct xpmu_definition *definition = compiler->definition;

	if (!XPMU_RESERVE(definition->steps, compiler->capacity, definition->n_steps))
		return xpmu_fail_memory(compiler->error);
	definition->steps[definition->n_steps++] = step;
	compiler->at += length;
	return 0;
}

static int expected(struct compiler *compiler, const char *what)
{
	const char *at = compiler->at;
	size_t length = word_length(at) ?: 1;

	if (!*at)
		return xpmu_fail_at(compiler->error, at - 1, 1, "%s should follow '%c'", what,
				    at[-1]);
	/* The rest of a character in UTF-8 */
	while ((at[length] & 0xc0) == 0x80)
		length++;
	return xpmu_fail_at(compiler->error, at, length, "'%.*s' stands where %s should%s",
			    (int)length, at, what,
			    *at == ',' ?
				    "; a formula ends with its line, and a number has no comma" :
				    "");
}

/* Returns 1 for a name that only starts as a number does, such as 64BIT_MMX_UOP. */
static int take_number(struct compiler *compiler)
{
	locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
	struct xpmu_step step = { PUSH_NUMBER };
	const char *at = compiler->at;
	char *end;

	if (!plain)
		return xpmu_fail_memory(compiler->error);
	step.number = strtod_l(at, &end, plain);
	freelocale(plain);

	/* Elsewhere, that is an event's code. */
	if (xpmu_starts_as(at, "0x", 2))
		return xpmu_fail_at(compiler->error, at, word_length(at),
				    "write '%.*s' as a decimal number, or as rNNN for an event",
				    (int)word_length(at), at);
	if (end == at || xpmu_name_length(end))
		return 1;
	if (isinf(step.number))
		return xpmu_fail_at(compiler->error, at, end - at, "'%.*s' is too large",
				    (int)(end - at), at);
	return emit(compiler, step, end - at);
}

/* Returns 1 if the @length bytes are no event, and @error is NULL. */
static int take_event(struct compiler *compiler, size_t length, struct xpmu_error *error)
{
	struct xpmu_step step = { PUSH_EVENT, .length = length };
	struct xpmu_spec spec;
	int err = xpmu_request_parse(compiler->request, compiler->at, length, &spec, error);

	if (err == -ENOMEM)
		return xpmu_fail_memory(compiler->error);
	if (err)
		return error ? err : 1;
	step.index = compiler->at - compiler->definition->formula;
	return emit(compiler, step, length);
}

/* A hyphen is a minus, unless it is in the name of an event. Returns 1 if it is not. */
static int take_hyphenated(struct compiler *compiler, size_t length)
{
	const char *at = compiler->at;
	size_t more = at[length] == '-' ? word_length(at + length + 1) : 0;
	int err;

	if (!more || length > MAX_NAME)
		return 1;
	length += 1 + more;
	err = take_hyphenated(compiler, length);
	return err > 0 ? take_event(compiler, length, NULL) : err;
}

/* The length of "pmu/terms/modifiers", or 0 if the slash divides */
static size_t perf_event_length(const char *word, size_t length)
{
	const char *end = word[length] == '/' ? strchr(word + length + 1, '/') : NULL;

	if (!end || !(xpmu_find_table(word, length) || xpmu_is_word(word, length, "cpu") ||
		      xpmu_is_word(word, length, "msr")))
		return 0;
	end += end[1] == ':' ? 2 : 1;
	return end + xpmu_name_length(end) - word;
}

/* A built-in formula must not change with what users define. */
static const struct xpmu_definition *find_metric(const struct compiler *compiler, size_t length)
{
	enum xpmu_origin own = compiler->definition->origin;

	return xpmu_catalog_find(compiler->catalog, compiler->at, length,
				 own == FROM_USER ? FROM_ANY : own);
}

static int take_metric(struct compiler *compiler, size_t length)
{
	const struct xpmu_catalog *catalog = compiler->catalog;
	const struct xpmu_definition *metric = find_metric(compiler, length);
	struct xpmu_step step = { PUSH_METRIC };

	if (!metric || !xpmu_catalog_offers(catalog, metric))
		return xpmu_refuse_metric(compiler->request->xpmu, catalog, compiler->at, length,
					  compiler->error);
	if (metric->role == ROLE_SET && !xpmu_is_tree(metric))
		return xpmu_fail_at(compiler->error, compiler->at, length,
				    "'%s' is a set of metrics, and has no value", metric->name);
	step.index = metric->role == ROLE_SET ? catalog->total :
						(u32)(metric - catalog->definitions);
	return emit(compiler, step, length);
}

/*
 * A user's "flops" and the event FLOPS are told apart by their letter case, and
 * in "branches = 2 * branches" the second is the event.
 */
static bool hides_event(const struct compiler *compiler, const struct xpmu_definition *metric,
			size_t length)
{
	return metric && metric->origin == FROM_USER && metric != compiler->definition &&
	       !strncmp(metric->name, compiler->at, length);
}

static int take_name(struct compiler *compiler, size_t length)
{
	const struct xpmu_definition *metric = find_metric(compiler, length);
	size_t variable = find_variable(compiler->at, length);
	size_t whole = metric ? 0 : perf_event_length(compiler->at, length);
	int err = take_hyphenated(compiler, length);

	if (err <= 0)
		return err;
	if (variable < ARRAY_SIZE(variables))
		return emit(compiler, (struct xpmu_step){ variable }, length);

	err = hides_event(compiler, metric, length) ? 1 :
						      take_event(compiler, whole ?: length, NULL);
	if (err <= 0)
		return err;
	if (!metric && !compiler->error)
		return -EINVAL;
	if (metric ||
	    (!whole && xpmu_nearest_metric(compiler->catalog, compiler->at, length, length / 4)))
		return take_metric(compiler, length);
	return take_event(compiler, whole ?: length, compiler->error);
}

static int take_sum(struct compiler *compiler);

static int take_parentheses(struct compiler *compiler)
{
	int err;

	if (++compiler->depth > XPMU_MAX_NESTING)
		return xpmu_fail_at(compiler->error, "(", 1,
				    "parentheses nest deeper than the limit of %d",
				    XPMU_MAX_NESTING);
	compiler->at++;
	err = take_sum(compiler);
	if (err)
		return err;
	if (!peek(compiler))
		return xpmu_fail_at(compiler->error, "(", 1, "'(' is never closed");
	if (*compiler->at != ')')
		return expected(compiler, "one of + - * / )");
	compiler->at++;
	compiler->depth--;
	return 0;
}

static int take_operand(struct compiler *compiler)
{
	char first = *compiler->at;
	int err = xpmu_is_digit(first) || first == '.' ? take_number(compiler) : 1;
	size_t length;

	if (err <= 0)
		return err;
	if (first == '(')
		return take_parentheses(compiler);
	compiler->at += first == '@';
	length = word_length(compiler->at);
	if (!length)
		return expected(compiler, "a number, an event or a metric");
	return first == '@' ? take_metric(compiler, length) : take_name(compiler, length);
}

static int take_factor(struct compiler *compiler)
{
	bool negative = false;
	int err;

	while (peek(compiler) == '-' || *compiler->at == '+')
		negative ^= *compiler->at++ == '-';
	err = take_operand(compiler);
	return err || !negative ? err : emit(compiler, (struct xpmu_step){ NEGATE }, 0);
}

/* Terms with any of @operators between them, from left to right */
static int take_chain(struct compiler *compiler, const char *operators,
		      int (*take_term)(struct compiler *compiler))
{
	int err = take_term(compiler);

	while (!err && peek(compiler) && strchr(operators, *compiler->at)) {
		struct xpmu_step step = { *compiler->at++ };

		err = take_term(compiler) ?: emit(compiler, step, 0);
	}
	return err;
}

static int take_product(struct compiler *compiler)
{
	return take_chain(compiler, "*/", take_factor);
}

static int take_sum(struct compiler *compiler)
{
	return take_chain(compiler, "+-", take_product);
}

int xpmu_formula_compile(struct xpmu_request *request, const struct xpmu_catalog *catalog,
			 struct xpmu_definition *definition, struct xpmu_error *error)
{
	struct compiler compiler = { request, catalog, definition, error, definition->formula };
	int err;

	if (definition->steps)
		return 0;
	err = take_sum(&compiler);
	if (!err && peek(&compiler))
		err = expected(&compiler, "one of + - * /");
	if (err) {
		free(definition->steps);
		definition->steps = NULL;
		definition->n_steps = 0;
	}
	return err;
}
