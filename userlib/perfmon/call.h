/* SPDX-License-Identifier: MIT */
/* What every call shares: the ioctl, and the reason when it fails. */
#ifndef PERFMON_CALL_H
#define PERFMON_CALL_H

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <perfmon/perfmon.h>

#pragma GCC visibility push(hidden)

/* These two set errno and the reason, and return -1. */
int pfm_call_refuse(int error, const char *reason);
int pfm_call_failed(int fd, int error) __attribute__((cold));

int pfm_call_open(int flags, unsigned long request, const void *arg);
int pfm_call_create(uint32_t flags, const char *fmt, void *arg, size_t size);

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

#endif /* PERFMON_CALL_H */
