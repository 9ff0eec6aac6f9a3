// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "machine/registers.h"
#include "util/base.h"
#include "util/procfs.h"

bool registers_available(pfarg_sinfo_t *registers)
{
	int fd = open(PFM_DEVICE, O_RDWR | O_CLOEXEC);
	bool known;

	if (fd < 0) {
		die_if_out_of_resources(PFM_DEVICE);
		return false;
	}
	known = !ioctl(fd, PFM_IOC_GET_REGISTERS, registers);
	close(fd);
	return known;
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
