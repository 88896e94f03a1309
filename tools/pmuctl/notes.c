// SPDX-License-Identifier: GPL-2.0
/* What info and check have to say of an event, beyond the solver's verdict. */

#include "masks.h"
#include "spec.h"

/* Not every perf heeds an alias's .per-pkg file, but all take -C. */
static char *northbridge_note(void)
{
	const char *shared =
		"northbridge event: a node's cores share its counters, and each sees the whole node's count";
	char *cpus, *note;

	if (!selected_is_running())
		return format("%s; count on one core of each node", shared);

	cpus = node_cpus();
	note = format("%s; give perf '-C %s' in place of -a", shared, cpus);
	free(cpus);
	return note;
}

static char *mask_note(const struct xpmu_event *event)
{
	char *masks = mask_names(event->code);
	char *note = format("add a mask, as in %s:MASK; it has %s", event->name, masks);

	free(masks);
	return note;
}

char *spec_note(const struct spec *spec)
{
	const struct xpmu_event *event = spec->event;

	if (event && event->code == spec->code && !spec->tsc &&
	    xpmu_event_flaw(selected_pmu(), event) == &xpmu_rule_needs_mask)
		return mask_note(event);
	return spec_is_per_node(spec) ? northbridge_note() : NULL;
}

char *specs_notes(const struct specs *specs)
{
	char label[SPELLING_MAX], *notes = NULL;

	for (size_t i = 0; i < specs->n; i++) {
		char *note = spec_note(&specs->spec[i]);

		if (note)
			append(&notes, "\n", "%s: %s", spec_label(&specs->spec[i], label), note);
		free(note);
	}
	return notes;
}
