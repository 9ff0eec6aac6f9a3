// SPDX-License-Identifier: MIT
#include <errno.h>
#include <paths.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <perfmon/perfmon.h>

#include "target/command.h"
#include "target/signals.h"
#include "util/base.h"
#include "util/fd_limit.h"

/*
 * This runs in the child, and returns only after a failure, which it has
 * reported. Return: the status to exit with.
 */
static unsigned char exec_command(char **argv, int context)
{
	int error;

	/* Anyone may load a context on itself, so this needs no ptrace. */
	if (context >= 0 && pfm_attach(context, 0, getpid())) {
		warnx("cannot measure %s: %s", argv[0], pfm_reason());
		return STATUS_FAILED;
	}
	fd_limit_restore();
	signals_restore();
	execvp(argv[0], argv);

	error = errno;
	if (error == ENOENT && strchr(argv[0], ' '))
		warnx("there is no program \"%s\": leave out the quotes, or use sh -c",
		      argv[0]);
	else
		warn("cannot run %s", argv[0]);
	return error == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_RUN;
}

void command_fork(struct command *command, int context)
{
	unsigned char byte;
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		die_errno("cannot start %s", command->argv[0]);
	pid = signals_fork();
	if (pid < 0)
		die_errno("cannot start %s", command->argv[0]);
	if (pid) {
		command->pid = pid;
		command->last_pid = pid;
		command->socket = ends[0];
		close(ends[1]);
		return;
	}

	/* If the parent fails before it releases us, the command must not run. */
	close(ends[0]);
	if (read(ends[1], &byte, 1) != 1)
		_exit(STATUS_FAILED);
	byte = exec_command(command->argv, context);
	send(ends[1], &byte, 1, MSG_NOSIGNAL);
	_exit(byte);
}

void command_release(const struct command *command)
{
	if (send(command->socket, "", 1, MSG_NOSIGNAL) != 1)
		die_errno("cannot start %s", command->argv[0]);
}

void command_check_exec(struct command *command)
{
	unsigned char status;

	if (read(command->socket, &status, 1) == 1)
		exit(status);
	close(command->socket);
	command->socket = -1;
}

int command_exit_status(const struct command *command)
{
	int signo = WTERMSIG(command->status);

	if (!WIFSIGNALED(command->status))
		return WEXITSTATUS(command->status);
	return STATUS_SIGNAL + signo;
}

int command_run_script(const char *script)
{
	struct command command = {
		.argv = (char *[]){ _PATH_BSHELL, "-c", (char *)script, NULL },
	};

	command_fork(&command, -1);
	command_release(&command);
	command_check_exec(&command);
	if (waitpid(command.pid, &command.status, 0) < 0)
		die_errno("cannot wait for \"%s\"", script);
	return command_exit_status(&command);
}
