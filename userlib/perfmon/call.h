/* SPDX-License-Identifier: MIT */
/* What every call shares: the ioctl, and the reason when it fails. */
#ifndef PERFMON_CALL_H
#define PERFMON_CALL_H

#include <errno.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <perfmon/perfmon.h>

#pragma GCC visibility push(hidden)

/* Counts writes to PMCs, after which each region checks its calibration. */
extern atomic_uint pfm_pmc_writes;

/* These three set errno and the reason, and return -1. */
int pfm_call_refuse(int error, const char *reason);
int pfm_call_no_module(void);
int pfm_call_failed(int fd, int error) __attribute__((cold));

int pfm_call_open(int flags, unsigned long request, const void *arg);
int pfm_call_create(uint32_t flags, const char *fmt, void *arg, size_t size);

/* pfm_create() with no format, for a descriptor that no exec ever passes on. */
int pfm_call_create_cloexec(uint32_t flags, pfarg_sinfo_t *avail);

/* close(), but it is no cancellation point, and leaves errno alone. */
void pfm_call_close(int fd);

#pragma GCC visibility pop

/*
 * Returns the result, or minus the errno. What a start runs after its system
 * call, and a stop before its own, is added to the user's counts; ioctl() would
 * double that. On i386 only the C library knows the fast way into the kernel.
 */
static inline int pfm_ioctl(int fd, unsigned long request, const void *arg)
{
	int result;

#ifdef __x86_64__
	__asm__ volatile("syscall"
			 : "=a"(result)
			 : "0"(SYS_ioctl), "D"(fd), "S"(request), "d"(arg)
			 : "rcx", "r11", "memory");
	return result;
#else
	result = ioctl(fd, request, arg);
	return result < 0 ? -errno : result;
#endif
}

static inline int pfm_call(int fd, unsigned long request, const void *arg)
{
	int result = pfm_ioctl(fd, request, arg);

	return result < 0 ? pfm_call_failed(fd, -result) : result;
}

/* The kernel refuses a negative @count, which it sees as a huge one. */
static inline int pfm_call_vec(int fd, unsigned long request, uint32_t member,
			       void *elements, int count)
{
	struct pfarg_vec vec = { (uintptr_t)elements, count, member };

	return pfm_call(fd, request, &vec);
}

/* Passes on the @result of a write to PMCs, which may have changed events. */
static inline int pfm_call_wrote_pmcs(int result)
{
	pfm_pmc_writes++;
	return result;
}

#endif /* PERFMON_CALL_H */
