// SPDX-License-Identifier: MIT
/* A library that takes a little of the loader's static TLS, and needs it. */
static __thread char taken[16] __attribute__((tls_model("initial-exec")));

char *filler_address(void)
{
	return taken;
}
