// SPDX-License-Identifier: GPL-2.0

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "destination.h"
#include "report/print.h"

static struct {
	char path[PATH_MAX];
	FILE *file;
	bool is_ours; /* and not a stream that we were given */
	bool is_new, appends;
} destination;

/* A report goes out whole, and not in bits among the lines of a command or of other ranks. */
static char buffer[1 << 18];

static bool is_same_file(const struct stat *file, int fd)
{
	struct stat stream;

	return !fstat(fd, &stream) && stream.st_dev == file->st_dev &&
	       stream.st_ino == file->st_ino && (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

/* To open /dev/stdout afresh would empty a log, or write over it. Returns -1 for other files. */
static int given_stream(const char *path)
{
	const char *numbered = strstr(path, "/fd/");
	int fd = numbered ? (int)strtol(numbered + strlen("/fd/"), NULL, 10) : -1;
	struct stat file;

	if (!strcmp(path, "-"))
		return STDOUT_FILENO;
	if (stat(path, &file))
		return -1;
	if (fd >= 0 && is_same_file(&file, fd))
		return fd;
	if (is_same_file(&file, STDOUT_FILENO))
		return STDOUT_FILENO;
	return is_same_file(&file, STDERR_FILENO) ? STDERR_FILENO : -1;
}

static void remove_unused(void)
{
	if (destination.is_new)
		unlink(destination.path);
}

static int open_file(const char *path)
{
	int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY |
		    (destination.appends ? O_APPEND : 0);
	int fd = open(path, flags | O_EXCL, 0666);

	/* Others may be appending to a new file by now. */
	destination.is_new = fd >= 0 && !destination.appends;
	destination.is_ours = true;
	atexit(remove_unused);
	return fd < 0 && errno == EEXIST ? open(path, flags, 0666) : fd;
}

void destination_open(const char *pattern, bool appends)
{
	int fd = STDERR_FILENO;

	destination.appends = appends;
	destination.file = stderr;
	if (pattern) {
		if (xpmu_file_name(pattern, destination.path, sizeof(destination.path)) < 0)
			fail("cannot write to %.80s...: the name is too long", pattern);
		fd = given_stream(destination.path);
	}
	if (fd != STDERR_FILENO) {
		fd = fd < 0 ? open_file(destination.path) : fcntl(fd, F_DUPFD_CLOEXEC, 0);
		destination.file = fd < 0 ? NULL : fdopen(fd, "w");
	}
	if (!destination.file)
		fail("cannot write to %s: %m", destination.path);
	setvbuf(destination.file, buffer, _IOFBF, sizeof(buffer));
}

/* Returns 0 unless the heading is ours: another release's has other columns. */
static size_t count_our_columns(FILE *old)
{
	struct xpmu_cell cells[XPMU_MAX_CELLS];
	size_t n = xpmu_value_cells(&(struct xpmu_section){}, NULL, 0, cells), size = 0;
	char *ours = NULL, *line = NULL;
	bool same;

	for (size_t i = 0; i < n; i++)
		append(&ours, print_options.separator, "%s", cells[i].name);
	append(&ours, "", "\n");
	same = getline(&line, &size, old) > 0 && !strcmp(line, ours);
	free(line);
	free(ours);
	return same ? n : 0;
}

static void continue_file(void)
{
	FILE *old = fopen(destination.path, "re");

	if (!old)
		return;
	print_options.n_columns = print_options.separator ? count_our_columns(old) : 0;
	if (!fseeko(old, -1, SEEK_END) && getc(old) != '\n')
		fputc('\n', destination.file);
	fclose(old);
}

void destination_begin(void)
{
	int fd = fileno(destination.file);
	struct stat file;

	destination.is_new = false;
	if (destination.is_ours && !fstat(fd, &file) && S_ISREG(file.st_mode)) {
		if (destination.appends)
			continue_file();
		else if (ftruncate(fd, 0))
			fail("cannot write to %s: %m", destination.path);
	}
	options.out = destination.file;
}

void destination_flush(void)
{
	if (!fflush(options.out) && !ferror(options.out))
		return;
	if (errno == EINTR)
		fail("cannot write the report: nothing is reading it");
	fail("cannot write the report: %m");
}
