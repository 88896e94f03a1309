// SPDX-License-Identifier: GPL-2.0

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "command.h"
#include "wait.h"

#define SECONDS_TO_END 3

static struct {
	char *const *words;
	pid_t pid; /* 0 once it has ended */
	int gate[2], answer[2]; /* pipes to it and back, until its exec */
	struct outcome outcome;
	char *strangers; /* the children that we had before it, each between spaces */
} command;

static struct rlimit inherited_files;
static off_t input_start = -1;

void raise_file_limit(void)
{
	if (inherited_files.rlim_max || getrlimit(RLIMIT_NOFILE, &inherited_files))
		return;
	setrlimit(RLIMIT_NOFILE,
		  &(struct rlimit){ inherited_files.rlim_max, inherited_files.rlim_max });
}

static bool have_children(void)
{
	siginfo_t info;

	return !waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT);
}

/* Each is between spaces. */
static char *list_children(void)
{
	char *children = read_file("/proc/self/task/%d/children", getpid());
	char *list = format(" %s ", children ?: "");

	free(children);
	return list;
}

static bool is_stranger(long pid)
{
	char word[32];

	snprintf(word, sizeof(word), " %ld ", pid);
	return command.strangers && strstr(command.strangers, word);
}

/* If the parent gives up, the gate closes and the command never runs. */
static _Noreturn void be_command(void)
{
	char go;

	close(command.gate[1]);
	if (inherited_files.rlim_max)
		setrlimit(RLIMIT_NOFILE, &inherited_files);
	if (read(command.gate[0], &go, 1) == 1) {
		execvp(command.words[0], command.words);
		if (write(command.answer[1], &errno, sizeof(errno)) < 0)
			_exit(EXIT_CANNOT_RUN);
	}
	_exit(options.failure_status);
}

pid_t command_fork(char *const *words)
{
	/* What the command leaves behind becomes ours, so that we know of it. */
	if (!command.words) {
		prctl(PR_SET_CHILD_SUBREAPER, 1);
		atexit(command_end);
	}
	free(command.strangers);
	command.strangers = have_children() ? list_children() : NULL;
	command.words = words;
	command.outcome = (struct outcome){};

	if (pipe2(command.gate, O_CLOEXEC) || pipe2(command.answer, O_CLOEXEC))
		fail("cannot make a pipe: %m");
	command.pid = signals_fork();
	if (command.pid < 0)
		fail("cannot start the command: %m");
	if (!command.pid)
		be_command();
	close(command.answer[1]);
	return command.pid;
}

void command_exec(void)
{
	struct timespec spent;
	clockid_t clock;
	int error;

	if (write(command.gate[1], "", 1) != 1)
		fail("cannot start the command: %m");
	if (read(command.answer[0], &error, sizeof(error)) == sizeof(error)) {
		options.failure_status = error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
		fail("cannot run '%s': %s", command.words[0], strerror(error));
	}
	/* Until now, it has been a copy of us. */
	if (!clock_getcpuclockid(command.pid, &clock) && !clock_gettime(clock, &spent))
		command.outcome.cpu_seconds = -seconds_of(&spent);
	close(command.gate[0]);
	close(command.gate[1]);
	close(command.answer[0]);
	signals_catch_up();
}

static double seconds_used(const struct timeval *time)
{
	return (double)time->tv_sec + (double)time->tv_usec / 1e6;
}

static void reap(pid_t pid)
{
	struct outcome *outcome = &command.outcome;
	struct rusage usage;
	int status;

	/* Its id must not get signals once it is free for another process. */
	if (pid == command.pid)
		signals_keep();
	if (wait4(pid, &status, 0, &usage) < 0 || (pid != command.pid && is_stranger(pid)))
		return;
	outcome->cpu_seconds += seconds_used(&usage.ru_utime) + seconds_used(&usage.ru_stime);
	outcome->system_seconds += seconds_used(&usage.ru_stime);
	outcome->waits += usage.ru_nvcsw;
	if (pid != command.pid)
		return;
	command.pid = 0;
	outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	outcome->status = outcome->signal ? EXIT_SIGNALLED + outcome->signal : WEXITSTATUS(status);
}

bool command_has_ended(void)
{
	siginfo_t info = {};

	return command.pid > 0 && !waitid(P_PID, command.pid, &info, WEXITED | WNOHANG | WNOWAIT) &&
	       info.si_pid;
}

bool command_is_running(void)
{
	siginfo_t info;

	while (!waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) && info.si_pid)
		reap(info.si_pid);
	return command.pid > 0;
}

const struct outcome *command_wait(void)
{
	while (command_is_running())
		wait_for_signal(NEVER);
	return &command.outcome;
}

/* Sends a signal, which may be 0, to each child but the strangers. Returns whether there was one. */
static bool signal_orphans(int signal)
{
	char *children = list_children();
	bool any = false;
	long pid;

	for (char *at = children; (pid = strtol(at, &at, 10)) > 0;)
		any |= !is_stranger(pid) && !kill((pid_t)pid, signal);
	free(children);
	return any;
}

/* A shell does not pass the signal on, so what it was running gets one in turn. */
void command_end(void)
{
	double deadline = seconds_now() + SECONDS_TO_END;
	int signal = SIGTERM;

	if (!command_is_running())
		return;
	/* The daemons that it has started are meant to stay. */
	free(command.strangers);
	command.strangers = list_children();
	kill(command.pid, signal);
	while (command_is_running() || signal_orphans(signal)) {
		if (wait_for_signal(deadline))
			continue;
		if (signal == SIGKILL)
			break;
		signal = SIGKILL;
		deadline += SECONDS_TO_END;
		if (command.pid)
			kill(command.pid, signal);
	}
}

static bool have_orphans(void)
{
	return !command_is_running() && have_children() &&
	       (!command.strangers || signal_orphans(0));
}

bool command_left_work(double seconds)
{
	double deadline = seconds_now() + seconds;

	while (have_orphans()) {
		if (!wait_for_signal(deadline) || seconds_now() > deadline)
			return have_orphans();
	}
	return false;
}

const char *input_mark(void)
{
	struct stat input;

	if (fstat(STDIN_FILENO, &input))
		return NULL;
	if (S_ISREG(input.st_mode))
		input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
	if (S_ISFIFO(input.st_mode))
		return "standard input is a pipe: what one run read, the next did not get";
	return NULL;
}

void input_rewind(void)
{
	if (input_start >= 0)
		lseek(STDIN_FILENO, input_start, SEEK_SET);
}
