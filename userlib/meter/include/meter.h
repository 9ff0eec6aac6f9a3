/* SPDX-License-Identifier: MIT */
/*
 * libpfmeter: count the events of named regions of a program.
 *
 *	pfm_mark_begin("solve");
 *	solve();
 *	pfm_mark_end("solve");
 *
 * There is nothing to set up, and a report is written at exit. PERFMON_EVENTS
 * names the events, and PERFMON_REPORT the report's file. See libpfmeter(3).
 */
#ifndef PERFMON_METER_H
#define PERFMON_METER_H

#include "perfmon.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * pfm_mark_begin() - begin a region in the calling thread
 * @name: any text. It is copied
 *
 * Regions may nest, overlap and recur. It cannot fail: if nothing can be measured,
 * one line on stderr says why. It is not for signal handlers.
 */
void pfm_mark_begin(const char *name);

/**
 * pfm_mark_end() - end a region that the calling thread has begun
 * @name: the same text
 */
void pfm_mark_end(const char *name);

/**
 * struct pfm_mark_figures - what one region has counted of one event
 * @calls: how often the region has ended
 * @passes: the calls that were not inside another call of the same region. The
 *	other figures are over these, so recursion counts nothing twice
 * @short_passes: the passes that were not counted whole. If it is not 0, the
 *	other figures are too low
 * @total: the events of all passes
 * @min: those of the smallest pass
 * @max: those of the largest
 * @stddev: the standard deviation of the passes
 */
struct pfm_mark_figures {
	uint64_t calls;
	uint64_t passes;
	uint64_t short_passes;
	uint64_t total;
	uint64_t min;
	uint64_t max;
	double stddev;
};

/**
 * pfm_mark_read() - get a region's figures so far
 * @name: the region
 * @event: one of pfm_mark_event()'s names, or NULL for the time in nanoseconds
 * @tid: a thread's id, as gettid() gives it, or 0 for all threads together
 * @figures: receives them
 *
 * Return: 0, or -1 with errno set: ENOENT for an unknown region or event, or the
 * cause for which nothing is measured.
 */
int pfm_mark_read(const char *name, const char *event, int tid,
		  struct pfm_mark_figures *figures);

/**
 * pfm_mark_event() - list the events that the marks count
 * @index: counts up from 0
 *
 * Return: a name that lasts for ever, or NULL after the last.
 */
const char *pfm_mark_event(unsigned int index);

/**
 * pfm_mark_reset() - forget the passes that have ended, as after a warm-up
 * @name: the region, or NULL for all. It is reset in every thread
 */
void pfm_mark_reset(const char *name);

/**
 * pfm_mark_report() - write the report now, as before an exec or an _exit()
 *
 * A later report of this process replaces the file.
 *
 * Return: 0, or -1 with errno set.
 */
int pfm_mark_report(void);

/**
 * pfm_meter_open() - create a context that counts events, for libperfmon's calls
 * @events: a list, as in PERFMON_EVENTS. Without :u or :k they count user mode
 * @flags: as for pfm_create(), without PFM_FL_SMPL_FMT
 * @pmds: element i receives the counter of event i, ready for pfm_read()
 * @count: holds the room in @pmds, and receives the number of events
 *
 * The counts are zero, and the context is ready for pfm_attach(). An exec closes
 * it.
 *
 * Return: its descriptor, or -1 with errno set: ENOENT for an unknown event, ENOSPC
 * if the events do not fit at once, E2BIG, EOPNOTSUPP, EINVAL, or the module's.
 */
int pfm_meter_open(const char *events, int flags, pfarg_pmr_t *pmds,
		   unsigned int *count);

/**
 * pfm_meter_reason() - explain this thread's last failure in libpfmeter
 *
 * Return: one line, without a newline, that lasts until the next failure.
 */
const char *pfm_meter_reason(void);

/*
 * Names that start with two underscores are only for the macros below.
 *
 * A mark is two calls. The first reads the counters, and the second does the work
 * and reads them again, so that what lies between can be left out. That includes
 * finding the name. The rest of the cost is measured once, and so must be the same
 * for every compiler and every way of linking. The first call is therefore in
 * assembly: it has no argument, and does not go through the PLT. A real call
 * always follows it, so the caller keeps no data below its stack pointer.
 */

#ifdef __x86_64__
#define __PFM_MARK_ABI
#define __PFM_MARK_CALL "call *__pfm_mark_pause@GOTPCREL(%%rip)"
#define __PFM_MARK_GENERAL \
	"rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc", "memory"
#else
#define __PFM_MARK_ABI __attribute__((regparm(2)))
#define __PFM_MARK_CALL                                         \
	"call 1f\n"                                             \
	"1:\tpop %%eax\n"                                       \
	"2:\tadd $_GLOBAL_OFFSET_TABLE_ + (2b - 1b), %%eax\n\t" \
	"call *__pfm_mark_pause@GOT(%%eax)"
/* With %ebx here, the compiler does not load it within the region. */
#define __PFM_MARK_GENERAL "ebx", "ecx", "edx", "cc", "memory"
#endif

/* After a dlopen(), a thread's first call may reach the C library. */
#ifndef __SSE__
#define __PFM_MARK_VECTORS "cc"
#elif !defined(__x86_64__)
#define __PFM_MARK_VECTORS \
	"xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7"
#else
#define __PFM_MARK_VECTORS                                                   \
	"xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",      \
		"xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", \
		"xmm15"
#endif

#if defined(__x86_64__) && defined(__AVX512F__)
#define __PFM_MARK_AVX512                                                      \
	"xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22",         \
		"xmm23", "xmm24", "xmm25", "xmm26", "xmm27", "xmm28", "xmm29", \
		"xmm30", "xmm31", "k1", "k2", "k3", "k4", "k5", "k6", "k7"
#else
#define __PFM_MARK_AVX512 "cc"
#endif

struct __pfm_mark_thread;

struct __pfm_mark_thread *__pfm_mark_pause(void);
__PFM_MARK_ABI void __pfm_mark_begin(struct __pfm_mark_thread *thread,
				     const char *name) __attribute__((nothrow));
__PFM_MARK_ABI void __pfm_mark_end(struct __pfm_mark_thread *thread,
				   const char *name) __attribute__((nothrow));

/* The empty statement at the end keeps the second call from becoming a jump. */
#define __pfm_mark(step, name)                                             \
	__extension__({                                                    \
		struct __pfm_mark_thread *__pfm_thread;                    \
		__asm__ volatile(__PFM_MARK_CALL                           \
				 : "=a"(__pfm_thread)                      \
				 :                                         \
				 : __PFM_MARK_GENERAL, __PFM_MARK_VECTORS, \
				   __PFM_MARK_AVX512);                     \
		step(__pfm_thread, (name));                                \
		__asm__ volatile("" ::: "memory");                         \
	})

#define pfm_mark_begin(name) __pfm_mark(__pfm_mark_begin, name)
#define pfm_mark_end(name)   __pfm_mark(__pfm_mark_end, name)

#ifdef __cplusplus
}

/*
 * A region that lasts as long as this object does. The name must outlive it.
 *
 *	pfm_mark_scope mark("solve");
 */
/* clang-format off */
struct pfm_mark_scope {
	explicit __attribute__((always_inline)) pfm_mark_scope(const char *name)
	{
		pfm_mark_begin(name_ = name);
	}

	__attribute__((always_inline)) ~pfm_mark_scope()
	{
		pfm_mark_end(name_);
	}

	pfm_mark_scope(const pfm_mark_scope &) = delete;
	void operator = (const pfm_mark_scope &) = delete;

private:
	const char *name_;
};
/* clang-format on */
#endif

#endif /* PERFMON_METER_H */
