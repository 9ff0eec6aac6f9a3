// SPDX-License-Identifier: MIT
/*
 * The release's pfmlib-differential opens the original libpfm, to compare it with
 * libpfm3. Both have the same function names, so in a dynamically linked program
 * the original would call libpfm3's functions in place of its own. dynamic.mk
 * sends the program's dlopen() here, which keeps those calls inside the original.
 */
#include <dlfcn.h>

void *__real_dlopen(const char *path, int flags);
void *__wrap_dlopen(const char *path, int flags);

void *__wrap_dlopen(const char *path, int flags)
{
	return __real_dlopen(path, flags | RTLD_DEEPBIND);
}
