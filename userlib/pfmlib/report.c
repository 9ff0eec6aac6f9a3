// SPDX-License-Identifier: MIT
/* Each thread's last reason, and the output that was asked for. */
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>

#include <perfmon/pfmlib_events.h>

#include "text.h"

/* One kind of output. The environment, if it speaks, overrides the program. */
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

/* The caller may hold a lock, memory or a context, so it is not cancelled here. */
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

/*
 * While the library tries things for its own ends, a failure is not the
 * caller's, and leaves the reason alone. Return: the previous setting.
 */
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

	/* It quotes the user's text, and must stay one printable line. */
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
