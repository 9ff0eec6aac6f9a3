// SPDX-License-Identifier: MIT
/* What the library does when the process loads it, and when it forks. */
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include "lock.h"
#include "self.h"
#include "system.h"

static void before_fork(void)
{
	pmapi_lock(&pmapi_init_lock);
	pmapi_lock(&pmapi_fd_lock);
}

static void after_fork(void)
{
	pmapi_unlock(&pmapi_fd_lock);
	pmapi_unlock(&pmapi_init_lock);
}

/* A child has no program, and must not keep its parent's hold on the PMU. */
static void in_child(void)
{
	pmapi_self_forget();
	pmapi_system_forget();
	after_fork();
}

/*
 * Exiting threads call into the library, and its lists and programs last as long
 * as the process. So dlclose() must leave this code mapped, whether it is
 * libpmapi.so or part of a plug-in that was linked with the archive.
 */
static void stay_loaded(void)
{
	typeof(dlopen) *open_library;
	struct link_map *object;
	Dl_info info;

	/* Only the main program has no name. */
	if (!dladdr1(stay_loaded, &info, (void **)&object, RTLD_DL_LINKMAP) ||
	    !*object->l_name)
		return;
	/* Calling it by name would make every fully static link warn. */
	open_library = dlsym(RTLD_DEFAULT, "dlopen");
	open_library(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/* The priority lets the program's own constructors call the library. */
static __attribute__((constructor(101))) void at_load(void)
{
	stay_loaded();
	pmapi_self_init();
	pthread_atfork(before_fork, after_fork, in_child);
}
