// SPDX-License-Identifier: MIT
/* Write a report to a file, and never over another process's. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../marks/process.h"
#include "../text/write.h"
#include "file.h"

#define OPEN_FLAGS (O_WRONLY | O_CLOEXEC | O_NOCTTY)

/* This is the file that has the process's last report. A child does not share it. */
static struct {
	pid_t pid;
	char *path;
} own;

/* The report must not land in the middle of a line that stdout has begun. */
int meter_add_to_stream(int fd, const char *text, size_t size)
{
	if (!ftrylockfile(stdout)) {
		fflush_unlocked(stdout);
		funlockfile(stdout);
	}
	return meter_write(fd, text, size);
}

static bool is_stream(const struct stat *file, int fd)
{
	struct stat stream;

	return !fstat(fd, &stream) && stream.st_dev == file->st_dev &&
	       stream.st_ino == file->st_ino;
}

/* Over NFS, a full disk may show only at the close. */
static int write_and_close(int fd, const char *text, size_t size)
{
	int error;

	if (fd < 0)
		return errno;
	error = meter_write(fd, text, size);
	return close(fd) && !error ? errno : error;
}

static bool is_before(const struct timespec *a, const struct timespec *b)
{
	return a->tv_sec < b->tv_sec ||
	       (a->tv_sec == b->tv_sec && a->tv_nsec < b->tv_nsec);
}

/*
 * Returns a descriptor of a file that is ours alone, or -1. errno is EEXIST if the
 * file is another's.
 *
 * Creating it is what decides, on any file system. An empty file from before the
 * first mark, such as mktemp makes, goes to whoever locks it first.
 */
static int claim(const char *path)
{
	int fd = open(path, OPEN_FLAGS | O_CREAT | O_EXCL, 0666);
	bool is_new = fd >= 0;
	struct stat file;

	if (!is_new && errno != EEXIST)
		return -1;
	if (!is_new && !stat(path, &file) && S_ISREG(file.st_mode) &&
	    !file.st_size && is_before(&file.st_mtim, &meter_settings.date))
		fd = open(path, OPEN_FLAGS);

	/* Not every file system has locks. */
	if (fd >= 0 &&
	    (!flock(fd, LOCK_EX | LOCK_NB) ||
	     (is_new && errno != EWOULDBLOCK)) &&
	    !fstat(fd, &file) && !file.st_size)
		return fd;
	if (fd >= 0)
		close(fd);
	errno = EEXIST;
	return -1;
}

/* For "a.json", the tries give "a.json", "a.PID.json", "a.PID.2.json" and so on. */
static char *name_for_try(const char *path, unsigned int try)
{
	const char *base = basename(path), *dot = strrchr(base, '.');
	const char *suffix = dot && dot != base ? dot : strchr(base, '\0');
	struct pfmlib_text infix = { 0 };
	char *name;

	if (try)
		pfmlib_add(&infix, ".%d", getpid());
	if (try > 1)
		pfmlib_add(&infix, ".%u", try);
	if (asprintf(&name, "%.*s%s%s", (int)(suffix - path), path, infix.s,
		     suffix) < 0)
		return NULL;
	return name;
}

static int save_first(const char *path, const char *text, size_t size)
{
	char *name = NULL;
	int error = EEXIST, fd = -1;

	for (unsigned int try = 0; error == EEXIST; try++) {
		free(name);
		name = name_for_try(path, try);
		fd = name ? claim(name) : -1;
		error = fd < 0 ? errno : write_and_close(fd, text, size);
	}
	if (error || !name) {
		if (fd >= 0)
			unlink(name);
		free(name);
		return error;
	}

	if (strcmp(name, path) != 0)
		meter_say("%s exists, so the report is in %s", path, name);
	free(own.path);
	own.path = name;
	own.pid = getpid();
	return 0;
}

/* The file is never empty meanwhile, so no other process can claim it. */
static int save_again(const char *text, size_t size)
{
	int error = write_and_close(open(own.path, OPEN_FLAGS), text, size);

	if (!error && truncate(own.path, (off_t)size))
		return errno;
	return error;
}

int meter_save(const char *path, const char *text, size_t size)
{
	struct stat file;
	int error;

	if (own.pid == getpid()) {
		error = save_again(text, size);
		if (error != ENOENT)
			return error;
	}
	if (stat(path, &file))
		return save_first(path, text, size);
	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
		if (is_stream(&file, fd))
			return meter_add_to_stream(fd, text, size);
	if (S_ISREG(file.st_mode))
		return save_first(path, text, size);

	/* A pipe that nobody reads must not keep the program from ending. */
	return write_and_close(open(path, OPEN_FLAGS | O_NONBLOCK), text, size);
}
