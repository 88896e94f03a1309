// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reads one event: NAME, r1e, pmu/NAME,term=1/ or pmu::NAME:MASK, with :u. */

#include "fields.h"
#include "foreign.h"
#include "masks.h"
#include "request.h"
#include "suggest.h"

#define MAX_WORD 400

/* An event while it is being read */
struct reading {
	struct xpmu_request *request;
	const struct xpmu *xpmu;
	const struct xpmu_table *table;
	struct xpmu_error *error;

	struct xpmu_spec spec; /* so far, with the code of its name and masks alone */
	bool named;
	struct xpmu_masks masks;
	struct xpmu_terms terms;
	const char *own_name;
	unsigned int denied; /* modes, by libpfm's u=0 */
};

#define refuse(reading, word, ...) xpmu_fail_at((reading)->error, word, strlen(word), __VA_ARGS__)

static bool read_raw(const struct reading *reading, const char *word, u64 *code)
{
	if (xpmu_lower(*word) == 'r')
		word++;
	else if (!xpmu_starts_as(word, "0x", 2))
		return false;
	return reading->table->counters && xpmu_take_number(&word, 16, code) && !*word;
}

/* "REF" and "read" are words before they are numbers, but "ref" and "rfff" are not. */
static bool looks_like_a_word(const char *raw)
{
	return !strpbrk(raw, "0123456789") &&
	       (*raw == 'R' || (strlen(raw) > strlen("ref") && strchr("aeAE", raw[1])));
}

/* Of perf's many spellings of a cache event, the row bears the one that was typed. */
static int keep_typed_name(struct reading *reading, const char *name)
{
	struct xpmu_spec *spec = &reading->spec;

	if (!spec->label || xpmu_is_name(name, spec->label))
		return 0;
	spec->label = xpmu_request_keep(reading->request, name, strlen(name));
	return spec->label ? 0 : xpmu_fail_memory(reading->error);
}

static int set_name(struct reading *reading, const char *name)
{
	const struct xpmu *xpmu = reading->xpmu;
	char buffer[MAX_NAME];
	const char *own = xpmu_own_event_name(reading->table, name, buffer);
	const struct xpmu_event *event = xpmu_find(xpmu, own, strlen(own));

	reading->named = true;
	if (event) {
		reading->spec = xpmu_spec_of(xpmu, event);
		return 0;
	}
	if (xpmu_spec_generic(xpmu, name, strlen(name), &reading->spec))
		return keep_typed_name(reading, name);
	if (!read_raw(reading, name, &reading->spec.code))
		return xpmu_refuse_name(xpmu, own, reading->error);
	if (looks_like_a_word(name))
		return refuse(reading, name, "%s has no event '%s'; for the raw code, write r0%llx",
			      reading->table->name, name, reading->spec.code);
	return 0;
}

/* The row whose masks apply, or NULL */
static const struct xpmu_event *masked_event(const struct reading *reading)
{
	return xpmu_spec_takes_counter(&reading->spec) ? reading->spec.event : NULL;
}

static const struct xpmu_event *find_mask(const struct reading *reading, const char *name)
{
	const struct xpmu_event *event = masked_event(reading);
	char full[MAX_NAME + MAX_WORD], *end;

	if (!event || !reading->table->umask)
		return NULL;
	if (event->flags & XPMU_EVENT_SYNONYM)
		event = xpmu_bare_event(&reading->xpmu->rules, event->code);
	end = mempcpy(full, event->name, strchrnul(event->name, '.') - event->name);
	*end++ = '.';
	return xpmu_find(reading->xpmu, full, stpcpy(end, name) - full);
}

/* The first mask replaces the event's default, and the others add to it. */
static int add_mask(struct reading *reading, const struct xpmu_event *mask)
{
	const struct xpmu_event *rival = xpmu_masks_add(&reading->masks, mask);
	struct xpmu_spec *spec = &reading->spec;

	if (rival)
		return refuse(reading, xpmu_mask_name(mask), "%s cannot be combined with %s",
			      rival->name, xpmu_mask_name(mask));
	spec->code = xpmu_masks_code(&reading->masks);
	spec->event = reading->masks.n > 1 ? xpmu_bare_event(&reading->xpmu->rules, mask->code) :
					     mask;
	spec->label = NULL;
	return 0;
}

/* name[.mask]... */
static int set_dotted_name(struct reading *reading, char *rest)
{
	int err = set_name(reading, strsep(&rest, "."));
	const char *name;

	while (!err && (name = strsep(&rest, "."))) {
		const struct xpmu_event *mask = find_mask(reading, name);

		err = mask ? add_mask(reading, mask) :
			     xpmu_refuse_mask(reading->xpmu, masked_event(reading), name,
					      reading->error);
	}
	return err;
}

static int set_own_name(struct reading *reading, const char *name)
{
	size_t length = strlen(name);

	/* perf takes any name in these. */
	if (length > 1 && name[0] == '\'' && name[length - 1] == '\'') {
		name++;
		length -= 2;
	}
	if (!length || length >= MAX_NAME)
		return refuse(reading, name, "name= takes 1 to %d bytes", MAX_NAME - 1);
	reading->own_name = xpmu_request_keep(reading->request, name, length);
	return reading->own_name ? 0 : xpmu_fail_memory(reading->error);
}

/* Returns 1 if @term is neither "field=value" nor a field's name. */
static int add_term(struct reading *reading, char *term)
{
	char *value = term;
	const struct xpmu_field *field = xpmu_field_named(reading->table, strsep(&value, "="));
	const char *end = value;

	if (field)
		return xpmu_terms_add(&reading->terms, field, value, reading->error);
	if (!value)
		return 1;
	if (xpmu_is_name(term, "name"))
		return set_own_name(reading, value);
	if (!xpmu_is_name(term, "period"))
		return refuse(reading, term, "%s has no field '%s'", reading->table->name, term);
	if (!xpmu_take_number(&end, 10, &reading->spec.period) || *end)
		return refuse(reading, value, "'%s' is no number for period", value);
	return 0;
}

/* The model in one of libpfm's names does not matter: the selected one rules. */
static int check_pmu(const struct reading *reading, const char *name)
{
	const char *own = xpmu_own_pmu_name(name);
	size_t length = strcspn(own, ":"), suffix = strlen(NODE_SUFFIX);
	const struct xpmu_table *table;

	if (length > suffix && xpmu_starts_as(own + length - suffix, NODE_SUFFIX, suffix))
		length -= suffix;
	table = xpmu_table_named(own, length);
	if (table == reading->table || xpmu_is_name(name, "cpu"))
		return 0;
	if (!table)
		return refuse(reading, name, "'%s' is not a PMU that pmuctl knows", name);
	return refuse(reading, name, "'%s' is not the table in use, %s; add -P %s", name,
		      reading->table->name, own == name ? table->name : own);
}

/* What stands before the first slash: a PMU, or as in "cycles/period=1000/" the event */
static int read_head(struct reading *reading, char *head, const char *terms)
{
	if (xpmu_is_name(head, "msr") && xpmu_is_word(terms, strcspn(terms, ","), xpmu_tsc.name))
		return 0;
	if (xpmu_find(reading->xpmu, head, strlen(head)) || xpmu_is_generic(head, strlen(head)) ||
	    xpmu_spec_generic(reading->xpmu, head, strlen(head), &(struct xpmu_spec){}) ||
	    read_raw(reading, head, &(u64){ 0 }))
		return set_dotted_name(reading, head);
	return check_pmu(reading, head);
}

/* pmu/term,term/modifiers */
static int read_slashes(struct reading *reading, char *rest)
{
	char *head = strsep(&rest, "/"), *terms = strsep(&rest, "/"), *term;
	int err;

	if (!rest || !*terms)
		return refuse(reading, head, "'%s/%s' should be like '%s/EVENT/'", head, terms,
			      head);
	err = read_head(reading, head, terms);
	for (bool first = !reading->named; !err && (term = strsep(&terms, ",")); first = false) {
		err = add_term(reading, term);
		if (err > 0 && first)
			err = set_dotted_name(reading, term);
		else if (err > 0)
			err = refuse(reading, term,
				     "'%s' is no field, and an event's name must come first", term);
	}
	if (err || !*rest)
		return err;
	rest += *rest == ':';
	return xpmu_spec_modify(&reading->spec, rest, strlen(rest), reading->error);
}

/* libpfm's "u=1". Returns 1 if @attribute is nothing of the kind. */
static int add_libpfm_mode(struct reading *reading, const char *attribute)
{
	static const char letters[] = "ukh";
	char letter = xpmu_lower(*attribute);
	const char *at = letter ? strchr(letters, letter) : NULL;

	if (xpmu_is_name(attribute, "g=0"))
		return 0;
	if (at && !strcmp(attribute + 1, "=1"))
		return xpmu_spec_modify(&reading->spec, at, 1, reading->error);
	if (!at || strcmp(attribute + 1, "=0") != 0)
		return 1;
	reading->denied |= XPMU_USER << (at - letters);
	return 0;
}

/* libpfm's "c=2", likewise */
static int add_libpfm_field(struct reading *reading, const char *attribute)
{
	const struct xpmu_field *field, *compare = xpmu_field_named(reading->table, "compare");
	const char *equals = strchrnul(attribute, '=');
	char name[MAX_WORD + 1];
	int err;

	*(char *)mempcpy(name, attribute, equals - attribute) = '\0';
	field = xpmu_field_named(reading->table, xpmu_own_field_name(name));
	if (!field || xpmu_own_field_name(name) == name)
		return 1;
	if (!strcmp(attribute, "I") ||
	    (!strcmp(attribute, "e") && (reading->spec.label || !reading->spec.event)))
		return refuse(
			reading, attribute,
			"':%s' is not the same to perf and libpfm; for libpfm's, write ':%s=1'",
			attribute, attribute);
	err = xpmu_terms_add(&reading->terms, field, *equals ? equals + 1 : NULL, reading->error);
	/* As in libpfm, these switch on the Pentium 4's comparator. */
	if (!err && compare && reading->terms.bits[0] & field->mask)
		err = xpmu_terms_add(&reading->terms, compare, NULL, reading->error);
	return err;
}

/* A mistyped mask such as "SS" must not pass for perf's letters. */
static bool is_meant_as_mask(const struct reading *reading, const char *attribute)
{
	struct xpmu_masks masks;

	if (!masked_event(reading) || !attribute[strspn(attribute, "ukhpUK")])
		return false;
	xpmu_masks_of(&reading->xpmu->rules, reading->spec.code, &masks);
	return masks.n || strlen(attribute) > strlen("ukhpppDSW");
}

static int add_attribute(struct reading *reading, char *attribute)
{
	const struct xpmu_event *mask = find_mask(reading, attribute);
	int err = mask ? add_mask(reading, mask) : add_libpfm_mode(reading, attribute);

	if (err > 0)
		err = add_libpfm_field(reading, attribute);
	if (err > 0)
		err = add_term(reading, attribute);
	if (err <= 0)
		return err;
	if (is_meant_as_mask(reading, attribute))
		return xpmu_refuse_mask(reading->xpmu, reading->spec.event, attribute,
					reading->error);
	return xpmu_spec_modify(&reading->spec, attribute, strlen(attribute), reading->error);
}

/* [pmu::]name[:attribute]... */
static int read_colons(struct reading *reading, char *rest)
{
	char *name = strsep(&rest, ":"), *attribute;
	int err = 0;

	if (rest && *rest == ':') {
		err = check_pmu(reading, name);
		rest++;
		name = strsep(&rest, ":");
	}
	err = err ?: set_dotted_name(reading, name);
	while (!err && (attribute = strsep(&rest, ":")))
		err = add_attribute(reading, attribute);
	return err;
}

/* What "u=0" or "k=0" leaves is the other of the two. */
static int settle_modes(struct reading *reading, const char *word)
{
	const unsigned int both = XPMU_USER | XPMU_KERNEL;
	struct xpmu_spec *spec = &reading->spec;
	unsigned int left = both & ~reading->denied;

	if (spec->modes & reading->denied)
		return refuse(reading, word, "'%s' both names a mode and rules it out", word);
	if (spec->modes || left == both)
		return 0;
	if (!left || !xpmu_spec_add_modes(spec, left))
		return refuse(reading, word, "'%s' leaves no mode to count in", word);
	return 0;
}

static int check_whole(const struct reading *reading, const char *word)
{
	const struct xpmu_spec *spec = &reading->spec;
	const u64 *covered = reading->terms.covered;
	char masks[XPMU_SPELLING_MAX];
	struct xpmu_text text = xpmu_text_in(masks, sizeof(masks));

	if (!xpmu_spec_takes_counter(spec)) {
		if (covered[0] || covered[1] || covered[2])
			return refuse(reading, word, "%s takes no fields", spec->event->name);
		return 0;
	}
	if (!reading->table->counters)
		return xpmu_refuse_name(reading->xpmu, word, reading->error);
	if (!reading->named && !covered[0])
		return refuse(reading, word, "'%s' names no event: add its name, or event=", word);
	if (!spec->event || !(spec->event->flags & XPMU_EVENT_NEEDS_MASK) ||
	    covered[0] & reading->table->umask || reading->request->flags & XPMU_TO_DESCRIBE)
		return 0;
	xpmu_masks_list(&text, &reading->xpmu->rules, spec->code);
	return refuse(reading, word, "%s needs a mask, as in %s:MASK; it has %s", spec->event->name,
		      spec->event->name, masks);
}

static int finish(struct reading *reading, const char *word)
{
	struct xpmu_spec *spec = &reading->spec;
	int err = check_whole(reading, word) ?: settle_modes(reading, word);

	if (err)
		return err;
	/* With further bits it is no longer what the generic name stands for. */
	if (reading->terms.nonzero || reading->terms.bits[1])
		spec->label = NULL;
	/* As the module has it, umask= replaces the mask of an alias. */
	if (!reading->masks.n || strchr(word, '/'))
		spec->code &= ~(reading->terms.nonzero & reading->table->umask);
	spec->label = reading->own_name ?: spec->label;
	spec->renamed = reading->own_name;
	spec->exact = !spec->event && !(spec->label && !spec->renamed);
	return xpmu_terms_apply(&reading->terms, reading->table, spec, reading->error);
}

int xpmu_request_parse(struct xpmu_request *request, const char *word, size_t length,
		       struct xpmu_spec *spec, struct xpmu_error *error)
{
	const struct xpmu *xpmu = request->xpmu;
	struct reading reading = { request, xpmu, xpmu->rules.table, error };
	char copy[MAX_WORD + 1];
	int err;

	if (length > MAX_WORD)
		return xpmu_fail_at(error, word, length,
				    "'%.40s...' is longer than the limit of %d bytes", word,
				    MAX_WORD);
	*(char *)mempcpy(copy, word, length) = '\0';
	err = strchr(copy, '/') ? read_slashes(&reading, copy) : read_colons(&reading, copy);

	/* That has cut it up. */
	memcpy(copy, word, length);
	err = err ?: finish(&reading, copy);
	*spec = reading.spec;
	return err;
}
