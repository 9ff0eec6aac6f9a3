/* SPDX-License-Identifier: MIT */
/* Getting hold of a process that is running already, without stopping it. */
#ifndef TARGET_ATTACH_H
#define TARGET_ATTACH_H

#include <stdbool.h>
#include <sys/types.h>

/* Load a context on @pid. @traced says that we are its tracer already. */
void attach_context(int fd, pid_t pid, bool traced);

/* Exit, with the reason why ptrace gave @error for @pid, and then @advice. */
void die_ptrace_refused(pid_t pid, int error, const char *advice)
	__attribute__((noreturn));

/**
 * attach_advice() - get advice to append to the reason why pfm_attach() failed
 * @error: its errno
 *
 * Return: a newline and the advice if another context is in the way, otherwise "".
 */
const char *attach_advice(int error);

#endif /* TARGET_ATTACH_H */
