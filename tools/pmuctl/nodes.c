// SPDX-License-Identifier: GPL-2.0
/* AMD's northbridge events, which all cores of a node count together. */

#include "host.h"
#include "spec.h"

#define ONE_CPU CPU_DIRECTORY "/cpu%ld"

bool spec_is_per_node(const struct spec *spec)
{
	return xpmu_is_per_node(selected_pmu()->table, spec->code);
}

/*
 * A node is the cores that share an L3 cache, or without one, a package. NUMA
 * nodes will not do: firmware may merge them. Returns -1 for an offline CPU.
 */
long first_of_node(long cpu)
{
	long package = host_read_number(-1, ONE_CPU "/topology/core_siblings_list", cpu);

	return host_read_number(package, ONE_CPU "/cache/index3/shared_cpu_list", cpu);
}

char *node_cpus(void)
{
	char *list = NULL;

	for (long cpu = 0; host_has(ONE_CPU, cpu); cpu++) {
		if (first_of_node(cpu) == cpu)
			append(&list, ",", "%ld", cpu);
	}
	if (!list)
		fail("cannot read the CPUs' topology in /sys");
	return list;
}
