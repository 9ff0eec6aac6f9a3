/* SPDX-License-Identifier: MIT */
/*
 * Signals during a run. Each one that would have ended us reaches the command
 * instead, once. Handlers do that, so it works while a write of ours is stalled.
 */
#ifndef TARGET_SIGNALS_H
#define TARGET_SIGNALS_H

#include <stdbool.h>
#include <sys/types.h>

/* Take over the signals. @with_command says that signals_fork() will follow. */
void signals_catch(bool with_command);

/* A descriptor that is readable after SIGCHLD or an interrupt, until cleared. */
int signals_fd(void);
void signals_clear(void);

/* Return: the latest signal that asked for the run to end, or 0. */
int signals_stop_request(void);

/* Whether we have killed the command, because repeated SIGTERMs did not end it. */
bool signals_killed_command(void);

/* fork() the command. Its signals stay blocked until it calls signals_restore(). */
pid_t signals_fork(void);

/* In the child: handle and block signals as we did when we were started. */
void signals_restore(void);

/*
 * Call this before each write of results to @fd. Once we have been interrupted
 * and the command has ended, a write that stalls there, or on stderr, is made to
 * fail. signals_write_stalled() then says that this was the cause.
 */
void signals_before_write(int fd);
bool signals_write_stalled(void);

#endif /* TARGET_SIGNALS_H */
