// SPDX-License-Identifier: MIT
/* Load latency, against the model's caches. Silicon picks loads at random. */
#include <sys/mman.h>

#include "../module/support/case.h"
#include "support/units.h"

#define LINE	  64
#define LINES	  20000
#define SLOWER	  100 /* than any cache */
#define LOADS	  97
#define FROM_DRAM 0xc

static const volatile char *array;

/* Each line is new to the caches the first time, and a hit the second. */
static void load_lines_twice(unsigned long lines)
{
	const volatile char *bytes = array;

	for (unsigned long i = 0; i < lines; i++) {
		(void)bytes[i * LINE + 8];
		(void)bytes[i * LINE + 16];
	}
}

static bool is_first_load(uint64_t address)
{
	uint64_t offset = address - (uintptr_t)array;

	return offset < LINES * LINE && offset % LINE == 8;
}

/* The caches go by linear address and are never flushed, so use a new one. */
static void map_array(void)
{
	const size_t size = 2 << 20, slots = 256;
	char *slab = mmap(NULL, slots * size, PROT_READ,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	must(slab == MAP_FAILED ? -1 : 0);
	array = slab + getpid() % slots * size;
}

static void sample_slow_loads(int fd, unsigned int reg, uint64_t period)
{
	map_array();
	pin_thread(0, 0);
	sample_precisely(fd, reg, SLOW_LOADS, period);
	write_pmc(fd, 0, PMC_LATENCY, SLOWER);
	load_on(fd, gettid());
}

CASE(slow_loads_in_a_ring)
{
	int fd = empty_ring_context(0, 0), count = 0;
	struct pfm_ring_smpl_hdr *rings = map_rings(fd);
	const struct pfm_ring_sample *sample;
	uint64_t last = 0;

	sample_slow_loads(fd, 3, LOADS);
	run_counted(fd, load_lines_twice, LINES);
	for (; (sample = next_sample(rings)); count++) {
		ASSERT_EQ(sample->flags, PFM_SAMPLE_PRECISE);
		ASSERT_TRUE(is_first_load(sample->data_addr));
		ASSERT_GT(sample->data_latency, SLOWER);
		ASSERT_EQ(sample->data_source, FROM_DRAM);
		if (last)
			ASSERT_EQ(sample->data_addr - last, LOADS * LINE);
		last = sample->data_addr;
	}
	EXPECT_EQ(count, LINES / LOADS);
}

CASE(slow_loads_in_records)
{
	int fd = pebs_context(0, 300, LOADS);
	const pfm_pebs_smpl_hdr_t *hdr = map_records(fd, 300);
	const pfm_pebs_nhm_smpl_entry_t *records = (const void *)(hdr + 1);

	sample_slow_loads(fd, 0, LOADS);
	run_counted(fd, load_lines_twice, LINES);
	ASSERT_EQ(hdr->count, LINES / (LOADS + 1));
	for (uint64_t i = 0; i < hdr->count; i++) {
		ASSERT_TRUE(is_first_load(records[i].daddr));
		ASSERT_GT(records[i].latency, SLOWER);
		ASSERT_EQ(records[i].dsrc_enc, FROM_DRAM);
	}
}

CASE(the_threshold_chooses_what_is_counted)
{
	int fd = new_context(0);

	sample_slow_loads(fd, 1, 0);
	run_counted(fd, load_lines_twice, LINES);
	EXPECT_WITHIN(read_pmd(fd, 0, 1), LINES, 10);

	write_pmd(fd, 0, 1, 0);
	write_pmc(fd, 0, PMC_LATENCY, 3);
	run_counted(fd, load_lines_twice, LINES);
	EXPECT_WITHIN(read_pmd(fd, 0, 1), 2 * LINES, 10);

	write_pmd(fd, 0, 1, 0);
	write_pmc(fd, 0, PMC_LATENCY, UINT16_MAX);
	run_counted(fd, load_lines_twice, LINES);
	EXPECT_EQ(read_pmd(fd, 0, 1), 0);
}

TEST_HARNESS_MAIN
