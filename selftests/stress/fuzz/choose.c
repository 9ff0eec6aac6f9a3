// SPDX-License-Identifier: MIT
/* Random choices: mostly sensible, so that calls get far, and sometimes not. */
#include <fcntl.h>
#include <sys/ioctl.h>

#include "fuzz.h"

#define KTHREADD 2

static __thread uint64_t state;
static __thread int favourite;
static struct pfarg_sinfo registers;

void choose_from(uint64_t seed)
{
	state = seed;
}

/* SplitMix64: neighbouring seeds give unrelated sequences. */
uint64_t any_bits(void)
{
	uint64_t bits = state += 0x9e3779b97f4a7c15;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

unsigned int below(unsigned int n)
{
	return (uint32_t)any_bits() % n;
}

static uint64_t few_bits(void)
{
	uint64_t bits = any_bits();

	return bits & any_bits();
}

uint32_t some_flags(uint32_t known)
{
	return one_in(64) ? 1u << below(32) : few_bits() & known;
}

/* Close to a power of two, or to its negative: where widths and signs change. */
uint64_t some_value(void)
{
	uint64_t value = 1ull << one_of(0, 0, 16, 31, 32, 40, 47, 48, 63);

	if (one_in(4))
		return any_bits();
	value += (int)below(5) - 2;
	return one_in(2) ? value : -value;
}

uint32_t some_sharing(void)
{
	return PFM_FL_SHARE | one_of(0, 0, PFM_FL_PRIORITY, PFM_FL_SEPARABLE);
}

uint64_t some_period(void)
{
	if (one_in(8))
		return some_value();
	if (one_in(32))
		return -(uint64_t)(1 + below(64));
	return -(uint64_t)(500 + below(one_in(2) ? 2000 : 20000));
}

void learn_registers(void)
{
	int fd = must(open(PFM_DEVICE, O_RDWR));

	must(ioctl(fd, PFM_IOC_GET_REGISTERS, &registers));
	close(fd);
	/* Ask now, so that no step makes the system calls for it. */
	this_pmu();
}

static uint16_t some_register(const uint64_t available[PFM_PMD_BV])
{
	unsigned int count = 0, reg = 0;

	if (one_in(64))
		return one_in(3) ? below(PFM_BPL) :
				   one_of(PFM_BPL - 1, PFM_BPL, PFM_MAX_PMDS,
					  UINT16_MAX);
	if (one_in(2))
		return below(2);
	for (unsigned int word = 0; word < PFM_PMD_BV; word++)
		count += __builtin_popcountll(available[word]);
	for (unsigned int n = below(count);
	     !has_register(available, reg) || n--;)
		reg++;
	return reg;
}

uint16_t some_pmc(void)
{
	return some_register(registers.sif_avail_pmcs);
}

uint16_t some_pmd(void)
{
	return some_register(registers.sif_avail_pmds);
}

/* @bitmap must be empty. */
void some_pmds(uint64_t bitmap[PFM_PMD_BV])
{
	if (!one_in(4))
		bitmap[0] = below(4);
	else if (one_in(16))
		bitmap[0] = any_bits();
	else
		for (unsigned int word = 0; word < PFM_PMD_BV; word++)
			bitmap[word] = few_bits() &
				       registers.sif_avail_pmds[word];
}

uint64_t some_control(unsigned int pmc)
{
	uint64_t select = event_select(below(EVENT_CYCLES + 1));

	if (one_in(8))
		return one_in(2) ? any_bits() : 0;
	if (this_pmu()->nr_fixed && pmc == PMC_FIXED)
		return any_bits() & (one_in(4) ? 0x7777 : 0x2222);
	if (pmc >= this_pmu()->nr_general && one_in(2))
		return few_bits();
	if (one_in(8))
		select ^= below(0x10000);
	if (one_in(8))
		select |= one_in(4) ? SELECT_ANY : SELECT_KERNEL;
	return select;
}

uint16_t some_set(void)
{
	if (one_in(32))
		return one_of(7, PFM_MAX_SETS, UINT16_MAX);
	return one_in(4) ? below(3) : 0;
}

uint32_t some_member(void)
{
	return one_of(1, 1, 2, 3, 4, 0, PFM_MEMBER_SELF, PFM_MEMBER_SELF - 1);
}

pid_t some_player(void)
{
	return __atomic_load_n(&board->seats[below(NR_SEATS)], __ATOMIC_RELAXED) ?:
		       gettid();
}

/* Never a process outside the round, where a context could stay for good. */
uint32_t some_target(void)
{
	if (one_in(16))
		return one_of(0, KTHREADD, INT32_MAX, UINT32_MAX);
	return one_in(2) ? gettid() : some_player();
}

void favour_slot(int fd)
{
	favourite = fd;
}

int some_slot(void)
{
	int fd = FD_SLOTS + below(NR_SLOTS);

	return one_in(2) && favourite ? favourite : fd;
}
