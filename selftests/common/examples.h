/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A group on either side of each rule. The host checks the solver against
 * them, and the guests check them against the native drivers.
 */
#ifndef SELFTESTS_EXAMPLES_H
#define SELFTESTS_EXAMPLES_H

#include <xpmu/solver.h>

struct example {
	const char *pmus; /* each PMU[:MODEL] that it holds for, between spaces */
	const char *rule; /* that the last member breaks, or "ok" */
	u16 flags; /* of every member */
	struct xpmu_member member[7]; /* up to a code of 0 */
};

#define TASK XPMU_PER_TASK
#define CPU 0
#define ANY (XPMU_PER_TASK | XPMU_RELAXED)
#define USER (XPMU_EXCLUDE_KERNEL | XPMU_EXCLUDE_HV)
#define READY (XPMU_PER_TASK | XPMU_EBB_READY)
#define EBB BIT_ULL(63)
#define BHRB BIT_ULL(62)

#define P5 " power5p "
#define P8 " power8 "
#define P9 " power9 "
#define P10 " power10 "
#define AMD_FAMILIES " amd_k7 amd_k8 amd_fam10h "
#define INTEL_P4 " intel_p4 "
#define INTEL_P5 " intel_p5 "
#define INTEL_P6 " intel_p6 "

/* Linux's index of a Pentium 4 event, with one bit of its mask */
#define P4_CODE(index, bit) ((u64)(index) << 57 | BIT_ULL(41 + (bit)) | 0xf00031000)

/* clang-format off */
static const struct example examples[] = {
	/* Counters */
	{ P8 P9 P10, "counter", TASK, { { 0x100f2 }, { 0x100f8 } } },
	{ P8 P9 P10, "ok", TASK, { { 0x4080 }, { 0x4080 }, { 0x100f2 }, { 0x400f6 } } },
	{ P8 P9 P10, "counters", TASK, { { 0x4080 }, { 0x4080 }, { 0x4080 }, { 0x4080 }, { 0x100f2 } } },
	{ P8 P9 P10, "ok", TASK, { { 0x4080 }, { 0x4080 }, { 0x4080 }, { 0x4080 }, { 0x1e }, { 0x2 } } },
	{ P8 P9 P10, "counters", TASK, { { 0x1e }, { 0x1e }, { 0x1e }, { 0x2 }, { 0x2 }, { 0x2 }, { 0x2 } } },
	{ P8 P9 P10, "wired_counter", TASK, { { 0x500f2 } } },
	{ P8 P9 P10, "wired_counter", TASK, { { 0x700f4 } } },

	/* Alternatives: until POWER10, cycles reach PMC6 only for a task */
	{ P8 P9, "counters", CPU, { { 0x4080 }, { 0x4080 }, { 0x4080 }, { 0x4080 }, { 0x1e } } },
	{ P10, "ok", CPU, { { 0x4080 }, { 0x4080 }, { 0x4080 }, { 0x4080 }, { 0x1e }, { 0x2 } } },
	{ P8 P9, "ok", CPU, { { 0x200f4 }, { 0x200f4 }, { 0x400fa }, { 0x400fa } } },
	{ P8 P9, "ok", CPU, { { 0x200f2 }, { 0x200f2 } } },
	{ P8 P9, "ok", CPU, { { 0x20036 }, { 0x20036 } } },
	{ P8 P9, "ok", CPU, { { 0x3e054 }, { 0x3e054 } } },
	{ P10, "counter", CPU, { { 0x200f2 }, { 0x200f2 } } },
	{ P8, "ok", CPU, { { 0x10134 }, { 0x10134 }, { 0x4000a } } },
	{ P8, "ok", CPU, { { 0x10138 }, { 0x10138 }, { 0x2013c }, { 0x2013c } } },
	{ P8, "ok", CPU, { { 0x18082 }, { 0x18082 } } },
	{ P8, "ok", CPU, { { 0x1d14e }, { 0x1d14e } } },
	{ P8, "ok", CPU, { { 0x1e054 }, { 0x1e054 } } },

	/* Equal codes that the driver does not know: through the module, these open */
	{ P8 P9 P10, "counter", CPU, { { 0x400f6 }, { 0x40002 } } },
	{ P10, "counter", CPU, { { 0x100f0 }, { 0x100fe } } },
	{ P10, "counter", CPU, { { 0x200f4 }, { 0x200f2 } } },
	{ P9, "pmc4_partner", CPU, { { 0x36880 } } },

	/* Codes that mean nothing */
	{ P8 P9, "undefined_bits", TASK, { { 0x102f2 } } },
	{ P8, "undefined_bits", TASK, { { 0x40000000100f2 } } },
	{ P9, "undefined_bits", TASK, { { 0x100000000100f2 } } },
	{ P8, "hypervisor_selector", TASK, { { 0x117080 } } },
	{ P8, "ok", TASK, { { 0x818080 } } },
	{ P9 P10, "reserved_sampling", TASK, { { 0x30100f2 } } },
	{ P9 P10, "reserved_sampling", TASK, { { 0x1e0100f2 } } },
	{ P9, "reserved_sampling", TASK, { { 0xc0100f2 } } },
	{ P10, "reserved_sampling", TASK, { { 0x100100f2 } } },
	{ P9 P10, "reserved_threshold", TASK, { { 0x0f000100f2 } } },
	{ P9 P10, "reserved_threshold", TASK, { { 0xf0000100f2 } } },
	{ " power9:dd2.1 ", "blacklist", TASK, { { 0x100f4 } } },
	{ " power9:dd2.2 ", "blacklist", TASK, { { 0x4c15e } } },
	{ " power9:dd2.2 power9:other ", "ok", TASK, { { 0x100f4 } } },

	/* Selectors */
	{ P8, "l1_qualifier", TASK, { { 0x51c040 }, { 0x62c040 } } },
	{ P8, "ok", TASK, { { 0x51c040 }, { 0x22e040 } } },
	{ P8, "l1_qualifier", TASK, { { 0x1c042 }, { 0x64c04c } } },
	{ P8, "l1_qualifier", TASK, { { 0x534042 }, { 0x14042 } } },
	{ P8, "l1_qualifier", TASK, { { 0x10054 }, { 0x62c040 } } },
	{ P8, "l1_qualifier", TASK, { { 0x1e }, { 0xe0052404c }, { 0xe0003404c } } },
	{ P8, "l1_qualifier", TASK, { { 0x524046 }, { 0x10062, .flags = XPMU_DISABLED }, { 0x401e8 }, { 0x44040 } } },
	{ P8, "ok", TASK, { { 0x20054 }, { 0x61c040 }, { 0x3d040 } } },
	{ P9 P10, "l1_qualifier", TASK, { { 0x11c040 }, { 0x2c040 } } },
	{ P8 P9 P10, "ok", TASK, { { 0x11c040 }, { 0x600f4 }, { 0x500fa } } },
	{ P8 P9 P10, "sampling_mode", TASK, { { 0x1010132 }, { 0x20114 } } },
	{ P8 P9 P10, "ok", TASK, { { 0x1010132 }, { 0x20014 } } },
	{ P10, "radix_scope", TASK, { { 0x14242 }, { 0x24042 } } },
	{ P10, "cache_selector", TASK, { { 0x10000016080 }, { 0x26080 } } },
	{ P10, "ok", TASK, { { 0x10000017080 }, { 0x126080 }, { 0x300f0 } } },

	/* Thresholds and fabric matches */
	{ P8, "threshold", TASK, { { 0x67200301ea }, { 0x100f2 } } },
	{ P9 P10, "ok", TASK, { { 0x67200301ea }, { 0x100f2 } } },
	{ P8 P9 P10, "threshold", TASK, { { 0x67200301ea }, { 0xde200101e8 } } },
	{ P8 P9, "threshold_value", TASK, { { 0x9f00200100f2 } } },
	{ P8 P9, "ok", TASK, { { 0xa000200100f2 } } },
	{ P8, "threshold_value", TASK, { { 0x8000000100f2 } } },
	{ P9, "ok", TASK, { { 0x8000000100f2 } } },
	{ P10, "threshold", TASK, { { 0x200100f2, 255 }, { 0x20020014, 254 } } },
	{ P10, "threshold", TASK, { { 0x200100f2, 256 }, { 0x20020014, 64 } } },
	{ P10, "ok", TASK, { { 0x200100f2, 256 }, { 0x20020014, 259 } } },
	{ P10, "ok", TASK, { { 0x200100f2, 261120 }, { 0x20020014, 1 << 20 } } },
	{ P8, "fabric_match", TASK, { { 0x100030156 }, { 0x20004f152 } } },
	{ P8, "ok", TASK, { { 0x800100030157 }, { 0x10004f152 }, { 0x100f2 } } },

	/* Event-based branches */
	{ P8 P9 P10, "ok", READY, { { EBB | BHRB | 0x100f2 }, { EBB | 0x600f4 } } },
	{ P8 P9 P10, "ebb", READY, { { EBB | 0x100f2 }, { 0x20014 } } },
	{ P8 P9 P10, "ebb_counter", READY, { { EBB | 0x1e } } },
	{ P8 P9 P10, "ebb_attributes", TASK, { { EBB | 0x100f2 } } },
	{ P8 P9 P10, "ebb_attributes", XPMU_EBB_READY, { { EBB | 0x100f2 } } },
	{ P8 P9 P10, "bhrb", TASK, { { BHRB | 0x100f2 } } },
	{ P8 P9 P10, "branch_filter", READY, { { EBB | BHRB | 0x100f2 }, { EBB | BHRB | BIT_ULL(60) | 0x20014 } } },

	/* POWER9's L2 and L3 events, and the driver's two faults with them */
	{ P9, "pmc4_partner", TASK, { { 0x16080 } } },
	{ P9, "ok", TASK, { { 0x46080 }, { 0x16080 }, { 0x126880 } } },
	{ P9, "cache_selector", TASK, { { 0x46080 }, { 0x16082 } } },
	{ P9, "pmc4_partner", TASK, { { 0x100f2 }, { 0x46080, .flags = XPMU_DISABLED }, { 0x26080 } } },
	{ P9, "pmc4_partner", TASK, { { 0x200f2 }, { 0x200f4 }, { 0x260b6 } } },
	{ P9, "no_alternatives", TASK, { { 0x46086 }, { 0x26086 }, { 0x200f2 } } },
	{ P9, "no_alternatives", TASK, { { 0x200f2 }, { 0x46086 }, { 0x26086 } } },
	{ P9, "ok", TASK, { { 0x200f4 }, { 0x200f4 }, { 0x46086 }, { 0x16086 } } },

	/* The drivers forget a disabled sibling */
	{ P8 P9 P10, "counter", TASK, { { 0x20014 }, { 0x100f2, .flags = XPMU_DISABLED }, { 0x100f8 } } },
	{ P5, "counter", ANY, { { 0x7f }, { 0x10007f, .flags = XPMU_DISABLED }, { 0x10007e } } },

	/* POWER5+: IBM's groups */
	{ P5, "ok", TASK, { { 0x100005 }, { 0x100009 }, { 0x300009 }, { 0xf }, { 0x500009 }, { 0x100005 } } },
	{ P5, "ok", TASK, { { 0x600005 }, { 0x400009 } } },
	{ P5, "group_table", TASK, { { 0xf }, { 0xf }, { 0xf } } },
	{ P5, "group_table", TASK, { { 0xc0 }, { 0x100c0 } } },
	{ P5, "group_table", TASK, { { 0x7f }, { 0x7f } } },
	{ P5, "ok", TASK, { { 0x7f } } },
	{ P5, "ok", TASK, { { 0x7f, .flags = XPMU_RELAXED }, { 0x7f } } },

	/* POWER5+: PMC5 and PMC6 */
	{ P5, "wired_counter", ANY, { { 0x500005 } } },
	{ P5, "wired_counter", ANY, { { 0x100600005 } } },
	{ P5, "ok", ANY | USER, { { 0x100600005 } } },
	{ P5, "shared_counter", ANY, { { 0x600005 }, { 0x600005 } } },
	{ P5, "shared_counter", ANY, { { 0x100009 }, { 0x500009 }, { 0x600005, .flags = USER } } },
	{ P5, "ok", ANY | USER, { { 0x500009 } } },
	{ P5, "limited_counter", USER, { { 0x500009 } } },
	{ P5, "limited_counter", XPMU_SAMPLING, { { 0x500009 } } },
	{ P5, "ok", ANY, { { 0x7f }, { 0x7f }, { 0x7f }, { 0x7f }, { 0xf }, { 0x200009 } } },
	{ P5, "counters", ANY | USER, { { 0x7f }, { 0x7f }, { 0x7f }, { 0x7f }, { 0xf } } },
	{ P5, "exclusions", ANY, { { 0x7f, .flags = USER }, { 0x7f } } },
	{ P5, "ok", ANY, { { 0x7f, .flags = USER }, { 0xf }, { 0x100009 } } },

	/* POWER5+: the event bus */
	{ P5, "bus_source", ANY, { { 0xd00c0 } } },
	{ P5, "bus_source", ANY, { { 0x840c0 } } },
	{ P5, "bus_source", ANY, { { 0x531e3 } } },
	{ P5, "bus_byte0", ANY, { { 0xc00c0 }, { 0xc40c0 } } },
	{ P5, "bus_byte1", ANY, { { 0x810c0 }, { 0xc10c0 } } },
	{ P5, "bus_byte2", ANY, { { 0x820c0 }, { 0xc20c0 } } },
	{ P5, "bus_byte3", ANY, { { 0x830c0 }, { 0xc30c0 } } },
	{ P5, "ok", ANY, { { 0x100c1 }, { 0x600c2 }, { 0x10c0 } } },
	{ P5, "ttm0", ANY, { { 0xc0 }, { 0x210c0 } } },
	{ P5, "ttm0", ANY, { { 0x300c0 }, { 0x210c0 } } },
	{ P5, "ttm1", ANY, { { 0x400c0 }, { 0x710c0 } } },
	{ P5, "multiplexers", ANY, { { 0xc0 }, { 0x110c0 }, { 0x420c0 } } },
	{ P5, "l2_selector", ANY, { { 0x700c0 }, { 0x711c2 } } },
	{ P5, "l3_selector", ANY, { { 0x700c3 }, { 0x711c5 } } },
	{ P5, "memory_selector", ANY, { { 0x700c6 }, { 0x714c6 } } },
	{ P5, "fabric_selector", ANY, { { 0x700c7 }, { 0x711c7 } } },
	{ P5, "ok", ANY, { { 0x700c0 }, { 0x711c3 }, { 0x722c6 }, { 0x733c7 } } },
	{ P5, "ok", ANY, { { 0x1c30a1 }, { 0x1c30a3 }, { 0x2c3087 }, { 0x2c3097 } } },
	{ P5, "ok", ANY, { { 0x800c4 }, { 0xc00c0 } } },
	{ P5, "ok", ANY, { { 0x400002 }, { 0x40007f } } },
	{ P5, "ok", ANY, { { 0x323087 }, { 0x30007f }, { 0x20007f } } },
	{ P5, "ok", ANY, { { 0x441084 }, { 0x40007f } } },
	{ P5, "ok", ANY, { { 0xc50c6 }, { 0x810c0 } } },
	{ P5, "counter", ANY, { { BIT_ULL(63) | 0x1c30a1 }, { 0x10007f } } },

	/* x86 */
	{ AMD_FAMILIES, "ok", TASK, { { 0x76 }, { 0xc0 }, { 0x40 }, { 0x41 } } },
	{ AMD_FAMILIES, "counters", TASK, { { 0x76 }, { 0xc0 }, { 0x40 }, { 0x41 }, { 0xc2 } } },
	{ AMD_FAMILIES, "counters", CPU, { { 0x76 }, { 0xc0, .flags = XPMU_DISABLED }, { 0x40 }, { 0x41 }, { 0xc2 } } },
	{ " amd_k7 amd_k8 ", "wide_number", TASK, { { 0x1000000c0 } } },
	{ " amd_fam10h:b ", "revision", TASK, { { 0x1000001c0 } } },
	{ " amd_fam10h:c amd_fam10h:d ", "ok", TASK, { { 0x1000001c0 } } },
	{ " amd_k8:b ", "revision", TASK, { { 0x4e5 } } },
	{ INTEL_P6, "ok", TASK, { { 0x79 }, { 0xc1 } } },
	{ INTEL_P6, "ok", TASK, { { 0x10 }, { 0x11 } } },
	{ INTEL_P6, "counter", TASK, { { 0x10 }, { 0x14 } } },
	{ INTEL_P6, "counter", TASK, { { 0x12 }, { 0x13 } } },
	{ INTEL_P6 INTEL_P5, "counters", TASK, { { 0x3 }, { 0x4 }, { 0x5 } } },
	{ INTEL_P6 INTEL_P5, "counters", CPU, { { 0x3 }, { 0x4, .flags = XPMU_DISABLED }, { 0x5 } } },
	{ " intel_p6:ppro ", "model", TASK, { { 0xb0 } } },
	{ INTEL_P5, "undefined_bits", TASK, { { 0x10000 } } },
	{ " intel_p5:classic ", "model", TASK, { { 0x2a } } },
	{ " intel_p5:mmx ", "ok", TASK, { { 0x12a }, { 0x2a } } },
	{ " intel_p5:mmx ", "counter", TASK, { { 0x2a }, { 0x2b } } },
	{ INTEL_P4, "refused_metric", TASK, { { 0x20f00033080 } } },
	{ INTEL_P4, "unknown_event", TASK, { { P4_CODE(63, 0) } } },
	{ INTEL_P4, "refused_mask", TASK, { { P4_CODE(0, 15) } } },
	{ INTEL_P4, "needs_mask", TASK, { { 0xf00031000 } } },
	{ INTEL_P4, "no_comparison", TASK, { { P4_CODE(0, 0) | BIT(24) } } },
	{ INTEL_P4, "no_cause", TASK, { { P4_CODE(37, 0) } } },
	{ " intel_p4:northwood ", "model", TASK, { { P4_CODE(45, 0) } } },
	{ INTEL_P4, "TC_ESCR0", TASK, { { P4_CODE(0, 0) }, { P4_CODE(0, 1) } } },
	{ INTEL_P4, "counter", TASK, { { P4_CODE(1, 0) }, { P4_CODE(2, 0) } } },
	{ INTEL_P4, "counter", CPU, { { P4_CODE(0, 0) }, { P4_CODE(1, 0), .flags = XPMU_DISABLED }, { P4_CODE(2, 0) } } },
};
/* clang-format on */

static inline bool example_holds_for(const struct example *example, const struct xpmu_pmu *pmu)
{
	char name[32], model[32];

	snprintf(name, sizeof(name), " %s ", pmu->table->name);
	snprintf(model, sizeof(model), " %s:%s ", pmu->table->name, xpmu_model_name(pmu));
	return strstr(example->pmus, name) || strstr(example->pmus, model);
}

/* The x86 drivers have no such rules: they program whatever they are given. */
static inline bool finds_code_meaningless(const struct xpmu_rule *rule)
{
	static const char *const names[] = { "revision",   "model",	    "wide_number",
					     "needs_mask", "no_comparison", "no_cause" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(rule->name, names[i]))
			return true;
	}
	return false;
}

/* Returns the number of members. */
static inline unsigned int example_group(const struct example *example, struct xpmu_member *group)
{
	unsigned int n;

	for (n = 0; n < ARRAY_SIZE(example->member) && example->member[n].code; n++) {
		group[n] = example->member[n];
		group[n].flags |= example->flags;
	}
	return n;
}

#endif
