// SPDX-License-Identifier: MIT
/*
 * usage: names-generic [KIND]
 *
 * Each of perf's generic names selects the event that Linux's driver selects for it,
 * and counts the same. The msr driver shows what Linux has programmed. On a
 * hybrid, KIND is the number of a kind of core, and on the model that of its CPU too.
 */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include <perfmon/pfmlib_events.h>
#include <selftest.h>

#include "../machines/support/msr.h"
#include "kselftest.h"

#define MSR_OFFCORE 0x1a6
#define SELECT_HOST (1ull << 41)
#define TURNS	    1000000

/* These bits of a select do not say which event it is. */
#define NOT_THE_EVENT                                                     \
	(SELECT_USER | SELECT_KERNEL | SELECT_INTERRUPT | SELECT_ENABLE | \
	 SELECT_HOST)

static const char *const hardware[] = {
	[PERF_COUNT_HW_CPU_CYCLES] = "cpu-cycles",
	[PERF_COUNT_HW_INSTRUCTIONS] = "instructions",
	[PERF_COUNT_HW_CACHE_REFERENCES] = "cache-references",
	[PERF_COUNT_HW_CACHE_MISSES] = "cache-misses",
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = "branch-instructions",
	[PERF_COUNT_HW_BRANCH_MISSES] = "branch-misses",
	[PERF_COUNT_HW_BUS_CYCLES] = "bus-cycles",
	[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND] = "stalled-cycles-frontend",
	[PERF_COUNT_HW_STALLED_CYCLES_BACKEND] = "stalled-cycles-backend",
	[PERF_COUNT_HW_REF_CPU_CYCLES] = "ref-cycles",
};

/* These are in the order of perf_event.h. */
static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB",
				      "iTLB",	   "branch",	"node" };
static const char *const operations[][2] = {
	{ "loads", "load-misses" },
	{ "stores", "store-misses" },
	{ "prefetches", "prefetch-misses" },
};

/* On some processors we have these though perf has not. */
static const char beyond_perf[] =
	" L1-dcache-loads L1-dcache-load-misses L1-dcache-stores dTLB-load-misses ";

/* What one tool makes of a name. @selector is 0 if it refuses the name. */
struct result {
	uint64_t selector, offcore, count;
};

/* This is the kind of core that is tested, and its CPU. */
static unsigned int cpu;
static struct pfm_kind kind;

static bool is_offcore(uint64_t selector)
{
	return this_pmu()->family == PMU_INTEL &&
	       (selector == 0x01b7 || selector == 0x012a);
}

/* On a hybrid, perf_event takes the type of the kind's PMU in an event's upper half. */
static uint64_t type_of_kind(void)
{
	char path[96], type[16] = "";
	FILE *file;

	if (!strcmp(kind.name, "cpu"))
		return 0;
	snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s/type",
		 kind.name);
	file = fopen(path, "r");
	must(file && fgets(type, sizeof(type), file) ? fclose(file) : -1);
	return strtoull(type, NULL, 10) << 32;
}

/* On P6 an idle select 0 holds the enable bit of both. */
static uint64_t running_selector(void)
{
	static const uint64_t on_fixed[] = { 0x00c0, 0x003c, 0x0300 };

	for (unsigned int n = 0; n < this_pmu()->nr_general; n++) {
		uint64_t select = read_msr(cpu, msr_of_pmc(n));

		if (select & SELECT_ENABLE && select & SELECT_USER)
			return select & ~NOT_THE_EVENT;
	}
	for (unsigned int n = 0;
	     n < this_pmu()->nr_fixed && n < ARRAY_SIZE(on_fixed); n++)
		if (read_msr(cpu, msr_of_pmc(PMC_FIXED)) & FIXED_USER(n))
			return on_fixed[n];
	return UINT64_MAX;
}

static struct result by_perf(uint32_t type, uint64_t config)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = type,
		.config = config | type_of_kind(),
		.exclude_kernel = true,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	struct result result = { 0 };
	uint64_t before;

	if (fd < 0)
		return result;
	result.selector = running_selector();
	if (is_offcore(result.selector))
		result.offcore = read_msr(cpu, MSR_OFFCORE);
	must(read(fd, &before, sizeof(before)));
	touch(TURNS);
	must(read(fd, &result.count, sizeof(result.count)));
	result.count -= before;
	close(fd);
	return result;
}

static struct result by_us(const char *name)
{
	struct pfm_counters counters;
	struct result result = { 0 };
	char text[96];
	int fd;

	snprintf(text, sizeof(text), "%s/%s/", kind.name, name);
	fd = pfm_open_events(text, 0, &counters);
	if (fd < 0)
		return result;
	load_on(fd, gettid());
	must(pfm_start(fd, NULL));
	result.selector = running_selector();
	if (is_offcore(result.selector))
		result.offcore = read_msr(cpu, MSR_OFFCORE);
	must(pfm_stop(fd));
	write_pmd(fd, 0, counters.pmds[0].reg_num, 0);
	run_counted(fd, touch, TURNS);
	result.count = read_pmd(fd, 0, counters.pmds[0].reg_num);
	close(fd);
	return result;
}

/* Linux 7 has corrected the offcore responses of these cores, and we follow that. */
static bool is_corrected(const char *name)
{
	return strstr("golden_cove lion_cove gracemont skymont",
		      *kind.core ? kind.core : "?") &&
	       (!strncmp(name, "LLC-", 4) || !strncmp(name, "node-", 5));
}

/*
 * The calls around the loop differ by some tens of instructions. AMD's northbridge
 * also counts the system calls, and the other CPUs.
 */
static bool agree(const struct result *perf, const struct result *ours)
{
	uint64_t apart = perf->count > ours->count ? perf->count - ours->count :
						     ours->count - perf->count;
	bool is_northbridge = this_pmu()->family == PMU_AMD &&
			      (perf->selector & 0xe0) == 0xe0;
	/* On recent cores, Linux lets fixed counter 2 stand in for this selector. */
	bool is_stand_in = perf->selector == 0x0300 && ours->selector == 0x013c;

	return (perf->selector == ours->selector || is_stand_in) &&
	       perf->offcore == ours->offcore &&
	       apart <= (is_northbridge ? perf->count / 100 : 200);
}

struct generic {
	char name[32];
	struct result perf;
};

static void judge(const struct generic *g)
{
	struct result ours = by_us(g->name);
	char word[sizeof(g->name) + 2];
	bool ok;

	snprintf(word, sizeof(word), " %.31s ", g->name);
	if (is_corrected(g->name))
		ok = ours.selector == g->perf.selector ||
		     !strncmp(g->name, "node-", 5);
	else if (!g->perf.selector)
		ok = !ours.selector || strstr(beyond_perf, word);
	else if (!ours.selector)
		ok = strstr(pfm_event_reason(),
			    "which perfmon does not drive") ||
		     strstr(pfm_event_reason(), "which is not available");
	else
		ok = agree(&g->perf, &ours);
	ksft_test_result(ok,
			 "%s: perf has %#" PRIx64 ", %#" PRIx64
			 " and counts %" PRIu64 "; we have %#" PRIx64
			 ", %#" PRIx64 " and count %" PRIu64 "\n",
			 g->name, g->perf.selector, g->perf.offcore,
			 g->perf.count, ours.selector, ours.offcore,
			 ours.count);
}

int main(int argc, char **argv)
{
	static struct generic all[ARRAY_SIZE(hardware) + 6 * ARRAY_SIZE(caches)];
	struct generic *g = all;

	ksft_print_header();
	ksft_set_plan(ARRAY_SIZE(all) + 1);
	cpu = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
	must(pfm_get_kind(cpu, &kind));
	pin_thread(0, (int)cpu);
	for (size_t i = 0; i < ARRAY_SIZE(hardware); i++, g++) {
		snprintf(g->name, sizeof(g->name), "%s", hardware[i]);
		g->perf = by_perf(PERF_TYPE_HARDWARE, i);
	}
	for (size_t i = 0; i < 6 * ARRAY_SIZE(caches); i++, g++) {
		size_t cache = i / 6, operation = i % 6 / 2, result = i % 2;

		snprintf(g->name, sizeof(g->name), "%s-%s", caches[cache],
			 operations[operation][result]);
		g->perf = by_perf(PERF_TYPE_HW_CACHE,
				  cache | operation << 8 | result << 16);
	}

	ksft_test_result(all[PERF_COUNT_HW_INSTRUCTIONS].perf.count >=
				 TURNS * TOUCH_INSNS,
			 "perf counts on this processor\n");
	for (g = all; g < all + ARRAY_SIZE(all); g++)
		judge(g);
	ksft_finished();
}
