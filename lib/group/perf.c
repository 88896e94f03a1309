// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Spells a group for perf -e. */

#include "group.h"

struct spelling {
	const struct xpmu_group *group;
	bool raw; /* as was asked for */
	bool by_name;
	/* Groups that take turns need what the module would do to keep them apart. */
	bool unguarded;
};

static struct xpmu_spec spec_to_open(const struct spelling *how, unsigned int i)
{
	const struct xpmu_table *table = how->group->xpmu->rules.table;
	const struct xpmu_member *member = &how->group->member[i];
	struct xpmu_spec spec = *how->group->spec[i];
	u64 code = member->code;

	/* perf pins only a leader, and a plan has put such an event in every group. */
	spec.wishes &= ~XPMU_PINNED;
	spec.flags &= ~XPMU_RELAXED;
	if (how->unguarded && table->native_code)
		code = table->native_code(code, member->flags, true);
	if (how->by_name || spec.code == code)
		return spec;
	if (!how->raw && !spec.renamed && spec.event) {
		spec.label = spec.event->name;
		spec.renamed = true;
	}
	spec.event = NULL;
	spec.code = code;
	return spec;
}

/* perf may count it for a task, even if it was planned for whole CPUs too. */
static bool is_exclusive(const struct xpmu_group *group, u32 members)
{
	unsigned int i;

	xpmu_for_each_bit(i, members) {
		if (xpmu_needs_exclusive_group(group->xpmu->rules.table, group->member[i].code,
					       group->member[i].flags | XPMU_PER_TASK))
			return true;
	}
	return false;
}

static void add_members(struct xpmu_text *text, const struct spelling *how, u32 members)
{
	const struct xpmu_group *group = how->group;
	bool exclusive = how->unguarded && is_exclusive(group, members);
	bool braces = hweight32(members) > 1 || exclusive;
	char buffer[XPMU_SPELLING_MAX];
	u16 relaxed = 0;
	unsigned int i;

	xpmu_for_each_bit(i, members)
		relaxed |= braces ? group->member[i].flags & XPMU_RELAXED : 0;
	xpmu_for_each_bit(i, members) {
		struct xpmu_spec spec = spec_to_open(how, i);
		bool leads = !(members & (BIT(i) - 1));

		/* On the leader, it holds for the whole group. */
		spec.flags |= leads ? relaxed : 0;
		xpmu_text_add(text, ",", "%s%s", braces && leads ? "{" : "",
			      xpmu_spec_for_perf(group->xpmu, &spec, how->raw,
						 !(group->flags & XPMU_PER_TASK), buffer));
	}
	if (members && braces)
		xpmu_text_add(text, "", "}%s", exclusive ? ":e" : "");
}

void xpmu_group_spell(struct xpmu_text *text, const struct xpmu_group *group, bool raw,
		      bool takes_turns)
{
	bool through_module = !raw && !group->xpmu->perf_lacks_names;
	const struct spelling how = {
		.group = group,
		.raw = raw,
		.by_name = through_module && xpmu_group_opens_by_name(group),
		.unguarded = takes_turns && !through_module,
	};
	u32 per_node = 0;

	/* perf breaks up braces that hold two PMUs. */
	for (unsigned int i = 0; i < group->n; i++) {
		if (through_module && !(group->flags & XPMU_PER_TASK) &&
		    xpmu_spec_is_per_node(group->xpmu, group->spec[i]))
			per_node |= BIT(i);
	}
	add_members(text, &how, (BIT(group->n) - 1) & ~per_node);
	add_members(text, &how, per_node);
}
