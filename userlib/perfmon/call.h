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

/*
 * This counts the process's writes to PMCs. When it has moved, a region checks
 * whether its calibration still holds.
 */
extern atomic_uint pfm_pmc_writes;

/**
 * pfm_call_refuse() - fail with a reason of the library's own
 * @error: the errno to set
 * @reason: what pfm_reason() is to return
 *
 * Return: -1.
 */
int pfm_call_refuse(int error, const char *reason);

/**
 * pfm_call_no_module() - fail because the module is not loaded
 *
 * Return: -1, with errno set to ENOSYS.
 */
int pfm_call_no_module(void);

/**
 * pfm_call_failed() - fail with the module's reason for an ioctl
 * @fd: the descriptor that the ioctl was made on
 * @error: the errno of the ioctl
 *
 * Return: -1, with errno set to @error, or to EBADF if @fd is not a context.
 */
int pfm_call_failed(int fd, int error) __attribute__((cold));

/**
 * pfm_call_open() - open the device, and put a context behind the descriptor
 * @flags: further flags for open(), such as O_CLOEXEC
 * @request: PFM_IOC_CREATE or PFM_IOC_FIND
 * @arg: the ioctl's argument
 *
 * Return: the descriptor, or -1.
 */
int pfm_call_open(int flags, unsigned long request, const void *arg);

/**
 * pfm_call_create() - create a context, for either version of the calls
 * @flags: PFM_FL_*
 * @fmt: the name of a sampling format, or NULL
 * @arg: the format's argument
 * @size: the size of @arg in bytes
 *
 * Return: the descriptor, or -1.
 */
int pfm_call_create(uint32_t flags, const char *fmt, void *arg, size_t size);

/**
 * pfm_call_create_cloexec() - create a context that is closed on exec
 * @flags: PFM_FL_*. The context has no sampling format
 * @avail: receives the available registers
 *
 * Return: the descriptor, or -1.
 */
int pfm_call_create_cloexec(uint32_t flags, pfarg_sinfo_t *avail);

/**
 * pfm_call_close() - close a descriptor, and leave errno as it is
 * @fd: the descriptor
 *
 * Unlike close(), it is not a cancellation point.
 */
void pfm_call_close(int fd);

#pragma GCC visibility pop

/**
 * pfm_ioctl() - make an ioctl, in as few instructions as possible
 * @fd: the context
 * @request: PFM_IOC_*
 * @arg: the ioctl's argument
 *
 * The instructions after a start's system call, and those before a stop's, are
 * added to the user's counts. Going through ioctl() would double them. On i386
 * it is used anyway, because only the C library knows the fast way into the
 * kernel.
 *
 * Return: the result, or minus the errno.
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

/**
 * pfm_call() - make an ioctl, and fetch the reason if it fails
 * @fd: the context
 * @request: PFM_IOC_*
 * @arg: the ioctl's argument
 *
 * Return: the result, or -1 with errno set.
 */
static inline int pfm_call(int fd, unsigned long request, const void *arg)
{
	int result = pfm_ioctl(fd, request, arg);

	return result < 0 ? pfm_call_failed(fd, -result) : result;
}

/**
 * pfm_call_vec() - make an ioctl on an array of registers or sets
 * @fd: the context
 * @request: PFM_IOC_*
 * @member: a member of a group, or 0 for the context as a whole
 * @elements: the array
 * @count: its length. The kernel sees a negative one as huge, and refuses it
 *
 * Return: as pfm_call().
 */
static inline int pfm_call_vec(int fd, unsigned long request, uint32_t member,
			       void *elements, int count)
{
	struct pfarg_vec vec = { (uintptr_t)elements, count, member };

	return pfm_call(fd, request, &vec);
}

/**
 * pfm_call_wrote_pmcs() - tell the regions that their events may have changed
 * @result: the result of the write to the PMCs
 *
 * Return: @result.
 */
static inline int pfm_call_wrote_pmcs(int result)
{
	pfm_pmc_writes++;
	return result;
}

#endif /* PERFMON_CALL_H */
