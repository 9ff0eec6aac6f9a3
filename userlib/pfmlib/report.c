// SPDX-License-Identifier: MIT
/* Error texts, each thread's last reason, and the output that was asked for. */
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
static _Thread_local bool trying;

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
	va_list args;

	va_start(args, fmt);
	vfprintf(to_stdout ? stdout : stderr, fmt, args);
	va_end(args);
}

/*
 * While the library tries things for its own ends, a failure is not the
 * caller's, and leaves the reason alone. Return: the previous setting.
 */
bool pfmlib_set_quiet(bool quiet)
{
	bool before = trying;

	trying = quiet;
	return before;
}

bool pfmlib_is_quiet(void)
{
	return trying;
}

void pfmlib_explain(const char *fmt, ...)
{
	va_list args;

	if (trying)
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

char *pfm_strerror(int code)
{
	static const char texts[][48] = {
		[-PFMLIB_SUCCESS] = "success",
		[-PFMLIB_ERR_NOTSUPP] = "not supported on this processor",
		[-PFMLIB_ERR_INVAL] = "invalid argument",
		[-PFMLIB_ERR_NOINIT] = "the library is not initialised",
		[-PFMLIB_ERR_NOTFOUND] = "no such event",
		[-PFMLIB_ERR_NOASSIGN] = "the events do not fit the counters",
		[-PFMLIB_ERR_FULL] = "the buffer is too short",
		[-PFMLIB_ERR_EVTMANY] = "an event is used more than once",
		[-PFMLIB_ERR_MAGIC] = "wrong magic number",
		[-PFMLIB_ERR_FEATCOMB] = "the options exclude each other",
		[-PFMLIB_ERR_EVTSET] = "the events are of different sets",
		[-PFMLIB_ERR_EVTINCOMP] = "the events exclude each other",
		[-PFMLIB_ERR_TOOMANY] = "too many events or unit masks",
		[-PFMLIB_ERR_IRRTOOBIG] = "the code range is too large",
		[-PFMLIB_ERR_IRREMPTY] = "the code range is empty",
		[-PFMLIB_ERR_IRRINVAL] = "invalid code range",
		[-PFMLIB_ERR_IRRTOOMANY] = "too many code ranges",
		[-PFMLIB_ERR_DRRINVAL] = "invalid data range",
		[-PFMLIB_ERR_DRRTOOMANY] = "too many data ranges",
		[-PFMLIB_ERR_BADHOST] = "not possible on this host",
		[-PFMLIB_ERR_IRRALIGN] = "the code range is misaligned",
		[-PFMLIB_ERR_IRRFLAGS] = "invalid flags for a code range",
		[-PFMLIB_ERR_UMASK] = "bad or missing unit mask",
		[-PFMLIB_ERR_NOMEM] = "out of memory",
	};

	if (code > 0 || code < PFMLIB_ERR_NOMEM)
		return "unknown error";
	return (char *)texts[-code];
}
