// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <linux/membarrier.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "output.h"
#include "session.h"

/* With this many, a new thread takes over the recorder of one that has ended. */
#define MAX_RECORDERS 1024
/* How long the exit waits for threads that are within a marker */
#define PATIENCE (2 * NS_PER_SECOND)

int xpmu_markers_off;
_Thread_local struct xpmu_recorder *xpmu_own_recorder;

static struct xpmu_recorder idle = { .busy = true };

static struct {
	pthread_once_t once;
	/* These do not change once it is on. */
	atomic_bool on;
	pthread_key_t key;
	const struct xpmu *xpmu;
	struct xpmu_request *request;
	struct xpmu_schedule schedule;
	struct xpmu_error error;
	struct xpmu_output output;

	struct xpmu_allowance allowance;

	/*
	 * Taken as a thread joins or ends, around fork(), and at exit. A signal handler that
	 * exits must not hang on it.
	 */
	pthread_mutex_t lock;
	struct xpmu_outcome outcome;
	struct xpmu_recorder **last;
	size_t n_recorders;
	/* After fork(): the parent's, which are kept for leak checkers, and its open region */
	struct xpmu_recorder *inherited;
	const struct xpmu_region *untouched;
} session = {
	.once = PTHREAD_ONCE_INIT,
	.lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP,
	.outcome.schedule = &session.schedule,
	.last = &session.outcome.recorders,
};

static void switch_off(void)
{
	__atomic_store_n(&xpmu_markers_off, true, __ATOMIC_SEQ_CST);
}

static int define_metrics(const char *paths)
{
	int err = 0;

	while (paths && *paths && !err) {
		size_t length = strcspn(paths, ":");
		char *path = strndup(paths, length);

		if (!path)
			return xpmu_fail_memory(&session.error);
		if (length)
			err = xpmu_request_define_file(session.request, path, &session.error);
		free(path);
		paths += length + !!paths[length];
	}
	return err;
}

static int make_schedule(const char *events)
{
	const char *pmu = secure_getenv("XPMU_PMU");
	int err = xpmu_open(pmu && *pmu ? pmu : NULL, &session.xpmu, &session.error);

	if (!err && xpmu_request_new(session.xpmu, 0, &session.request))
		err = xpmu_fail_memory(&session.error);
	err = err ?: define_metrics(secure_getenv("XPMU_METRICS"));
	err = err ?: xpmu_request_add(session.request, events, &session.error);
	return err   ?:
		       xpmu_schedule_init(&session.schedule, session.request, 0, false,
					  &session.error);
}

/* With the lock held */
static struct xpmu_recorder *take_recorder(void)
{
	struct xpmu_recorder *recorder = NULL;

	if (session.n_recorders >= MAX_RECORDERS) {
		for (recorder = session.outcome.recorders; recorder && recorder->running;)
			recorder = recorder->next;
		session.outcome.n_successors += !!recorder;
	}
	if (!recorder) {
		recorder = xpmu_recorder_new(&session.schedule, &session.allowance);
		if (!recorder)
			return NULL;
		*session.last = recorder;
		session.last = &recorder->next;
		session.n_recorders++;
	}
	return recorder;
}

/* It opens under the lock, so that neither fork() nor exit() finds a meter half made. */
static struct xpmu_recorder *start_thread(void)
{
	struct xpmu_recorder *recorder = &idle;

	if (pthread_mutex_lock(&session.lock))
		return recorder;
	if (!__atomic_load_n(&xpmu_markers_off, __ATOMIC_RELAXED)) {
		recorder = take_recorder();
		if (recorder && !xpmu_recorder_open(recorder)) {
			recorder->running = true;
			/* Without this, the exit closes it. */
			pthread_setspecific(session.key, recorder);
		} else {
			session.outcome.n_left_out++;
			recorder = &idle;
		}
	}
	pthread_mutex_unlock(&session.lock);
	return recorder;
}

static void close_recorder(struct xpmu_recorder *recorder)
{
	if (recorder->running)
		xpmu_recorder_close(recorder);
	recorder->running = false;
}

static void end_thread(void *recorder)
{
	int cancel_state;

	xpmu_own_recorder = &idle;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	pthread_mutex_lock(&session.lock);
	close_recorder(recorder);
	pthread_mutex_unlock(&session.lock);
	pthread_setcancelstate(cancel_state, NULL);
}

static void before_fork(void)
{
	pthread_mutex_lock(&session.lock);
}

static void after_fork_in_parent(void)
{
	pthread_mutex_unlock(&session.lock);
}

static void enter_path(struct xpmu_recorder *recorder, const struct xpmu_region *region)
{
	if (!region->parent)
		return;
	enter_path(recorder, region->parent);
	xpmu_recorder_enter(recorder, region->name);
}

/* The child counts from 0, within the regions that were open. */
static void carry_on(const struct xpmu_recorder *parent)
{
	struct xpmu_recorder *recorder = xpmu_session_join();

	if (recorder == &idle)
		return;
	memcpy(recorder->costs, parent->costs, parent->n_sampled * sizeof(*parent->costs));
	enter_path(recorder, parent->track.current);
	recorder->track.hidden_depth += parent->track.hidden_depth;
	session.untouched = recorder->track.current;
	xpmu_recorder_resume(recorder);
}

static void after_fork_in_child(void)
{
	const struct xpmu_recorder *parent = xpmu_own_recorder;
	int saved_errno = errno;

	session.lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
	for (struct xpmu_recorder *each = session.outcome.recorders; each; each = each->next)
		xpmu_meter_close(&each->meter);
	*session.last = session.inherited;
	session.inherited = session.outcome.recorders;
	session.outcome = (struct xpmu_outcome){ &session.schedule, session.outcome.obstacle };
	session.last = &session.outcome.recorders;
	session.n_recorders = 0;
	session.untouched = NULL;
	session.allowance.memory = 0;
	session.output.forked = true;

	xpmu_own_recorder = NULL;
	pthread_setspecific(session.key, NULL);
	if (parent && parent != &idle && xpmu_recorder_is_inside(parent))
		carry_on(parent);
	errno = saved_errno;
}

/* A setuid program must not write files at its caller's word: hence secure_getenv(). */
static void start_session(void)
{
	const char *events = secure_getenv("XPMU_EVENTS");

	if (!events || !*events || pthread_key_create(&session.key, end_thread)) {
		switch_off();
		return;
	}
	xpmu_output_init(&session.output);
	/* The regions still have their calls and their time. */
	if (make_schedule(events)) {
		xpmu_schedule_free(&session.schedule);
		session.outcome.obstacle = session.error.message;
	}
	if (pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child)) {
		session.outcome.obstacle = "out of memory";
		switch_off();
	}
	session.on = true;
}

struct xpmu_recorder *xpmu_session_join(void)
{
	int saved_errno = errno, cancel_state;

	/* The program's malloc() may have markers too. */
	xpmu_own_recorder = &idle;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	pthread_once(&session.once, start_session);
	if (session.on)
		xpmu_own_recorder = start_thread();
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
	return xpmu_own_recorder;
}

/*
 * A marker sets its busy flag and then looks whether it is off, with no fence between, which
 * would slow it. So we supply that fence on every CPU.
 */
static void fence_markers(const struct xpmu_recorder *own)
{
	const struct xpmu_recorder *other = session.outcome.recorders;

	while (other && (other == own || !other->running))
		other = other->next;
	if (other && (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) ||
		      syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0)))
		usleep(10000);
}

static bool is_set(const bool *flag)
{
	return __atomic_load_n(flag, __ATOMIC_SEQ_CST);
}

/* While it calibrates, a marker is not busy all the time. */
static bool is_in_marker(const struct xpmu_recorder *recorder)
{
	return is_set(&recorder->busy) || is_set(&recorder->calibrating) || is_set(&recorder->busy);
}

static void close_recorders(const struct xpmu_recorder *own)
{
	u64 deadline = xpmu_sys_nanoseconds() + PATIENCE;

	for (struct xpmu_recorder *each = session.outcome.recorders; each; each = each->next) {
		bool stuck;

		while ((stuck = is_in_marker(each)) && each != own &&
		       xpmu_sys_nanoseconds() < deadline)
			usleep(100);
		if (!stuck)
			close_recorder(each);
	}
}

static bool has_marked(void)
{
	if (session.n_recorders == 1 && session.untouched)
		return session.untouched->sums[SAMPLE_TIME];
	return session.n_recorders || !session.output.forked;
}

/* This runs after the program's own atexit() handlers and destructors, which may have regions. */
__attribute__((__destructor__(101))) static void end_session(void)
{
	const struct xpmu_recorder *own = xpmu_own_recorder;
	int cancel_state;

	if (!session.on || pthread_mutex_lock(&session.lock))
		return;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	switch_off();
	fence_markers(own);
	if (has_marked()) {
		close_recorders(own);
		xpmu_output_write(&session.output, &session.outcome);
	}
	pthread_mutex_unlock(&session.lock);
}
