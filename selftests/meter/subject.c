// SPDX-License-Identifier: MIT
/*
 * usage: meter-subject STEP...
 *
 * A program with marks, for the scripts. It takes these steps in order:
 *
 *	pass:NAME	a region of 200 instructions
 *	begin:NAME	only its begin
 *	end:NAME	only its end
 *	null		a begin with NULL for a name
 *	many		20,000 passes of "many", each inside one of "outer"
 *	thread		take the remaining steps in a new thread
 *	fork		take them in a child too
 *	rival		start a context that does not share, and has every counter
 *	nofiles		use up the descriptors
 *	cd:DIRECTORY	change the directory
 *	print:TEXT	print on stdout, with no newline
 *	report		call pfm_mark_report()
 *	quit		leave without the exit handlers
 *	late		have an exit handler make a pass of "late"
 */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common.h"

static void late(void)
{
	pass_of_200("late");
}

static void many(void)
{
	for (int i = 0; i < 20000; i++) {
		pfm_mark_begin("outer");
		pfm_mark_begin("many");
		NOPS(200);
		pfm_mark_end("many");
		pfm_mark_end("outer");
	}
}

static void take_step(const char *step, const char *argument)
{
	if (!strcmp(step, "pass"))
		pass_of_200(argument);
	else if (!strcmp(step, "begin") || !strcmp(step, "null"))
		pfm_mark_begin(argument);
	else if (!strcmp(step, "end"))
		pfm_mark_end(argument);
	else if (!strcmp(step, "many"))
		many();
	else if (!strcmp(step, "fork"))
		must(fork());
	else if (!strcmp(step, "rival"))
		must(pfm_start(new_rival(0), NULL));
	else if (!strcmp(step, "cd"))
		must(chdir(argument));
	else if (!strcmp(step, "print"))
		fputs(argument, stdout);
	else if (!strcmp(step, "report"))
		pfm_mark_report();
	else if (!strcmp(step, "quit"))
		_exit(EXIT_SUCCESS);
	else if (!strcmp(step, "late"))
		atexit(late);
	else
		errx(EXIT_FAILURE, "there is no step %s", step);
}

static void *take_steps(void *words)
{
	int first_spare = -1, fd;
	pthread_t thread;

	for (char **word = words; *word; word++) {
		char *argument = strdup(*word), *step = strsep(&argument, ":");

		if (!strcmp(step, "thread")) {
			if (pthread_create(&thread, NULL, take_steps, word + 1))
				errx(EXIT_FAILURE, "no thread");
			pthread_join(thread, NULL);
			break;
		}
		if (strcmp(step, "nofiles") != 0)
			take_step(step, argument);
		else
			while ((fd = dup(0)) >= 0)
				first_spare = first_spare < 0 ? fd :
								first_spare;
	}
	if (first_spare >= 0)
		closefrom(first_spare);
	return NULL;
}

int main(int argc __attribute__((unused)), char **argv)
{
	take_steps(argv + 1);
	while (wait(NULL) > 0)
		;
	return EXIT_SUCCESS;
}
