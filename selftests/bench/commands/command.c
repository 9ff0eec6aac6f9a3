// SPDX-License-Identifier: MIT
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../bench.h"
#include "command.h"

/* The kernel has done all deferred work of a command after this time. */
#define SETTLE_SECONDS 1

bool target_missed;

const char *verdict(bool holds)
{
	target_missed |= !holds;
	return holds ? "holds" : "MISSED";
}

pid_t start_command(const char *command, int fds[2])
{
	int in[2], out[2];
	pid_t pid;

	must(pipe2(in, O_CLOEXEC));
	must(pipe2(out, O_CLOEXEC));
	pid = must(fork());
	if (!pid) {
		dup2(in[0], STDIN_FILENO);
		dup2(out[1], STDOUT_FILENO);
		must(execlp("sh", "sh", "-c", command, NULL));
	}
	close(in[0]);
	close(out[1]);
	fds[0] = out[0];
	fds[1] = in[1];
	return pid;
}

void finish_command(pid_t pid, int input)
{
	int status;

	close(input);
	must(waitpid(pid, &status, 0));
	if (status)
		errx(EXIT_FAILURE, "a command has failed");
	sleep(SETTLE_SECONDS);
	unlink(RESULTS);
}

int64_t cost_of(const char *command)
{
	int64_t before = ruler().work;
	int fds[2];
	pid_t pid = start_command(command, fds);

	finish_command(pid, fds[1]);
	close(fds[0]);
	return ruler().work - before;
}
