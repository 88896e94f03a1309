// SPDX-License-Identifier: GPL-2.0 OR MIT

#include "request.h"

struct xpmu_kept_text {
	struct xpmu_kept_text *next;
	char text[];
};

int xpmu_request_append(struct xpmu_request *request, const struct xpmu_spec *spec,
			struct xpmu_error *error)
{
	if (request->n == XPMU_MAX_EVENTS)
		return xpmu_fail(error, -E2BIG, "more than the limit of %d events",
				 XPMU_MAX_EVENTS);
	if (!XPMU_RESERVE(request->specs, request->capacity, request->n))
		return xpmu_fail_memory(error);
	request->specs[request->n++] = *spec;
	return 0;
}

const char *xpmu_request_keep(struct xpmu_request *request, const char *text, size_t length)
{
	struct xpmu_kept_text *kept = malloc(sizeof(*kept) + length + 1);

	if (!kept)
		return NULL;
	kept->next = request->kept;
	request->kept = kept;
	*(char *)mempcpy(kept->text, text, length) = '\0';
	return kept->text;
}

void xpmu_request_clear_events(struct xpmu_request *request)
{
	for (struct xpmu_kept_text *next; request->kept; request->kept = next) {
		next = request->kept->next;
		free(request->kept);
	}
	request->n = 0;
	request->n_braces = 0;
}

size_t xpmu_request_default_modes(struct xpmu_request *request, unsigned int modes)
{
	size_t n = 0;

	for (size_t i = 0; i < request->n; i++) {
		struct xpmu_spec *spec = &request->specs[i];

		n += !spec->modes && !xpmu_spec_is_of_kernel(spec) &&
		     xpmu_spec_add_modes(spec, modes);
	}
	return n;
}

size_t xpmu_request_size(const struct xpmu_request *request)
{
	return request->n;
}

int xpmu_request_event(const struct xpmu_request *request, size_t index, struct xpmu_wanted *wanted)
{
	const struct xpmu_spec *spec;
	struct xpmu_wanted found;

	if (index >= request->n)
		return -ENOENT;
	spec = &request->specs[index];
	found = (struct xpmu_wanted){
		.source = spec->source,
		.code = spec->code,
		.config1 = spec->config1,
		.braces = spec->braces,
		.for_metric = spec->for_metric,
		.per_node = xpmu_spec_is_per_node(request->xpmu, spec),
	};
	return xpmu_copy_out(wanted, &found, sizeof(found));
}

int xpmu_request_encode(const struct xpmu_request *request, size_t index,
			struct perf_event_attr *attr, struct xpmu_error *error)
{
	const struct xpmu_spec *spec;
	int err;

	if (index >= request->n)
		return xpmu_fail(error, -ENOENT, "the request has no event %zu", index);
	spec = &request->specs[index];
	err = xpmu_spec_encode(request->xpmu, spec, attr, error);
	if (err)
		return err;
	attr->pinned = !!(spec->wishes & XPMU_PINNED);
	attr->precise_ip = spec->precision;
	attr->sample_period = spec->period;
	attr->sample_type = spec->wishes & XPMU_SAMPLE_READ ? PERF_SAMPLE_READ : 0;
	return 0;
}

const char *xpmu_request_spell(const struct xpmu_request *request, size_t index,
			       enum xpmu_style style, char buffer[XPMU_SPELLING_MAX])
{
	if (index >= request->n)
		return NULL;
	return xpmu_spec_spell(request->xpmu, &request->specs[index], style, buffer);
}
