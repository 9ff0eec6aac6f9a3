// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "machine/registers.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/procfs.h"

bool registers_of_context(int fd, pfarg_sinfo_t *registers)
{
	return !ioctl(fd, PFM_IOC_GET_REGISTERS, registers);
}

bool registers_available(pfarg_sinfo_t *registers)
{
	int fd = open(PFM_DEVICE, O_RDWR | O_CLOEXEC);
	bool known;

	if (fd < 0) {
		die_if_out_of_resources(PFM_DEVICE);
		return false;
	}
	known = registers_of_context(fd, registers);
	close(fd);
	return known;
}

char *registers_why_unavailable(unsigned int pmd)
{
	char *reason =
		read_line(MODULE_SYSFS "/pmu_desc/pmd%u/unavailable", pmd);

	if (reason && *reason)
		return reason;
	free(reason);
	return NULL;
}

unsigned int registers_find(const char *role, uint16_t numbers[MAX_REGISTERS])
{
	int count = pfm_find_registers(role, numbers, MAX_REGISTERS);

	if (count < 0)
		die("cannot find the registers with the role %s: %s", role,
		    pfm_reason());
	return count;
}

unsigned int registers_count(const char *role)
{
	uint16_t numbers[MAX_REGISTERS];

	return registers_find(role, numbers);
}

void registers_add_role(struct register_set *set, const char *role)
{
	uint16_t numbers[MAX_REGISTERS];
	unsigned int count = registers_find(role, numbers);

	for (unsigned int i = 0; i < count; i++)
		set->bits[numbers[i] / BITS_PER_WORD] |=
			BIT(numbers[i] % BITS_PER_WORD);
}

size_t registers_find_unavailable(struct unavailable **list)
{
	struct register_set counters = { 0 };
	struct unavailable *found = NULL;
	size_t count = 0;

	registers_add_role(&counters, PFM_ROLE_GENERAL_COUNTER);
	registers_add_role(&counters, PFM_ROLE_FIXED_COUNTER);
	for (unsigned int pmd = 0; pmd < MAX_REGISTERS; pmd++) {
		char *reason = register_bit(counters.bits, pmd) ?
				       registers_why_unavailable(pmd) :
				       NULL;

		if (reason)
			*append(found, count) =
				(struct unavailable){ pmd, reason };
	}
	*list = found;
	return count;
}
