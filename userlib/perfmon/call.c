// SPDX-License-Identifier: MIT
/* Opening the device, and keeping the reason for each thread's last failure. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "call.h"

atomic_uint pfm_pmc_writes;

static __thread struct pfarg_reason last;

const char *pfm_reason(void)
{
	return last.text;
}

int pfm_call_refuse(int error, const char *reason)
{
	*stpncpy(last.text, reason, sizeof(last.text) - 1) = '\0';
	errno = error;
	return -1;
}

int pfm_call_failed(int fd, int error)
{
	if (ioctl(fd, PFM_IOC_GET_REASON, &last))
		return pfm_call_refuse(
			EBADF, "the descriptor is not a perfmon context");
	errno = error;
	return -1;
}

int pfm_call_no_module(void)
{
	return pfm_call_refuse(
		ENOSYS,
		"the perfmon module is not loaded: run \"modprobe perfmon\" as root");
}

/*
 * Fails with the errno that perfmon2's system calls gave for the same trouble.
 */
static int open_failed(void)
{
	switch (errno) {
	case ENOENT:
	case ENODEV:
	case ENXIO:
		return pfm_call_no_module();
	case EACCES:
	case EPERM:
		return pfm_call_refuse(
			EPERM, "no permission to open " PFM_DEVICE
			       ": join the group \"perfmon\", or run as root");
	default:
		return pfm_call_refuse(errno, strerrordesc_np(errno));
	}
}

void pfm_call_close(int fd)
{
	int error = errno;

	syscall(SYS_close, fd);
	errno = error;
}

/*
 * The C library's open() is a cancellation point, at which the new descriptor
 * would be lost. So this makes the system call itself.
 */
int pfm_call_open(int flags, unsigned long request, const void *arg)
{
	int fd = syscall(SYS_openat, AT_FDCWD, PFM_DEVICE, O_RDWR | flags);

	/*
	 * After a dlopen(), the loader may allocate a thread's variables at
	 * their first use. That must not be left to an overflow handler.
	 */
	(void)*(volatile char *)last.text;

	if (fd < 0)
		return open_failed();
	if (!pfm_call(fd, request, arg))
		return fd;
	pfm_call_close(fd);
	return -1;
}

int pfm_call_create(uint32_t flags, const char *fmt, void *arg, size_t size)
{
	struct pfarg_create create = {
		.flags = flags,
		.fmt_arg_size = size < UINT32_MAX ? size : UINT32_MAX,
		.fmt_name = (uintptr_t)fmt,
		.fmt_arg = (uintptr_t)arg,
	};

	return pfm_call_open(0, PFM_IOC_CREATE, &create);
}

int pfm_call_create_cloexec(uint32_t flags, pfarg_sinfo_t *avail)
{
	struct pfarg_create create = { .flags = flags };
	int fd = pfm_call_open(O_CLOEXEC, PFM_IOC_CREATE, &create);

	if (fd < 0 || !pfm_call(fd, PFM_IOC_GET_REGISTERS, avail))
		return fd;
	pfm_call_close(fd);
	return -1;
}

int pfm_get_info(int fd, struct pfarg_info *info)
{
	return pfm_call(fd, PFM_IOC_GET_INFO, info);
}

int pfm_setup(int fd, int flags, const pfarg_pmr_t *pmcs, int nr_pmcs,
	      const pfarg_pmr_t *pmds, int nr_pmds, int target)
{
	struct pfarg_setup setup = {
		.create.flags = flags,
		.pmcs = { .addr = (uintptr_t)pmcs, .count = nr_pmcs },
		.pmds = { .addr = (uintptr_t)pmds, .count = nr_pmds },
		.load.load_pid = target,
	};

	return pfm_call(fd, PFM_IOC_SETUP, &setup);
}
