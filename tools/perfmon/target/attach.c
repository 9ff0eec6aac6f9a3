// SPDX-License-Identifier: MIT
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include <perfmon/perfmon_group.h>

#include "machine/privilege.h"
#include "target/attach.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/procfs.h"

#define YAMA "/proc/sys/kernel/yama/ptrace_scope"

/* These are the values of Yama's ptrace_scope that restrict ptrace. */
enum yama_scope {
	YAMA_DESCENDANTS = 1,
	YAMA_CAPABILITY,
	YAMA_NEVER,
};

struct request {
	int fd;
	pid_t pid;
	pid_t tid;
	bool thread_only;
	bool loaded;
};

static long long status_field(pid_t pid, const char *key)
{
	return take_number(read_field(key, "/proc/%d/status", pid));
}

static void __attribute__((noreturn)) die_ptrace_refused(pid_t pid, int error)
{
	long long scope = take_number(read_line(YAMA));
	long long tracer = status_field(pid, "TracerPid");
	long long owner = status_field(pid, "Uid");
	const char *why;

	if (error == ESRCH || owner < 0)
		die("there is no process %d", pid);
	if (tracer > 0)
		why = xasprintf("process %lld is tracing it; detach that first",
				tracer);
	else if (scope == YAMA_NEVER)
		why = "Yama forbids it until the next boot (kernel.yama.ptrace_scope is 3)";
	else if (owner != getuid() && geteuid())
		why = "it belongs to another user; run as that user, or as root";
	else if (scope >= YAMA_DESCENDANTS && geteuid())
		why = "Yama forbids it; run as root, or have root run \"sysctl kernel.yama.ptrace_scope=0\"";
	else if (geteuid())
		why = "it is set-uid, in another group or not dumpable; run as root";
	else
		why = strerror(error);
	die("no permission to attach to process %d: %s", pid, why);
}

/*
 * Return: any thread of @pid that has not exited. The main thread may have
 * called pthread_exit() while the others run on.
 */
static pid_t live_thread(pid_t pid)
{
	pid_t *tids, tid = 0;
	size_t count;

	count = read_ids(&tids, "/proc/%d/task", pid);
	for (size_t i = 0; i < count && !tid; i++)
		if (!thread_is_gone(tids[i]))
			tid = tids[i];
	free(tids);
	if (!tid)
		die("process %d has exited", pid);
	return tid;
}

/* A thread may exit at any moment, which is no error if only it is wanted. */
static bool is_too_late(const struct request *request)
{
	return request->thread_only && thread_is_gone(request->tid);
}

static bool add_target(const struct request *request)
{
	if (request->thread_only)
		return !pfm_attach(request->fd, 0, request->tid);
	/* EINVAL means that the context has no process so far, or none left. */
	return !pfm_add_target(request->fd, request->tid) ||
	       (errno == EINVAL && !pfm_attach(request->fd, 0, request->tid));
}

static void load(struct request *request)
{
	request->loaded = add_target(request);
	if (!request->loaded && !is_too_late(request))
		die("cannot measure process %d: %s", request->pid,
		    pfm_reason());
}

/*
 * This runs in a thread of its own. PTRACE_DETACH would require us to stop the
 * tracee, which makes calls such as epoll_wait() fail there. When the tracing
 * thread exits, the kernel detaches the tracee without stopping it.
 */
static void *load_as_tracer(void *arg)
{
	struct request *request = arg;
	int error = ptrace(PTRACE_SEIZE, request->tid, NULL, NULL) ? errno : 0;

	if (!error)
		load(request);
	else if (!is_too_late(request))
		die_ptrace_refused(request->pid, error);
	return NULL;
}

static bool attach(struct request request)
{
	pthread_t thread;

	if (is_privileged()) {
		load(&request);
		return request.loaded;
	}
	errno = pthread_create(&thread, NULL, load_as_tracer, &request);
	if (errno)
		die_errno("cannot start a thread");
	pthread_join(thread, NULL);
	return request.loaded;
}

void attach_process(int fd, pid_t pid)
{
	attach((struct request){
		.fd = fd, .pid = pid, .tid = live_thread(pid) });
}

bool attach_thread(int fd, pid_t pid, pid_t tid)
{
	return attach((struct request){
		.fd = fd, .pid = pid, .tid = tid, .thread_only = true });
}
