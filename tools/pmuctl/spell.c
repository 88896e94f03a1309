// SPDX-License-Identifier: GPL-2.0
/* Writes events out again, for people and for perf. */

#include "masks.h"
#include "spec.h"

static char *put_modifiers(char *at, const char *before, u16 flags)
{
	if (!(flags & XPMU_EXCLUSIONS))
		return at;
	at = stpcpy(at, before);
	if (!(flags & XPMU_EXCLUDE_USER))
		at = stpcpy(at, "u");
	if (!(flags & XPMU_EXCLUDE_KERNEL))
		at = stpcpy(at, "k");
	if (!(flags & XPMU_EXCLUDE_HV))
		at = stpcpy(at, "h");
	return at;
}

/* The bits of attr.config that aliases spell, or that the other fields cover */
static u64 field_bits(const struct xpmu_table *table, bool in_alias)
{
	u64 bits = 0;

	for (unsigned int i = 0; i < table->n_fields; i++) {
		const struct xpmu_field *field = &table->fields[i];

		if (!field->word && field->in_alias == in_alias)
			bits |= field->mask;
	}
	return bits;
}

/* perf ORs terms into an alias, so these may add bits but never clear one. */
static bool can_extend(const struct xpmu_event *alias, u64 code, u64 further)
{
	return alias && !((code ^ alias->code) & ~(further & code)) &&
	       !xpmu_event_flaw(selected_pmu(), alias);
}

/* Only an alias tells perf to count once for each node, so any mask will do. */
static const struct xpmu_event *alias_for(const struct spec *spec, u64 further)
{
	struct masks masks;

	if (can_extend(spec->event, spec->code, further))
		return spec->event;
	if (!spec_is_per_node(spec))
		return NULL;

	masks_of(spec->code, &masks);
	further |= selected_pmu()->table->umask;
	for (unsigned int i = 0; i < masks.n; i++) {
		if (can_extend(masks.mask[i], spec->code, further))
			return masks.mask[i];
	}
	return can_extend(bare_event(spec->code), spec->code, further) ? bare_event(spec->code) :
									 NULL;
}

/* Starts from an alias if fields can add the rest. Returns that rest. */
static u64 put_base(char **at, const struct xpmu_table *table, const struct spec *spec)
{
	u64 further = field_bits(table, false);
	u64 rest = spec->code & ~field_bits(table, true);
	const struct xpmu_event *alias = alias_for(spec, further);

	if (alias) {
		*at = stpcpy(*at, alias->name);
		return spec->code ^ alias->code;
	}
	if (rest & ~further) {
		*at += sprintf(*at, "config=0x%llx", spec->code);
		return 0;
	}
	*at += xpmu_spell_code(table, spec->code, *at);
	return rest;
}

/* Adds the fields that hold the @rest of the code, each with its whole value. */
static char *put_fields(char *at, char separator, u64 code, u64 rest)
{
	const struct xpmu_table *table = selected_pmu()->table;

	for (unsigned int i = 0; i < table->n_fields; i++) {
		const struct xpmu_field *field = &table->fields[i];

		if (!field->word && rest & field->mask &&
		    (!field->in_alias || field->mask == table->umask))
			at += sprintf(at, "%c%s=0x%llx", separator, field->name,
				      xpmu_field_get(field, code));
	}
	return at;
}

static char *put_terms(char *at, const struct xpmu_table *table, const struct spec *spec)
{
	u64 rest = put_base(&at, table, spec);

	at = put_fields(at, ',', spec->code, rest);
	if (spec->config1)
		at += sprintf(at, ",config1=0x%llx", spec->config1);
	if (spec->flags & XPMU_RELAXED && table->presets)
		at = stpcpy(at, ",relaxed");
	return at;
}

const char *spec_perf(const struct spec *spec, bool raw, char buffer[SPELLING_MAX])
{
	const struct xpmu_table *table = selected_pmu()->table;
	const char *before_modifiers = "";
	char *at = buffer;

	if (spec->tsc)
		return "msr/tsc/";
	if (!raw) {
		at += sprintf(at, "%s/", table->name);
		at = stpcpy(put_terms(at, table, spec), "/");
	} else if (spec->config1) {
		at += sprintf(at, "cpu/config=0x%llx,config1=0x%llx/", spec->code, spec->config1);
	} else {
		at += sprintf(at, "r%llx", spec->code);
		before_modifiers = ":";
	}
	put_modifiers(at, before_modifiers, spec->flags);
	return buffer;
}

const char *combination_label(u64 code, char buffer[SPELLING_MAX])
{
	const struct xpmu_table *table = selected_pmu()->table;
	struct masks masks;
	char *at;
	u64 rest;

	if (!masks_in(code, &masks) || masks.n == 1)
		return NULL;
	rest = (code ^ masks_code(&masks)) & ~table->ignored;
	if (rest & ~field_bits(table, false))
		return NULL;

	at = stpcpy(buffer, bare_event(code)->name);
	for (unsigned int i = 0; i < masks.n; i++)
		at += sprintf(at, ":%s", mask_name(masks.mask[i]));
	put_fields(at, ':', code, rest);
	return buffer;
}

const char *spec_label(const struct spec *spec, char buffer[SPELLING_MAX])
{
	const struct xpmu_event *event = spec->event;

	if (spec->tsc)
		return "tsc";
	if (event && event->code != spec->code && !spec->config1 &&
	    combination_label(spec->code, buffer)) {
		put_modifiers(buffer + strlen(buffer), ":", spec->flags);
		return buffer;
	}
	if (spec->config1 || spec->flags & XPMU_RELAXED || (event && event->code != spec->code))
		return spec_perf(spec, false, buffer);
	if (!event)
		return spec_perf(spec, true, buffer);
	if (!spec->flags)
		return event->name;
	put_modifiers(stpcpy(buffer, event->name), ":", spec->flags);
	return buffer;
}

void append_label(char **list, const char *separator, const struct spec *spec)
{
	char label[SPELLING_MAX];

	append(list, separator, "%s", spec_label(spec, label));
}

char *spec_labels(const struct spec *specs, size_t n, const char *separator)
{
	char *list = NULL;

	for (size_t i = 0; i < n; i++)
		append_label(&list, separator, &specs[i]);
	return list;
}

void append_perf_group(char **text, const struct spec *const *specs, size_t n, bool raw)
{
	char buffer[SPELLING_MAX], *members = NULL;
	size_t n_members = 0;
	u16 relaxed = 0;

	for (size_t i = 0; i < n; i++)
		relaxed |= specs[i]->flags & XPMU_RELAXED;

	for (size_t i = 0; i < n; i++) {
		struct spec spec = *specs[i];

		/* perf breaks up a group that mixes PMUs, so leave this outside. */
		if (spec.tsc) {
			append(text, ",", "%s", spec_perf(&spec, raw, buffer));
			continue;
		}
		/* On the leader, it holds for the whole group. */
		spec.flags &= ~XPMU_RELAXED;
		spec.flags |= n_members++ ? 0 : relaxed;
		append(&members, ",", "%s", spec_perf(&spec, raw, buffer));
	}
	if (members)
		append(text, ",", n_members > 1 ? "{%s}" : "%s", members);
	free(members);
}
