// SPDX-License-Identifier: MIT
/* The reason for each thread's last failure, and the library's debug output. */
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "report.h"
#include "text.h"

/*
 * A channel is one kind of output. If an environment variable has set it, the
 * program cannot change it.
 */
struct channel {
	atomic_bool on;
	atomic_bool from_environment;
};

static struct channel debug, verbose;
static atomic_bool to_stdout;

static _Thread_local char reason[sizeof(((struct pfmlib_text *)0)->s)];
static _Thread_local bool is_quiet;

static void read_channel(struct channel *channel, const char *variable)
{
	const char *value = secure_getenv(variable);

	if (!value || *value < '0' || *value > '9')
		return;
	channel->from_environment = true;
	channel->on = *value != '0';
}

void pfmlib_read_print_options(void)
{
	read_channel(&debug, "LIBPFM_DEBUG");
	read_channel(&verbose, "LIBPFM_VERBOSE");
	to_stdout = secure_getenv("LIBPFM_DEBUG_STDOUT");
}

pfm_err_t pfm_set_options(pfmlib_options_t *options)
{
	if (!options)
		return pfmlib_fail(PFMLIB_ERR_INVAL, "the options are NULL");
	if (!debug.from_environment)
		debug.on = options->pfm_debug;
	if (!verbose.from_environment)
		verbose.on = options->pfm_verbose;
	return PFMLIB_SUCCESS;
}

bool pfmlib_is_debug(void)
{
	return debug.on;
}

bool pfmlib_is_verbose(void)
{
	return verbose.on;
}

void pfmlib_print(const char *fmt, ...)
{
	int cancel_state;
	va_list args;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	va_start(args, fmt);
	vfprintf(to_stdout ? stdout : stderr, fmt, args);
	va_end(args);
	pthread_setcancelstate(cancel_state, NULL);
}

bool pfmlib_set_quiet(bool quiet)
{
	bool before = is_quiet;

	is_quiet = quiet;
	return before;
}

bool pfmlib_is_quiet(void)
{
	return is_quiet;
}

void pfmlib_explain(const char *fmt, ...)
{
	va_list args;

	if (is_quiet)
		return;
	va_start(args, fmt);
	vsnprintf(reason, sizeof(reason), fmt, args);
	va_end(args);

	/*
	 * The reason quotes the user's text, but must stay one printable line.
	 */
	for (char *c = reason; *c; c++)
		if ((unsigned char)*c < ' ' || *c == '\177')
			*c = '?';
	if (debug.on)
		pfmlib_print("libpfm3: %s\n", reason);
}

const char *pfm_event_reason(void)
{
	return reason;
}
