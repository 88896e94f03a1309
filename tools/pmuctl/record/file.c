// SPDX-License-Identifier: GPL-2.0

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file.h"
#include "report/buffer.h"

struct data_file {
	char *path;
	bool is_created;
};

static struct data_file *files;
static size_t n_files;

bool data_file_is_empty(const char *path)
{
	struct stat file;

	return stat(path, &file) || !file.st_size;
}

static void remove_empty_files(void)
{
	for (size_t i = 0; i < n_files; i++) {
		if (files[i].is_created && data_file_is_empty(files[i].path))
			unlink(files[i].path);
	}
}

/* Returns false if the name is taken. Samples show what a program does, so they are private. */
static bool claim(const char *path, bool create)
{
	struct stat file;
	int fd;

	if (!create)
		return lstat(path, &file);
	fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd < 0 && errno != EEXIST)
		fail("cannot create %s: %m", path);
	return fd >= 0 && !close(fd);
}

/* Frees @start. */
static char *claim_free_name(char *start, bool create)
{
	char *path = format("%s.data", start);

	for (unsigned int n = 2; !claim(path, create); n++) {
		free(path);
		path = format("%s-%u.data", start, n);
	}
	free(start);
	return path;
}

static const char *keep(char *path, bool is_created)
{
	if (!n_files)
		atexit(remove_empty_files);
	*PUSH(files, n_files) = (struct data_file){ path, is_created };
	return path;
}

static char *in_writable_folder(const char *name)
{
	const char *folder = access(".", W_OK) ? getenv("TMPDIR") ?: P_tmpdir : "";

	return format("%s%s%s", folder, *folder ? "/" : "", name);
}

static const char *choose(const char *given, const char *stem, bool create)
{
	/* To perf, "-" is standard output. */
	char *path = given ? format("%s%s", *given == '-' ? "./" : "", given) :
			     claim_free_name(in_writable_folder(stem), create);

	if (given && !claim(path, create))
		fail("%s exists, and pmuctl overwrites no file: remove it, or name another", path);
	return keep(path, create);
}

const char *data_file_name(const char *given, const char *stem)
{
	return choose(given, stem, false);
}

const char *data_file_create(const char *given, const char *stem)
{
	return choose(given, stem, true);
}

const char *data_file_create_beside(const char *path, const char *suffix)
{
	const char *ending = strrchr(path, '.');
	int length = ending && !strcmp(ending, ".data") ? (int)(ending - path) : (int)strlen(path);

	return keep(claim_free_name(format("%.*s-%s", length, path, suffix), true), true);
}
