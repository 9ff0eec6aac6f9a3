// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/base.h"
#include "util/inherited.h"
#include "util/procfs.h"

/*
 * /dev/null takes the place of a closed stream until an exec closes it again.
 * Whoever closes stderr wants silence, so writes to it succeed. Results that are
 * printed on a closed stdout must still fail, so that one is opened read-only.
 */
static void reserve(int fd)
{
	int mode = fd == STDERR_FILENO ? O_WRONLY : O_RDONLY;

	if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", mode | O_CLOEXEC) < 0)
		die_errno("cannot open /dev/null");
}

void inherited_reserve_stdio(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		reserve(fd);
}

/* We open everything with FD_CLOEXEC, which an inherited descriptor cannot have. */
static bool is_inherited_writer(int fd)
{
	return !fcntl(fd, F_GETFD) &&
	       (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

int inherited_find_writer(const struct stat *file)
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

/* All descriptors of our own are closed at an exec, and none that we inherited is. */
int inherited_check(const char *option, int fd, int access)
{
	int mode = fcntl(fd, F_GETFL) & O_ACCMODE;

	if (fcntl(fd, F_GETFD) || (mode != access && mode != O_RDWR))
		die("%s: descriptor %d is not open for %s; add %d%sFILE to the command line",
		    option, fd, access == O_RDONLY ? "reading" : "writing", fd,
		    access == O_RDONLY ? "<" : ">");
	return fd;
}
