// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stat/control.h"
#include "util/base.h"
#include "util/cli.h"
#include "util/format.h"
#include "util/inherited.h"
#include "util/utf8.h"

/* perf sends the null byte too, and its clients read all five. */
static const char ack[] = "ack\n";

/* With both ends open here, writers can come and go, and opening waits for nobody. */
static int open_fifo(const char *path)
{
	int fd = open(path, O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		die_errno("--control: cannot open %s", path);
	if (!S_ISFIFO(status.st_mode))
		die("--control: %s is no FIFO; make one with mkfifo", path);
	return fd;
}

static int open_end(struct pfmlib_word word, bool is_fifo, int access)
{
	char *text = word_copy(word);
	int fd = is_fifo ? open_fifo(text) :
			   inherited_check("--control",
					   cli_number("--control fd:", text, 0,
						      INT_MAX),
					   access);

	free(text);
	return fd;
}

void control_open(struct control *control, const char *text,
		  struct target *target)
{
	struct pfmlib_word rest = pfmlib_word(text), kind, first = { 0 };
	bool is_fifo;

	pfmlib_cut(&rest, ":", &kind);
	pfmlib_cut(&rest, ",", &first);
	is_fifo = pfmlib_is(kind, "fifo");
	if (!first.len || (!is_fifo && !pfmlib_is(kind, "fd")))
		die("--control takes fifo:CTL[,ACK] or fd:CTL[,ACK], not \"%s\"",
		    text);
	rest = pfmlib_trim(rest);
	control->requests = open_end(first, is_fifo, O_RDONLY);
	control->acks = rest.len ? open_end(rest, is_fifo, O_WRONLY) : -1;
	target->wake_fds = &control->requests;
	target->nr_wake_fds = 1;
}

/* A client that never reads its answers must not hold up the measurement. */
static void acknowledge(const struct control *control)
{
	if (poll(&(struct pollfd){ control->acks, POLLOUT, 0 }, 1, 0) > 0 &&
	    write(control->acks, ack, sizeof(ack)) < 0 && errno != EPIPE)
		warn("--control: cannot answer");
}

/* Even a request that is not understood is answered, or its sender would wait for ever. */
static void obey(const struct control *control, struct pfmlib_word request,
		 struct target *target)
{
	if (pfmlib_is(request, "enable") || pfmlib_is(request, "disable")) {
		target_switch(target, pfmlib_is(request, "enable"));
	} else if (!pfmlib_is(request, "ping")) {
		char *text = utf8_printable(request.start, request.len);

		warnx("--control: \"%s\" is ignored; the requests are enable, disable and ping",
		      text);
		free(text);
	}
	acknowledge(control);
}

/* As in perf, a null byte ends a request too, and so does the end of what has been sent. */
void control_serve(struct control *control, struct target *target)
{
	char *buffer = control->pending;
	size_t room = sizeof(control->pending) - control->length, start = 0,
	       end;
	ssize_t got = read(control->requests, buffer + control->length, room);
	bool has_more;

	if (got < 0 && errno == EAGAIN)
		return;
	if (got < 0)
		warn("--control: cannot read");
	if (got <= 0)
		target->nr_wake_fds = 0;
	end = control->length + MAX(got, 0);
	has_more = end == sizeof(control->pending) &&
		   poll(&(struct pollfd){ control->requests, POLLIN, 0 }, 1,
			0) > 0;

	for (size_t i = 0; i <= end; i++) {
		struct pfmlib_word line = { buffer + start, i - start };

		if (i < end ? buffer[i] && buffer[i] != '\n' :
			      has_more && start)
			continue;
		if (pfmlib_trim(line).len)
			obey(control, pfmlib_trim(line), target);
		start = MIN(i + 1, end);
	}
	control->length = end - start;
	memmove(buffer, buffer + start, control->length);
}
