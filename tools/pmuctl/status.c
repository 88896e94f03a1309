// SPDX-License-Identifier: GPL-2.0
/* pmuctl status */

#include <linux/capability.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "host.h"
#include "output.h"

#define ALIASES_PARAMETER MODULE_DIRECTORY "/parameters/aliases"

enum {
	CPU,
	KERNEL,
	TABLE,
	DRIVER,
	MODULE,
	PMUS
};

static const struct column fact_columns[] = {
	[CPU] = { "cpu" },	 [KERNEL] = { "kernel" },
	[TABLE] = { "table" },	 [DRIVER] = { "driver" },
	[MODULE] = { "module" }, [PMUS] = { "pmus", SCOLS_JSON_ARRAY_STRING },
};

static const struct column obstacle_columns[] = {
	{ "id", .json_only = true },
	{ "problem" },
	{ "fix" },
};

static struct libscols_table *obstacles;

static void obstacle(const char *id, const char *problem, const char *fix)
{
	table_add(obstacles, (const char *[]){ id, problem, fix });
}

/* Whether the file is there and has @text in it */
static bool file_holds(const char *path, const char *text)
{
	char *contents = host_read("%s", path);
	bool found = contents && strstr(contents, text);

	free(contents);
	return found;
}

static char *describe_cpu(const struct xpmu_table *table)
{
	const char *title = table ? table->title : "unknown";
	struct xpmu_cpu cpu;

	host_cpu(&cpu);
	if (cpu.vendor == XPMU_VENDOR_IBM && cpu.isa)
		return format("%s (PVR 0x%08x, ISA v%u.%02u)", title, cpu.pvr, cpu.isa / 100,
			      cpu.isa % 100);
	if (cpu.vendor == XPMU_VENDOR_IBM)
		return format("%s (PVR 0x%08x)", title, cpu.pvr);
	if (cpu.vendor == XPMU_VENDOR_UNKNOWN)
		return format("%s", title);
	return format("%s (family 0x%x, model 0x%x, stepping %u)", title, cpu.family, cpu.model,
		      cpu.stepping);
}

static char *describe_table(void)
{
	int model;
	const struct xpmu_table *table = running_table(&model);

	return table && model >= 0 ? pmu_label(table, model) : format("none");
}

static char *describe_driver(void)
{
	char *name = host_read(PMU_DIRECTORY "/cpu/caps/pmu_name");
	char *text = name ? format("cpu (%s)", name) :
			    format(host_has(PMU_DIRECTORY "/cpu") ? "cpu" : "none");

	free(name);
	return text;
}

static char *describe_pmus(void)
{
	const struct xpmu_table *table;
	char *text = NULL;

	xpmu_for_each_table(table) {
		char *mode = host_read(PMU_DIRECTORY "/%s/caps/mode", table->name);
		char *model = host_read(PMU_DIRECTORY "/%s/caps/model", table->name);

		if (mode && model)
			append(&text, "\n", "%s%s%s (%s)", table->name, table->models ? ":" : "",
			       table->models ? model : "", mode);
		free(mode);
		free(model);
	}
	return text;
}

/* Returns whether the hardware and the kernel can count the table's events. */
static bool check_cpu(const struct xpmu_table *table, int model)
{
	const char *trouble;

	if (!table) {
		obstacle("unknown-cpu", "xpmu knows none of this CPU's counters",
			 "pick a table to study with -P, as in 'pmuctl list -P power9'");
		return false;
	}
	if (model == XPMU_COMPAT_MODE) {
		obstacle(
			"compat-mode",
			"the CPU runs in an older compatibility mode, in which the kernel misreads its event codes",
			"set the partition's processor compatibility mode to the CPU's own, and boot it again");
		return false;
	}

	trouble = host_driver_trouble(table);
	if (table->driverless)
		obstacle("browse-only", trouble,
			 "none: its table is browse-only, for 'pmuctl list', 'info' and 'check'");
	else if (trouble)
		obstacle(
			"no-driver", trouble,
			host_has(PMU_DIRECTORY "/cpu") ?
				"boot a newer kernel, with a native driver for this CPU" :
				"have the hypervisor pass the counters through, as QEMU does with '-cpu host,pmu=on'");
	return !trouble;
}

static bool needs_signature(void)
{
	return file_holds("/sys/module/module/parameters/sig_enforce", "Y") ||
	       file_holds("/sys/kernel/security/lockdown", "[integrity]") ||
	       file_holds("/sys/kernel/security/lockdown", "[confidentiality]");
}

/* Only UEFI machines have mokutil, and POWER is none. */
static const char *signature_fix(void)
{
	if (host_has("/sys/firmware/efi"))
		return "sudo mokutil --import /var/lib/dkms/mok.pub, reboot, then: sudo modprobe xpmu";
	return "set mok_signing_key and mok_certificate in /etc/dkms/framework.conf to a key that the kernel trusts, and install xpmu again";
}

/* Returns the module's state. Its absence is an obstacle only if @wanted. */
static char *check_module(const char *release, bool wanted)
{
	char *version = host_read(MODULE_DIRECTORY "/version"), *text;
	bool built;

	if (version) {
		text = format("loaded, version %s", version);
		free(version);
		return text;
	}

	text = format("/lib/modules/%s/modules.dep", release);
	built = file_holds(text, "xpmu.ko");
	free(text);
	if (wanted && !built)
		obstacle(
			"not-built",
			"the module is not built for this kernel; only perf's named events and 'pmuctl dump' need it",
			host_has("/var/lib/dkms/xpmu") ?
				"install this kernel's headers, then: sudo dkms autoinstall" :
				"in xpmu's source: sudo make install");
	else if (wanted && needs_signature())
		obstacle(
			"unsigned",
			"the module is not loaded, and this kernel rejects it unless it trusts the signature, as under Secure Boot",
			signature_fix());
	else if (wanted)
		obstacle(
			"not-loaded",
			"the module is not loaded; only perf's named events and 'pmuctl dump' need it",
			"sudo modprobe xpmu");
	return format(built ? "not loaded" : "not built for this kernel");
}

static void check_aliases(const struct xpmu_table *table)
{
	struct xpmu_cpu cpu;

	host_cpu(&cpu);
	if (!host_has(PMU_DIRECTORY "/%s", table->name))
		return;
	if (!host_has(PMU_DIRECTORY "/%s/events", table->name))
		obstacle("no-aliases", "the aliases are withdrawn, so perf does not know our names",
			 "echo 1 | sudo tee " ALIASES_PARAMETER);
	else if (cpu.isa >= 207) /* perf has lists of its own from POWER8 on */
		obstacle(
			"bare-names",
			"perf opens a bare name such as pm_cyc twice, as its own event and as ours, which takes two counters",
			"write PMU/NAME/, or withdraw our names:\necho 0 | sudo tee " ALIASES_PARAMETER);
}

static bool is_privileged(void)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[_LINUX_CAPABILITY_U32S_3] = {};

	syscall(SYS_capget, &header, data);
	return data[CAP_TO_INDEX(CAP_PERFMON)].effective & CAP_TO_MASK(CAP_PERFMON) ||
	       data[CAP_TO_INDEX(CAP_SYS_ADMIN)].effective & CAP_TO_MASK(CAP_SYS_ADMIN);
}

static void check_permissions(void)
{
	static const char *const limits[] = {
		"this user cannot count whole CPUs",
		"this user can count only user mode, and no whole CPUs",
		"some kernels, Debian's among them, let this user count nothing",
	};
	long level = host_read_number(0, "/proc/sys/kernel/perf_event_paranoid");
	char *problem;

	if (level < 1 || is_privileged())
		return;
	problem = format("perf_event_paranoid is %ld: %s", level,
			 limits[level > 3 ? 2 : level - 1]);
	obstacle("paranoid", problem, "sudo sysctl kernel.perf_event_paranoid=0");
	free(problem);
}

static int run(const struct arguments *arguments)
{
	struct libscols_table *facts = TABLE_NEW("status", fact_columns);
	struct libscols_line *row = table_add(facts, NULL);
	const struct xpmu_table *table;
	struct utsname kernel;
	bool counts;
	int model;

	if (arguments->n_words)
		fail("status takes no argument, but got '%s'", arguments->words[0]);
	if (options.pmu)
		selected_pmu();
	obstacles = TABLE_NEW("obstacles", obstacle_columns);
	uname(&kernel);
	table = host_table(&model);
	counts = check_cpu(table, model);

	cell_give(row, CPU, describe_cpu(table));
	cell_printf(row, KERNEL, "%s", kernel.release);
	cell_give(row, TABLE, describe_table());
	cell_give(row, DRIVER, describe_driver());
	cell_give(row, MODULE, check_module(kernel.release, table && model >= 0));
	cell_give(row, PMUS, describe_pmus());

	if (counts)
		check_aliases(table);
	check_permissions();
	if (host_watchdog_has_counter())
		obstacle("watchdog",
			 "the NMI watchdog holds a counter, so a full group opens but never runs",
			 "sudo sysctl kernel.nmi_watchdog=0");

	if (options.json) {
		print_json((struct libscols_table *[]){ facts, obstacles }, 2);
		return EXIT_SUCCESS;
	}
	print_records(facts);
	puts(scols_table_is_empty(obstacles) ? "\nNothing stands in the way." : "");
	print_records(obstacles);
	return EXIT_SUCCESS;
}

const struct command status_command = {
	.name = "status",
	.summary = "show the CPU, the module, and what stands in the way (default)",
	.help = "Usage: pmuctl [status]\n"
		"\n"
		"Shows the CPU, its native driver and our PMUs, then each obstacle to counting\n"
		"with the command that removes it.\n"
		"\n"
		"Examples:\n"
		"  pmuctl\n"
		"  pmuctl status --json\n",
	.run = run,
};
