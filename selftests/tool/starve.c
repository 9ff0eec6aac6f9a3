// SPDX-License-Identifier: MIT
/*
 * starve PID
 *
 * From now on, that process can open no more files.
 */
#include <stdlib.h>
#include <sys/resource.h>

#include <selftest.h>

int main(int argc, char **argv)
{
	/* poll() refuses more descriptors than the limit, so leave a few. */
	const struct rlimit few = { 3, 3 };

	if (argc != 2)
		return EXIT_FAILURE;
	must(prlimit(strtol(argv[1], NULL, 10), RLIMIT_NOFILE, &few, NULL));
	return EXIT_SUCCESS;
}
