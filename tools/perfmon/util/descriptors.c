// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "machine/machine.h"
#include "util/descriptors.h"

static struct rlimit first_limit;

/*
 * If a standard stream is closed, the next file that we open would get its
 * number, and with it our messages. So a stand-in takes the number, until an
 * exec closes it again. Whoever closes stderr wants silence, but what is printed
 * on a closed stdout must still fail.
 */
static void reserve(int fd)
{
	int mode = fd == STDERR_FILENO ? O_WRONLY : O_RDONLY;

	if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", mode | O_CLOEXEC) < 0)
		die_errno("cannot open /dev/null");
}

void descriptors_prepare(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		reserve(fd);

	/* Each process or CPU takes two, and the usual soft limit is 1,024. */
	getrlimit(RLIMIT_NOFILE, &first_limit);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ first_limit.rlim_max,
						   first_limit.rlim_max });
}

void descriptors_restore_limit(void)
{
	setrlimit(RLIMIT_NOFILE, &first_limit);
}

/* All that we open ourselves have FD_CLOEXEC, and an inherited one cannot. */
static bool is_inherited_writer(int fd)
{
	return !fcntl(fd, F_GETFD) &&
	       (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

int descriptors_find(const struct stat *file)
{
	int *fds, found = -1;
	struct stat status;
	size_t count;

	count = read_ids(&fds, "/proc/self/fd");
	for (size_t i = 0; i < count && found < 0; i++)
		if (is_inherited_writer(fds[i]) && !fstat(fds[i], &status) &&
		    same_file(&status, file))
			found = fds[i];
	free(fds);
	return found;
}

const char *descriptors_advice(int error)
{
	return error == EMFILE ?
		       "\nEach process or CPU takes two descriptors: raise \"ulimit -Hn\"." :
		       "";
}
