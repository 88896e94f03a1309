// SPDX-License-Identifier: GPL-2.0

#include <unistd.h>

#include "foreign.h"
#include "host.h"
#include "names.h"

#if defined(__powerpc64__)

#include <sys/auxv.h>

void host_cpu(struct xpmu_cpu *cpu)
{
	unsigned long features = getauxval(AT_HWCAP2), pvr;

	/* The kernel emulates this, and gives the real one in any mode. */
	asm volatile("mfpvr %0" : "=r"(pvr));
	*cpu = (struct xpmu_cpu){ .vendor = XPMU_VENDOR_IBM, .pvr = pvr };
	if (features & PPC_FEATURE2_ARCH_3_1)
		cpu->isa = 310;
	else if (features & PPC_FEATURE2_ARCH_3_00)
		cpu->isa = 300;
	else if (features & PPC_FEATURE2_ARCH_2_07)
		cpu->isa = 207;
}

#elif defined(__x86_64__) || defined(__i386__)

#include <cpuid.h>

void host_cpu(struct xpmu_cpu *cpu)
{
	unsigned int signature = 0, vendor = 0, unused;

	__get_cpuid(0, &unused, &vendor, &unused, &unused);
	__get_cpuid(1, &signature, &unused, &unused, &unused);
	*cpu = (struct xpmu_cpu){
		.vendor = XPMU_VENDOR_OTHER_X86,
		.family = signature >> 8 & 0xf,
		.model = signature >> 4 & 0xf,
		.stepping = signature & 0xf,
	};
	if (vendor == signature_AMD_ebx)
		cpu->vendor = XPMU_VENDOR_AMD;
	else if (vendor == signature_INTEL_ebx)
		cpu->vendor = XPMU_VENDOR_INTEL;
	if (cpu->family == 0xf)
		cpu->family += signature >> 20 & 0xff;
	if (cpu->family >= 6)
		cpu->model |= signature >> 12 & 0xf0;
}

#else

void host_cpu(struct xpmu_cpu *cpu)
{
	*cpu = (struct xpmu_cpu){};
}

#endif

const struct xpmu_table *host_table(int *model)
{
	struct xpmu_cpu cpu;

	host_cpu(&cpu);
	return xpmu_identify(&cpu, model);
}

static char *read_file(const char *path_format, va_list args)
{
	char *path = vformat(path_format, args), *text = NULL;
	FILE *file = fopen(path, "re");
	size_t size = 0;
	ssize_t length;

	free(path);
	if (!file)
		return NULL;
	length = getdelim(&text, &size, '\0', file);
	fclose(file);
	if (length <= 0) {
		free(text);
		return NULL;
	}
	if (text[length - 1] == '\n')
		text[length - 1] = '\0';
	return text;
}

char *host_read(const char *path_format, ...)
{
	va_list args;
	char *text;

	va_start(args, path_format);
	text = read_file(path_format, args);
	va_end(args);
	return text;
}

long host_read_number(long otherwise, const char *path_format, ...)
{
	va_list args;
	long number;
	char *text;

	va_start(args, path_format);
	text = read_file(path_format, args);
	va_end(args);
	number = text ? strtol(text, NULL, 10) : otherwise;
	free(text);
	return number;
}

bool host_has(const char *path_format, ...)
{
	va_list args;
	char *path;
	bool found;

	va_start(args, path_format);
	path = vformat(path_format, args);
	va_end(args);
	found = !access(path, F_OK);
	free(path);
	return found;
}

const char *host_driver_trouble(const struct xpmu_table *table)
{
	struct xpmu_cpu cpu;

	if (table->driverless)
		return "Linux has no driver for this CPU's counters";
	if (!host_has(PMU_DIRECTORY "/cpu"))
		return "the kernel found no performance counters, as in most virtual machines";

	/* From ISA v3.0 on there is a generic driver, which knows no branches. */
	host_cpu(&cpu);
	if (cpu.isa >= 300 && !host_has(PMU_DIRECTORY "/cpu/events/branch-instructions"))
		return "this kernel has only the generic driver for this CPU, which knows other event codes";
	return NULL;
}

bool host_watchdog_has_counter(void)
{
	char *interrupts;
	bool own_timer;

	if (!host_read_number(0, "/proc/sys/kernel/nmi_watchdog"))
		return false;
	/* Most POWER kernels run the watchdog off a timer, and list that here. */
	interrupts = host_read("/proc/interrupts");
	own_timer = interrupts && strstr(interrupts, "WDG:");
	free(interrupts);
	return !own_timer;
}

void host_require_module(void)
{
	bool loaded = host_has(MODULE_DIRECTORY);
	const struct xpmu_pmu *pmu;
	const char *name;
	char *model;

	if (!loaded && !options.pmu)
		fail("the module is not loaded: run 'sudo modprobe xpmu'");

	pmu = selected_pmu();
	name = pmu->table->name;
	if (pmu->table == &tsc_table)
		fail("the module has no PMU %s; %s", name, no_table_advice(""));
	model = host_read(PMU_DIRECTORY "/%s/caps/model", name);
	if (!model && !loaded && selected_is_running())
		fail("the module is not loaded: run 'sudo modprobe xpmu'");
	if (!model)
		fail("the kernel has no PMU %s: %s the module with 'sudo modprobe xpmu browse=%s'",
		     name, loaded ? "reload" : "load",
		     options.pmu ? own_pmu_name(options.pmu) : name);
	if (options.pmu && strchr(options.pmu, ':') && strcmp(model, xpmu_model_name(pmu)) != 0)
		fail("the kernel has %s:%s, not %s", name, model, options.pmu);
	free(model);
}
