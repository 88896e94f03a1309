// SPDX-License-Identifier: GPL-2.0
/* Giving up. */

#include <errno.h>
#include <json-c/json.h>

#include "escape.h"
#include "pmuctl.h"
#include "report/print.h"
#include "stream.h"

/* They are here because an error heeds them, and any other file may call fail(). */
struct options options;
struct print_options print_options;

static void put_error(const char *message)
{
	struct json_object *record = json_object_new_object();
	struct json_object *text = json_object_new_string(message);
	const char *json = NULL;

	errno = 0;
	if (record && text && !json_object_object_add(record, "message", text))
		json = json_object_to_json_string_ext(record, JSON_STYLE);
	if (!json || errno)
		json = "{ \"message\": \"out of memory\" }";
	if (print_options.json_lines) {
		fprintf(options.out, "{\"error\":[%s]}\n", json);
		return;
	}
	stream_array(options.out, "error");
	stream_item(options.out, json);
	stream_end(options.out);
}

void fail(const char *format, ...)
{
	char message[2048], shown[4 * sizeof(message)];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	/* Messages quote their input, which may hold anything. */
	escape(shown, message, true);

	fflush(options.out);
	if (!options.json || options.out != stderr)
		fprintf(stderr, "pmuctl: %s\n", shown);
	if (options.json)
		put_error(shown);
	exit(options.failure_status);
}

void *must(void *allocation)
{
	if (!allocation)
		fail("out of memory");
	return allocation;
}

int insist(int result, const struct xpmu_error *error)
{
	if (result >= 0)
		return result;
	if (error)
		fail("%s", error->message);
	fail("%s", result == -ENOMEM ? "out of memory" : strerror(-result));
}
