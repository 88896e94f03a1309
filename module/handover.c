// SPDX-License-Identifier: GPL-2.0
/*
 * Checks an event against its group, and hands it to the native driver.
 *
 * This runs before any permission check, so it never prints. The perf core
 * holds the leader's context mutex, which keeps the sibling list still.
 */

#include <xpmu/attr.h>

#include "compat.h"
#include "host.h"
#include "xpmu.h"

#define CREATE_TRACE_POINTS
#include "trace.h"

static void describe(struct xpmu_member *member, const struct perf_event *event, u64 code)
{
	u16 flags = xpmu_attr_flags(&event->attr, event->attach_state & PERF_ATTACH_TASK);

	if (xpmu_attr_ebb_ready(&event->attr, &event->group_leader->attr))
		flags |= XPMU_EBB_READY;
	member->code = code;
	member->config1 = event->attr.config1;
	member->flags = flags & ~xpmu_ignored_flags();
}

/* On newer kernels, an event whose PMU has gone away has none. */
static bool is_native(const struct perf_event *event)
{
	return event->pmu && event->pmu->type == PERF_TYPE_RAW;
}

/* A disabled leader takes its group with it, but a sibling only itself. */
static bool is_left_out(const struct perf_event *event)
{
	return event != event->group_leader && event->state == PERF_EVENT_STATE_OFF;
}

/*
 * Members are native events by now. The driver starts from the code that it
 * last chose for each, which is in hw.config, and so must we.
 */
static bool describe_native(const struct xpmu_pmu *pmu, struct xpmu_member *member,
			    const struct perf_event *event)
{
	if (!is_native(event))
		return false;
	describe(member, event, xpmu_native_code(event));
	if (is_left_out(event))
		member->flags |= XPMU_DISABLED;
	xpmu_prepare(pmu, member, READ_ONCE(event->hw.config));
	return true;
}

/* Unlike the drivers, counts disabled siblings: they may be enabled later. */
static unsigned int collect(const struct xpmu_pmu *pmu, struct perf_event *event,
			    struct xpmu_member *group)
{
	struct perf_event *leader = event->group_leader, *sibling;
	unsigned int n = 0;

	/* A new leader has no context yet, and so no sibling list to walk. */
	if (leader != event) {
		n += describe_native(pmu, &group[n], leader);
		for_each_sibling_event(sibling, leader) {
			n += describe_native(pmu, &group[n], sibling);
			if (n == XPMU_MAX_GROUP - 1)
				break;
		}
	}
	describe(&group[n], event, event->attr.config);
	xpmu_prepare(pmu, &group[n], event->attr.config);
	return n + 1;
}

static noinline void trace_verdict(const struct xpmu_device *xpmu, const struct xpmu_member *group,
				   unsigned int n, const struct xpmu_verdict *verdict)
{
	const struct xpmu_pmu *pmu = &xpmu->rules;
	char raw[XPMU_MAX_GROUP][sizeof("r0123456789abcdef")];
	const char *names[XPMU_MAX_GROUP];
	char reason[XPMU_REASON_MAX];
	unsigned int i;

	xpmu_for_each_bit(i, verdict->members) {
		const struct xpmu_event *event = xpmu_event_counted_by(pmu, group[i].code);

		snprintf(raw[i], sizeof(raw[i]), "r%llx", group[i].code);
		names[i] = event ? event->name : raw[i];
	}
	xpmu_reason(pmu->table, verdict, names, reason);
	trace_xpmu_refuse(xpmu->pmu.name, group[n - 1].code, verdict->rule->name, reason);
}

static noinline void trace_rule(const struct xpmu_device *xpmu, const struct perf_event *event,
				const struct xpmu_rule *rule)
{
	const struct xpmu_member member = { .code = event->attr.config };
	const struct xpmu_verdict verdict = { .rule = rule, .members = BIT(0) };

	trace_verdict(xpmu, &member, 1, &verdict);
}

static noinline bool fits(const struct xpmu_device *xpmu, struct perf_event *event)
{
	const struct xpmu_pmu *pmu = &xpmu->rules;
	/* Hardened kernels would otherwise clear these on every open. */
	struct xpmu_member group[XPMU_MAX_GROUP] __uninitialized;
	struct xpmu_verdict verdict __uninitialized;
	unsigned int n = collect(pmu, event, group);

	if (xpmu_join_any(pmu, group, n, &verdict)) {
		event->attr.config = group[n - 1].code;
		return true;
	}

	if (trace_xpmu_refuse_enabled()) {
		for (unsigned int i = 0; i < n; i++)
			xpmu_prepare(pmu, &group[i], group[i].code);
		xpmu_explain(pmu, group, n, &verdict);
		trace_verdict(xpmu, group, n, &verdict);
	}
	return false;
}

/* The driver overlooks a disabled sibling. */
static inline bool driver_sees_all(struct perf_event *leader)
{
	struct perf_event *sibling;

	for_each_sibling_event(sibling, leader) {
		if (sibling->state <= PERF_EVENT_STATE_OFF)
			return false;
	}
	return true;
}

/* Returns the number of native members, or -1 unless the driver sees them all. */
static inline int collect_codes(struct perf_event *leader, u64 codes[XPMU_MAX_GROUP])
{
	struct perf_event *sibling;
	u64 *next = codes;

	if (leader->nr_siblings >= XPMU_MAX_GROUP - 1)
		return -1;
	if (is_native(leader))
		*next++ = xpmu_native_code(leader);
	for_each_sibling_event(sibling, leader) {
		if (sibling->state <= PERF_EVENT_STATE_OFF)
			return -1;
		if (is_native(sibling))
			*next++ = xpmu_native_code(sibling);
	}
	return next - codes;
}

static inline bool driver_agrees(const struct xpmu_pmu *pmu, struct perf_event *event)
{
	struct perf_event *leader = event->group_leader;
	struct xpmu_opening opening __uninitialized;
	int last = 0;
	bool agrees;

	opening.relaxed = opening.last_is_plain = false;
	if (leader != event) {
		if (pmu->table->equals && xpmu_equals_may_help(pmu, event->attr.config))
			return false;
		last = collect_codes(leader, opening.code);
		if (last < 0)
			return false;
		opening.relaxed = leader->attr.config2 & XPMU_CONFIG2_RELAXED && is_native(leader);
		opening.last_is_plain = xpmu_attr_is_plain(&event->attr);
	}
	opening.code[last] = event->attr.config;
	opening.n = last + 1;
	agrees = pmu->table->driver_agrees(pmu, &opening);
	event->attr.config = opening.code[last];
	return agrees;
}

/*
 * The driver is about to place this group too. Where it is known to reach the
 * solver's verdict, and nobody listens for the reason, once is enough.
 */
static inline bool driver_will_do(const struct xpmu_pmu *pmu, struct perf_event *event)
{
	const struct xpmu_table *table = pmu->table;
	struct perf_event *leader = event->group_leader;
	struct xpmu_member member __uninitialized;

	if (trace_xpmu_refuse_enabled())
		return false;
	if (!table->driver_places_well)
		return table->driver_agrees && driver_agrees(pmu, event);
	/* Our own driver has all of the rules. */
	if (IS_ENABLED(CONFIG_X86_32) && table->driverless)
		return true;

	member.code = event->attr.config;
	if (leader != event && (member.code & table->second_way || !driver_sees_all(leader)))
		return false;
	return !table->flaw(pmu, &member);
}

int xpmu_event_init(struct perf_event *event)
{
	const struct xpmu_device *xpmu = to_xpmu(event->pmu);
	const struct xpmu_rule *rule;

	/* The core offers every PMU the events whose type it does not know. */
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (xpmu->state != XPMU_COUNTING)
		return -EOPNOTSUPP;

	rule = xpmu_host_admit(xpmu, event);
	if (rule) {
		if (trace_xpmu_refuse_enabled())
			trace_rule(xpmu, event, rule);
		return -EINVAL;
	}
	if (!driver_will_do(&xpmu->rules, event) && !fits(xpmu, event))
		return -EINVAL;
	xpmu_host_hand_over(xpmu, event);

	/* On -ENOENT with a changed type, the core tries that type's PMU. */
	event->attr.type = PERF_TYPE_RAW;
	return -ENOENT;
}
