// SPDX-License-Identifier: MIT
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "target/signals.h"
#include "target/stream.h"
#include "util/base.h"

bool stream_write(int fd, const char *name, const char *bytes, size_t size)
{
	/*
	 * Each write is small, so that a slow reader is not mistaken for a
	 * stalled one.
	 */
	while (size) {
		ssize_t done;

		signals_before_write(fd);
		done = write(fd, bytes, MIN(size, BUFSIZ));
		if (done >= 0) {
			bytes += done;
			size -= done;
		} else if (errno == EAGAIN) {
			/*
			 * The command shares the stream, and has made it
			 * non-blocking.
			 */
			poll(&(struct pollfd){ fd, POLLOUT, 0 }, 1, -1);
		} else {
			warnx("cannot write %s: %s", name,
			      signals_write_stalled() ?
				      "its reader has stalled" :
				      strerror(errno));
			return false;
		}
	}
	return true;
}
