// SPDX-License-Identifier: MIT
#include <errno.h>
#include <sys/resource.h>

#include "util/fd_limit.h"

static struct rlimit original_limit;

void fd_limit_raise(void)
{
	getrlimit(RLIMIT_NOFILE, &original_limit);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ original_limit.rlim_max,
						   original_limit.rlim_max });
}

void fd_limit_restore(void)
{
	setrlimit(RLIMIT_NOFILE, &original_limit);
}

const char *fd_limit_advice(int error)
{
	return error == EMFILE ?
		       "\nEach process or CPU takes two descriptors: raise \"ulimit -Hn\"." :
		       "";
}
