/* SPDX-License-Identifier: MIT */
/*
 * The limit on open descriptors. Each measured process or CPU takes two of them,
 * so the usual soft limit of 1,024 is too low for a large machine.
 */
#ifndef UTIL_FD_LIMIT_H
#define UTIL_FD_LIMIT_H

/**
 * fd_limit_raise() - raise the soft limit to the hard limit
 */
void fd_limit_raise(void);

/**
 * fd_limit_restore() - go back to the limit that perfmon was started with
 *
 * The child calls this before it executes the user's command.
 */
void fd_limit_restore(void);

/**
 * fd_limit_advice() - get advice to append to an error message
 * @error: the errno of a call that failed to create a descriptor
 *
 * Return: a newline and the advice if the limit was the cause, otherwise "".
 */
const char *fd_limit_advice(int error);

#endif /* UTIL_FD_LIMIT_H */
