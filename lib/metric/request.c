// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Makes requests, and reads the words that ask for metrics. */

#include "define.h"
#include "suggest.h"
#include "uses.h"

/* NAME[:modifiers] or ORIGIN:NAME[:modifiers]. Returns 1 if it is unknown but not @certain. */
static int take_name(struct xpmu_request *request, const char *name, size_t whole, bool certain,
		     struct xpmu_error *error)
{
	struct xpmu_catalog *catalog = &request->metrics->catalog;
	enum xpmu_origin origin;
	size_t prefix = xpmu_origin_length(name, &origin);
	const char *colon = memchr(name + prefix, ':', whole - prefix) ?: name + whole;
	size_t length = colon - name;
	struct xpmu_definition *found = xpmu_catalog_find(catalog, name, length, FROM_ANY);

	if (!found && !certain)
		return 1;
	if (!found || !xpmu_catalog_offers(catalog, found))
		return xpmu_refuse_metric(request->xpmu, catalog, name, length, error);
	return xpmu_metrics_ask(request, found, colon, whole - length, error);
}

static ssize_t take_definition(struct xpmu_request *request, const char *text, size_t length,
			       struct xpmu_error *error)
{
	ssize_t taken = xpmu_define_one(request, &request->metrics->catalog, text, length, error);

	if (taken < 0)
		return taken;
	return take_name(request, text, xpmu_name_length(text), true, error) ?: taken;
}

/* Such as r1e or 0x1e. One without a digit, such as "read", may be a word. */
static bool is_raw_code(const char *word, size_t length)
{
	size_t prefix = *word == 'r' ? 1 : xpmu_starts_as(word, "0x", 2) ? 2 : 0;

	return prefix && prefix + strspn(word + prefix, "0123456789abcdef") == length &&
	       prefix + strspn(word + prefix, "abcdef") < length;
}

/* A name needs no '@' unless an event has it too. Most words are seen not to be one at a glance. */
static bool may_be_metric(struct xpmu_request *request, const char *word, size_t length)
{
	size_t name = xpmu_name_length(word);
	struct xpmu_spec spec;

	if (!name || (name < length && word[name] != ':') || is_raw_code(word, name) ||
	    xpmu_find(request->xpmu, word, name))
		return false;
	return xpmu_request_parse(request, word, length, &spec, NULL) == -EINVAL;
}

static ssize_t take_metric(struct xpmu_request *request, const char *text, size_t word_length,
			   size_t length, struct xpmu_error *error)
{
	bool marked = *text == '@', defines = xpmu_is_definition(text);
	int err;

	if (!marked && !defines && !may_be_metric(request, text, word_length))
		return 0;
	err = xpmu_metrics_load(request, error);
	if (err)
		return err;
	if (defines)
		return take_definition(request, text, length, error);
	err = take_name(request, text + marked, word_length - marked,
			marked || xpmu_starts_as(text, "PAPI_", strlen("PAPI_")), error);
	return err > 0 ? 0 : err ?: (ssize_t)word_length;
}

int xpmu_request_new(const struct xpmu *xpmu, unsigned int flags, struct xpmu_request **request)
{
	*request = malloc(sizeof(**request));
	if (!*request)
		return -ENOMEM;
	**request =
		(struct xpmu_request){ .xpmu = xpmu, .flags = flags, .take_metric = take_metric };
	return 0;
}

void xpmu_request_clear(struct xpmu_request *request)
{
	xpmu_request_clear_events(request);
	if (request->metrics)
		xpmu_metrics_clear(request->metrics);
}

void xpmu_request_free(struct xpmu_request *request)
{
	if (!request)
		return;
	xpmu_request_clear_events(request);
	if (request->metrics)
		xpmu_metrics_free(request->metrics);
	free(request->specs);
	free(request);
}

int xpmu_request_define(struct xpmu_request *request, const char *text, struct xpmu_error *error)
{
	return xpmu_metrics_load(request, error) ?:
		       xpmu_define_text(request, &request->metrics->catalog, text, error);
}

int xpmu_request_define_file(struct xpmu_request *request, const char *path,
			     struct xpmu_error *error)
{
	return xpmu_metrics_load(request, error) ?:
		       xpmu_define_file(request, &request->metrics->catalog, path, error);
}

size_t xpmu_request_metrics(const struct xpmu_request *request)
{
	return request->metrics ? request->metrics->n_asked : 0;
}

bool xpmu_request_counts_nodes(const struct xpmu_request *request)
{
	return request->metrics && request->metrics->counts_nodes;
}
