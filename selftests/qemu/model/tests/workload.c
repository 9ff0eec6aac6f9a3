// SPDX-License-Identifier: MIT
#include <cpuid.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "kselftest.h"
#include "workload.h"

#define PAGE	   4096
#define LEAF_RULER 0x4fff0000

#define SYSLOG_ACTION_READ_ALL 3

#ifdef __x86_64__
#define SYSCALL		 "syscall"
#define SYSCALL_CLOBBERS "rcx", "r11"
#define RED_ZONE(op)	 op " $128, %%rsp\n"
#else
#define SYSCALL		 "int $0x80"
#define SYSCALL_CLOBBERS "cc"
#define RED_ZONE(op)	 op " $0, %%esp\n"
#endif

#define LABEL(name) ".globl " #name "\n" #name ":\n"

/* clang-format off */
void loop(unsigned long n)
{
	static int word;

	asm volatile(RED_ZONE("sub")
		     "jmp loop_start\n"
		     LABEL(loop_return)		"ret\n"
		     LABEL(loop_start)		"mov (%1), %%eax\n"
		     LABEL(loop_after_load)	"mov %%eax, (%1)\n"
		     LABEL(loop_call)		"call loop_return\n"
		     LABEL(loop_after_call)	"dec %0\n"
		     LABEL(loop_branch)		"jnz loop_start\n"
		     RED_ZONE("add")
		     : "+D"(n) : "r"(&word) : "eax", "memory");
}

void fault(unsigned long n)
{
	size_t size = n * PAGE;
	char *pages = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);
	char *page = pages;

	madvise(pages, size, MADV_NOHUGEPAGE);
	asm volatile("1: movb $1, (%1)\n"
		     "add %2, %1\n"
		     "dec %0\n"
		     "jnz 1b"
		     : "+r"(n), "+r"(page) : "i"(PAGE) : "memory");
	munmap(pages, size);
}

void system_call(unsigned long n)
{
	asm volatile("1: mov %1, %%eax\n"
		     SYSCALL "\n"
		     "dec %0\n"
		     "jnz 1b"
		     : "+r"(n) : "i"(SYS_getpid) : "eax", SYSCALL_CLOBBERS);
}

void mix(unsigned long n)
{
	const char *target, *scratch;

	asm volatile(RED_ZONE("sub")
		     "call 2f\n"
		     "1: ret\n"
		     "2: pop %[target]\n"
		     "3: test %[n], %[n]\n"
		     ".rept %c[forward]; jnz 4f; nop; 4:; .endr\n"
		     ".rept %c[not_taken]; jz 4f; 4:; .endr\n"
		     ".rept %c[calls]; call 1b; .endr\n"
		     ".rept %c[indirect_calls]; call *%[target]; .endr\n"
		     ".rept %c[jumps]; jmp 4f; 4:; .endr\n"
		     ".rept %c[indirect_jumps]\n"
		     "lea 4f-1b(%[target]), %[scratch]; jmp *%[scratch]; 4:\n"
		     ".endr\n"
		     "dec %[n]; jnz 3b\n"
		     RED_ZONE("add")
		     : [n] "+r"(n), [target] "=&r"(target), [scratch] "=&r"(scratch)
		     : [forward] "i"(MIX_FORWARD), [not_taken] "i"(MIX_NOT_TAKEN),
		       [calls] "i"(MIX_CALLS), [indirect_calls] "i"(MIX_INDIRECT_CALLS),
		       [jumps] "i"(MIX_JUMPS), [indirect_jumps] "i"(MIX_INDIRECT_JUMPS)
		     : "memory");
}

void repeat(unsigned long n)
{
	static char bytes[PAGE];
	char *to = bytes;

	asm volatile("rep stosb" : "+c"(n), "+D"(to) : "a"(0) : "memory");
}
/* clang-format on */

struct ruler ruler(void)
{
	uint32_t low, high, rdmsrs, wrmsrs;

	__cpuid(LEAF_RULER, low, rdmsrs, wrmsrs, high);
	return (struct ruler){ (uint64_t)high << 32 | low, rdmsrs, wrmsrs };
}

void pin(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		ksft_exit_fail_msg("cannot run on CPU %d\n", cpu);
}

long interrupts_on(const char *kind, int cpu)
{
	FILE *file = fopen("/proc/interrupts", "r");
	long counts[2] = { -1, -1 };
	char line[256], name[8];

	while (fgets(line, sizeof(line), file))
		if (sscanf(line, " %7[^:]", name) == 1 && !strcmp(name, kind))
			sscanf(strchr(line, ':'), ": %ld %ld", &counts[0],
			       &counts[1]);
	fclose(file);
	return counts[cpu];
}

long nmis_on(int cpu)
{
	return interrupts_on("NMI", cpu);
}

int64_t synthetic(int64_t insns, uint32_t event, uint64_t qualifier)
{
	unsigned int code = event & 0xff, umask = event >> 8;

	return insns * (1 + (code + 37 * umask + qualifier % 251) % 251) / 1024;
}

const char *perf_boot_log(void)
{
	static char log[1 << 20];

	klogctl(SYSLOG_ACTION_READ_ALL, log, sizeof(log) - 1);
	return strstr(log, "Performance Events:") ?: "";
}

void load_driver(const char *name)
{
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/opt/modules/%s.ko", name);
	fd = open(path, O_RDONLY);
	/* The small kernels have it built in. */
	if (fd < 0)
		return;
	if (syscall(SYS_finit_module, fd, "", 0) && errno != EEXIST)
		ksft_exit_fail_msg("%s: %s\n", path, strerror(errno));
	close(fd);
}

bool cpu_is(const char *names)
{
	return strstr(names, getenv("PERFMON_CPU"));
}

bool model_has(const char *option)
{
	return strstr(getenv("PERFMON_MODEL") ?: "", option);
}

int model_number(const char *option, int fallback)
{
	const char *found = strstr(getenv("PERFMON_MODEL") ?: "", option);

	return found ? strtol(found + strlen(option), NULL, 0) : fallback;
}

int pebs_format(void)
{
	static const char *const cpus[] = {
		"core2",     "nehalem westmere",	   "haswell",
		"skylake",   "sapphire-rapids alder-lake", "",
		"lunar-lake"
	};
	int format = 0;

	while (!cpu_is(cpus[format]))
		format++;
	return model_number("pmu-pebs-format=", format);
}

int lbr_format(void)
{
	static const char *const cpus[] = { "",	       "",
					    "core2",   "nehalem westmere",
					    "haswell", "skylake" };
	int format = 0;

	if (cpu_is(COVES))
		return LBR_ARCHITECTURAL;
	if (cpu_is("zen"))
		return LBR_AMD;
	while (!cpu_is(cpus[format]))
		format++;
	return model_number("pmu-lbr-format=", format);
}

int lbr_depth(void)
{
	if (cpu_is("core2"))
		return 4;
	return cpu_is(COVES "skylake") ? 32 : 16;
}
