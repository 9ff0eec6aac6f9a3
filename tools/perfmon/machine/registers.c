// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "machine/registers.h"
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

bool register_exists(const char *kind, unsigned int number)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), MODULE_SYSFS "/pmu_desc/%s%u", kind,
		 number);
	return !access(path, F_OK);
}
