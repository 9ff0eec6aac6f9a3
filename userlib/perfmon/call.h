/* SPDX-License-Identifier: MIT */
/* What every call shares: the ioctl, and the reason when it fails. */
#ifndef PERFMON_CALL_H
#define PERFMON_CALL_H

#include <errno.h>
#include <sys/ioctl.h>

#include <perfmon/perfmon.h>

#pragma GCC visibility push(hidden)

/* These two set errno and the reason, and return -1. */
int pfm_call_refuse(int error, const char *reason);
int pfm_call_failed(int fd);

int pfm_call_open(int flags, unsigned long request, const void *arg);
int pfm_call_create(uint32_t flags, const char *fmt, void *arg, size_t size);

#pragma GCC visibility pop

static inline int pfm_call(int fd, unsigned long request, const void *arg)
{
	return ioctl(fd, request, arg) ? pfm_call_failed(fd) : 0;
}

/* The kernel refuses a negative @count, which it sees as a huge one. */
static inline int pfm_call_vec(int fd, unsigned long request, uint32_t member,
			       void *elements, int count)
{
	struct pfarg_vec vec = { (uintptr_t)elements, count, member };

	return pfm_call(fd, request, &vec);
}

#endif /* PERFMON_CALL_H */
