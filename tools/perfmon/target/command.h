/* SPDX-License-Identifier: MIT */
/* The user's command: a child that waits to be released, and then execs. */
#ifndef TARGET_COMMAND_H
#define TARGET_COMMAND_H

#include <sys/resource.h>
#include <sys/types.h>

/**
 * struct command - one run of a command
 * @argv: its words; NULL if there is no command
 * @pid: its process, or 0 once that has been reaped
 * @socket: readable once it has done the exec, or has failed to; then -1
 * @status: from wait4(), like @usage
 * @usage: its times, with those of the children that it waited for
 */
struct command {
	char **argv;
	pid_t pid;
	int socket;
	int status;
	struct rusage usage;
};

/* Fork. Unless @context is -1, the child will load it on itself. */
void command_fork(struct command *command, int context);
void command_release(const struct command *command);

/* Call when @socket is readable. After a failure, it exits as a shell would. */
void command_check_exec(struct command *command);

/* The status to exit with. It is 128 + N after signal N. */
int command_exit_status(const struct command *command);

#endif /* TARGET_COMMAND_H */
