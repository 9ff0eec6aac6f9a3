// SPDX-License-Identifier: MIT
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/maps.h"
#include "record/tasks.h"
#include "record/trace.h"
#include "target/attach.h"
#include "target/target.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/procfs.h"

#define OPTIONS                                                          \
	(PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT | \
	 PTRACE_O_TRACESYSGOOD)
#define CHILD_OPTIONS (PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK)
#define SYSCALL_STOP  (SIGTRAP | 0x80)

/*
 * musl's loader is also its C library, so every system call seems to come from
 * the loader. Stop tracing system calls after this many stops.
 */
#define MAX_LOADER_STOPS 2000

/* A member of the ELF structure at @p, which has the word size of @file. */
#define ELF_FIELD(file, type, p, member)                                  \
	((file)[EI_CLASS] == ELFCLASS64 ? ((Elf64_##type *)(p))->member : \
					  ((Elf32_##type *)(p))->member)

/*
 * Return: whether an ELF file names the function ptrace(). Its first table of
 * strings has the dynamic symbols, or all symbols if it is linked statically.
 */
static bool names_ptrace(char *file, size_t size)
{
	uint64_t at = ELF_FIELD(file, Ehdr, file, e_shoff);
	unsigned int count = ELF_FIELD(file, Ehdr, file, e_shnum);

	for (; count && at <= size - sizeof(Elf64_Shdr); count--) {
		uint64_t start = ELF_FIELD(file, Shdr, file + at, sh_offset);
		uint64_t length = ELF_FIELD(file, Shdr, file + at, sh_size);

		if (ELF_FIELD(file, Shdr, file + at, sh_type) == SHT_STRTAB)
			return start <= size && length <= size - start &&
			       memmem(file + start, length, "ptrace",
				      sizeof("ptrace"));
		at += ELF_FIELD(file, Ehdr, file, e_shentsize);
	}
	return false;
}

/*
 * A process can have only one tracer, so we leave alone the children of a
 * program that may want to trace them.
 */
static long options_for(pid_t pid)
{
	char *path = xasprintf("/proc/%d/exe", pid);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	off_t size = lseek(fd, 0, SEEK_END);
	char *file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	bool is_tracer = false;

	if (file != MAP_FAILED) {
		is_tracer = size >= (off_t)sizeof(Elf64_Shdr) &&
			    names_ptrace(file, size);
		munmap(file, size);
	}
	close(fd);
	free(path);
	return is_tracer ? OPTIONS : OPTIONS | CHILD_OPTIONS;
}

/* Return: true if we have just become the thread's tracer. */
static bool seize_thread(pid_t pid, pid_t tid, long options)
{
	struct task *thread = task_set_process(pid, tid, now_ns());
	int error;

	if (thread->traced)
		return false;
	if (!ptrace(PTRACE_SEIZE, tid, NULL, options)) {
		thread->traced = true;
		return true;
	}

	/*
	 * The call also fails if the thread has exited, or if we are already
	 * its tracer because it was created by a thread that we had seized.
	 */
	error = errno;
	if (thread_is_gone(tid)) {
		thread->leader_exited = true;
		return false;
	}
	if (take_number(read_field("TracerPid", "/proc/%d/status", tid)) ==
	    getpid())
		return false;
	die_ptrace_refused(
		pid, error,
		"\nWith --no-ptrace, a command or root can do without.");
}

/* A thread that is not yet seized can create more, so repeat until none is new. */
static void seize(pid_t pid)
{
	long options = options_for(pid);
	bool more = true;

	while (more) {
		pid_t *tids;
		size_t count = read_ids(&tids, "/proc/%d/task", pid);

		more = false;
		for (size_t i = 0; i < count; i++)
			more |= seize_thread(pid, tids[i], options);
		free(tids);
	}
	task_scan_maps(task_find(pid), pid);
}

static void on_new_thread(struct task *thread)
{
	task_set_process(process_of(thread->tid), thread->tid, now_ns());
	thread->traced = true;
	thread->loader_stops_left = 0;
	if (thread->pid == thread->tid)
		task_reset_maps(thread);
}

static uint64_t instruction_pointer(pid_t tid)
{
	struct __ptrace_syscall_info info = { 0 };

	ptrace(PTRACE_GET_SYSCALL_INFO, tid, sizeof(info), &info);
	return info.instruction_pointer;
}

/*
 * Return: whether any file is mapped other than the one that holds @code. Just
 * after an exec, that means that @code is a dynamic loader.
 */
static bool has_other_file(const struct maps *maps, const struct mapping *code)
{
	for (size_t i = 0; i < maps->count; i++)
		if (maps->list[i].inode && maps->list[i].inode != code->inode)
			return true;
	return false;
}

/*
 * At the exec, the libraries have not been mapped yet, and a second exec could
 * unmap them before any scan. So trace the system calls until one comes from
 * outside the dynamic loader, and scan then.
 */
static void on_exec(struct task *process)
{
	const struct mapping *first;
	unsigned long former;

	/*
	 * A thread that calls exec takes over the main thread's id, and frees
	 * its own.
	 */
	if (!ptrace(PTRACE_GETEVENTMSG, process->tid, NULL, &former) &&
	    (pid_t)former != process->tid)
		task_find(former)->traced = false;

	ptrace(PTRACE_SETOPTIONS, process->tid, NULL,
	       options_for(process->tid));
	task_reset_maps(process);
	first = maps_find(&process->maps, instruction_pointer(process->tid));
	process->loader_stops_left = 0;
	if (first && has_other_file(&process->maps, first)) {
		process->loader = *first;
		process->loader_stops_left = MAX_LOADER_STOPS;
	}
}

static void on_syscall(struct task *process)
{
	uint64_t address = instruction_pointer(process->tid);

	if (address >= process->loader.start && address < process->loader.end &&
	    --process->loader_stops_left)
		return;
	process->loader_stops_left = 0;
	task_scan_maps(process, process->tid);
}

/*
 * Once the main thread has exited, any thread may be the last, so each exit is
 * used for a scan.
 */
static void on_thread_exit(const struct task *thread)
{
	struct task *process = task_find(thread->pid);

	process->leader_exited |= thread == process;
	if (process->leader_exited)
		task_scan_maps(process, thread->tid);
}

static bool is_job_control(int status)
{
	return status >> 16 == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP;
}

/*
 * Resume a stopped thread, and deliver the signal that stopped it, if any. This
 * fails only if the thread has been killed, which wait4() will then report.
 */
static void restart(pid_t tid, int status, enum __ptrace_request request)
{
	long signo = WSTOPSIG(status);

	/* PTRACE_LISTEN leaves the thread stopped, but lets SIGCONT wake it. */
	if (is_job_control(status))
		request = PTRACE_LISTEN;
	ptrace(request, tid, NULL,
	       status >> 16 || signo == SYSCALL_STOP ? 0L : signo);
}

static void resume(pid_t tid, int status)
{
	restart(tid, status, PTRACE_CONT);
}

static void handle_status(pid_t tid, int status)
{
	struct task *thread = task_find(tid);
	int event = status >> 16, signo = WSTOPSIG(status);

	if (!WIFSTOPPED(status)) {
		thread->traced = false;
		maps_clear(&thread->maps);
		return;
	}
	if (!thread->traced)
		on_new_thread(thread);

	if (event == PTRACE_EVENT_EXEC)
		on_exec(thread);
	else if (event == PTRACE_EVENT_EXIT)
		on_thread_exit(thread);
	else if (signo == SYSCALL_STOP)
		on_syscall(thread);
	restart(tid, status,
		thread->loader_stops_left ? PTRACE_SYSCALL : PTRACE_CONT);
}

const struct tracer mapping_tracer = { seize, handle_status, resume };
