// SPDX-License-Identifier: MIT
/* Write from inside a program, without disturbing it. */
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "write.h"

/* The program may have made its stderr non-blocking. */
static int write_all(int fd, const char *text, size_t size)
{
	while (size) {
		ssize_t done = write(fd, text, size);

		if (done >= 0) {
			text += done;
			size -= done;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){ fd, POLLOUT, 0 }, 1, -1);
		} else if (errno != EINTR) {
			return errno;
		}
	}
	return 0;
}

/* Takes the signal that our write has raised, unless the program had it coming. */
static void discard(int signal, const sigset_t *was_pending)
{
	const struct timespec no_time = { 0 };
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, signal);
	if (!sigismember(was_pending, signal))
		sigtimedwait(&set, NULL, &no_time);
}

int meter_write(int fd, const char *text, size_t size)
{
	sigset_t blocked, before, pending;
	int error;

	sigemptyset(&blocked);
	sigaddset(&blocked, SIGPIPE);
	sigaddset(&blocked, SIGXFSZ);
	pthread_sigmask(SIG_BLOCK, &blocked, &before);
	sigpending(&pending);
	error = write_all(fd, text, size);
	if (error == EPIPE || error == EFBIG)
		discard(error == EPIPE ? SIGPIPE : SIGXFSZ, &pending);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return error;
}

/* One write keeps the lines of many ranks apart. */
void meter_say(const char *fmt, ...)
{
	char line[PIPE_BUF];
	va_list args;
	size_t size;

	size = snprintf(line, sizeof(line),
			"%.100s: perfmon: ", program_invocation_short_name);
	va_start(args, fmt);
	vsnprintf(line + size, sizeof(line) - size, fmt, args);
	va_end(args);

	size = strlen(line);
	for (size_t i = 0; i < size; i++)
		if ((unsigned char)line[i] < ' ')
			line[i] = '?';
	line[size] = '\n';
	meter_write(STDERR_FILENO, line, size + 1);
}
