/* SPDX-License-Identifier: MIT */
/* Getting hold of a process that is running already, without stopping it. */
#ifndef ATTACH_H
#define ATTACH_H

#include <stdbool.h>
#include <sys/types.h>

/* Load a context on @pid. @traced says that we are its tracer already. */
void attach_context(int fd, pid_t pid, bool traced);

/* Exit, with the reason why ptrace gave @error for @pid, and then @advice. */
void attach_refused(pid_t pid, int error, const char *advice)
	__attribute__((noreturn));

/* Whether @tid has exited, or is about to. */
bool thread_is_gone(pid_t tid);

#endif /* ATTACH_H */
