// SPDX-License-Identifier: GPL-2.0
/*
 * usage: stress_faults MODULE load|load-aliases|toggle STRIDE FIRST SECOND
 *
 * Fails the first allocation of that step, then every STRIDEth, until there is
 * none left. MODULE is built with kernel/faults.h. It gets two PMUs, so that
 * there is a FIRST to unwind when the SECOND fails. For stress_test.sh.
 */

#include <ftw.h>
#include <stdlib.h>

#include "load.h"
#include "machine.h"

struct files {
	unsigned int first, second;
};

static const char *module_path, *first, *second;
static unsigned int visited, failures, halves;

static int visit(const char *path, const struct stat *stat, int type, struct FTW *ftw)
{
	visited++;
	return 0;
}

static unsigned int files_of(const char *pmu)
{
	char path[128];

	visited = 0;
	snprintf(path, sizeof(path), "/sys/devices/%s", pmu);
	nftw(path, visit, 8, FTW_PHYS);
	snprintf(path, sizeof(path), PMU_DIRECTORY "/%s", pmu);
	nftw(path, visit, 8, FTW_PHYS);
	return visited;
}

static struct files count_files(void)
{
	return (struct files){ files_of(first), files_of(second) };
}

static void expect_files(struct files wanted, unsigned int nth)
{
	struct files got = count_files();

	if (got.first != wanted.first || got.second != wanted.second)
		errx(1, "after fault %u the PMUs have %u and %u files, not %u and %u", nth,
		     got.first, got.second, wanted.first, wanted.second);
}

static unsigned int read_number(const char *path)
{
	FILE *file = fopen(path, "r");
	unsigned int number;

	if (!file || fscanf(file, "%u", &number) != 1)
		err(1, "%s", path);
	fclose(file);
	return number;
}

static int load(bool aliases, unsigned int nth)
{
	char parameters[128];

	snprintf(parameters, sizeof(parameters), "browse=%s,%s aliases=%d fail_nth=%u", first,
		 second, aliases, nth);
	return load_module(module_path, parameters);
}

static bool says_it_has_aliases(void)
{
	FILE *file = fopen(ALIASES_PARAMETER, "r");
	bool yes;

	if (!file)
		err(1, ALIASES_PARAMETER);
	yes = getc(file) == 'Y';
	fclose(file);
	return yes;
}

/* A pinned module stays, without its aliases or without its second PMU. */
static struct files what_stays(struct files bare, struct files whole)
{
	struct files stays = says_it_has_aliases() ? whole : bare;

	if (!files_of(second))
		stays.second = 0;
	halves += stays.first != whole.first || stays.second != whole.second;
	return stays;
}

/* Returns whether there were as many as @nth allocations. */
static bool fail_load(bool aliases, unsigned int nth, struct files bare, struct files whole)
{
	int error = load(aliases, nth);
	bool reached = true;

	if (error) {
		if (error != ENOMEM)
			errx(1, "fault %u gave: %s", nth, strerror(error));
		failures++;
	} else {
		/* The kernel can do without a uevent's, or kmemleak's own. */
		reached = !read_number(MODULE_DIRECTORY "/parameters/fail_nth");
		if (reached && read_number(MODULE_DIRECTORY "/parameters/pins"))
			whole = what_stays(bare, whole);
		expect_files(whole, nth);
		unload_module();
	}
	if (!access(MODULE_DIRECTORY, F_OK))
		errx(1, "the module is still there after fault %u", nth);
	expect_files((struct files){}, nth);
	return reached;
}

/* The files are opened first, so that all that can fail is the write. */
static bool fail_toggle(unsigned int nth, struct files bare, struct files whole)
{
	int aliases = open(ALIASES_PARAMETER, O_WRONLY);
	int fail_nth = open("/proc/self/fail-nth", O_RDWR);
	char text[16];
	int length = sprintf(text, "%u", nth);
	bool shown;

	if (aliases < 0 || write(fail_nth, text, length) < 0)
		err(1, "arming a fault");
	shown = write(aliases, "1", 1) == 1;
	if (pread(fail_nth, text, 1, 0) < 0 || write(fail_nth, "0", 1) < 0)
		err(1, "disarming it");
	close(fail_nth);
	close(aliases);

	failures += !shown;
	expect_files(shown ? whole : bare, nth);
	write_at(AT_FDCWD, ALIASES_PARAMETER, "0");
	return text[0] == '0';
}

int main(int argc, char **argv)
{
	unsigned int stride, tried = 0;
	bool aliases, toggle;
	struct files files, bare;

	if (argc != 6 || atoi(argv[3]) < 1)
		errx(2, "usage: stress_faults MODULE STEP STRIDE FIRST SECOND");
	module_path = argv[1];
	aliases = strcmp(argv[2], "load");
	toggle = !strcmp(argv[2], "toggle");
	stride = atoi(argv[3]);
	first = argv[4];
	second = argv[5];

	if (load(aliases, 0) || !files_of(first) || !files_of(second))
		errx(1, "the module does not load even without a fault");
	files = count_files();
	write_at(AT_FDCWD, ALIASES_PARAMETER, "0");
	bare = count_files();
	if (toggle) {
		while (fail_toggle(1 + tried * stride, bare, files))
			tried++;
		unload_module();
	} else {
		unload_module();
		while (fail_load(aliases, 1 + tried * stride, bare, files))
			tried++;
	}

	printf("%u faults: %u failed it, %u left a part of it pinned, %u were absorbed\n", tried,
	       failures, halves, tried - failures - halves);
	return !failures;
}
