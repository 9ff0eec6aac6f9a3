/* SPDX-License-Identifier: MIT */
/* Reading one's own counters with RDPMC, and no system call. */
#ifndef PERFMON_FAST_H
#define PERFMON_FAST_H

#include "perfmon.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * A program must not touch these fields. They are in the header only so that
 * pfm_fast_read() can be inline. The kernel's page is mapped over @page, so one
 * pointer reaches both the library's data and the kernel's.
 */
struct pfm_fast {
	/*
	 * If n counters can be read, element n holds the thread pointer of the
	 * thread that called pfm_fast_open(). Otherwise it is 0. So one
	 * comparison checks both the caller and its count.
	 */
	uintptr_t reader[PFM_FAST_MAX + 1];
	int fd;
	pid_t tid;
	uint32_t member;
	unsigned int count;
	pfarg_pmr_t regs[PFM_FAST_MAX];
	struct pfm_fast_page page __attribute__((aligned(4096)));
};

/**
 * pfm_fast_open() - prepare to read the calling thread's counters
 * @fd: a context that is loaded on the calling thread. It must stay open
 * @pmds: the counters' numbers and sets
 * @count: how many, from 1 to PFM_FAST_MAX
 *
 * In a group, the counts are those of the calling thread alone.
 *
 * Return: a handle, or NULL with errno set.
 */
struct pfm_fast *pfm_fast_open(int fd, const pfarg_pmr_t *pmds,
			       unsigned int count);

/**
 * pfm_fast_close() - free a handle; the context goes on counting
 * @fast: the handle, or NULL
 */
void pfm_fast_close(struct pfm_fast *fast);

/* Names that start with two underscores are only for pfm_fast_read() to use. */

os_err_t __pfm_fast_retry(const struct pfm_fast *fast, uint64_t *values,
			  unsigned int count) __attribute__((cold));

static inline uintptr_t __pfm_fast_thread(void)
{
	uintptr_t self;

	/* The first word of a thread's control block holds its own address. */
#ifdef __x86_64__
	__asm__("mov %%fs:0, %0" : "=r"(self));
#else
	__asm__("mov %%gs:0, %0" : "=r"(self));
#endif
	return self;
}

/*
 * Returns value + ((rdpmc(index) - start) & mask) for counter @n. On x86-64 it
 * is in assembly, because compilers take more instructions for it.
 */
static inline uint64_t __pfm_fast_counter(const struct pfm_fast *fast,
					  unsigned int n)
{
	const struct pfm_fast_counter *c = &fast->page.counters[n];
	uint64_t count;

#ifdef __x86_64__
	__asm__ volatile("rdpmc\n\t"
			 "shl $32, %%rdx\n\t"
			 "or %%rdx, %0\n\t"
			 "sub %2, %0\n\t"
			 "and %3, %0\n\t"
			 "add %4, %0"
			 : "=&a"(count)
			 : "c"(c->index), "m"(c->start), "m"(c->mask),
			   "m"(c->value)
			 : "rdx");
	return count;
#else
	__asm__ volatile("rdpmc" : "=A"(count) : "c"(c->index));
	return c->value + ((count - c->start) & c->mask);
#endif
}

/*
 * The kernel changes the page only on the reader's own CPU, or while the reader
 * is off it, so only the compiler has to be kept from reordering.
 */
static inline void __pfm_fast_barrier(void)
{
	__asm__ volatile("" ::: "memory");
}

static inline uint32_t __pfm_fast_seq(const struct pfm_fast *fast)
{
	return *(const volatile uint32_t *)&fast->page.seq;
}

/**
 * pfm_fast_read() - read 64-bit counts
 * @fast: the handle
 * @values: receives the counts, in the order given to pfm_fast_open()
 * @count: how many of the counters to read. A constant is fastest
 *
 * Any thread may call it, and so may a forked child or a signal handler. Where
 * RDPMC cannot give the true counts, it makes a system call for them.
 */
static inline __attribute__((always_inline)) os_err_t
pfm_fast_read(const struct pfm_fast *fast, uint64_t *values, unsigned int count)
{
	uint32_t seq = __pfm_fast_seq(fast);
	unsigned int n;

	if (count > PFM_FAST_MAX || !seq ||
	    fast->reader[count] != __pfm_fast_thread())
		return __pfm_fast_retry(fast, values, count);

	__pfm_fast_barrier();
#pragma GCC unroll 4
	for (n = 0; n < count; n++)
		values[n] = __pfm_fast_counter(fast, n);
	__pfm_fast_barrier();

	if (fast->page.seq != seq)
		return __pfm_fast_retry(fast, values, count);
	return 0;
}

#ifdef __cplusplus
}
#endif

#endif /* PERFMON_FAST_H */
