// SPDX-License-Identifier: MIT
/*
 * tracer COMMAND...
 *
 * Trace one child that asks for it and another that does not, as a debugger
 * would. Each then works for a while. Then exec COMMAND.
 */
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <selftest.h>

#define WORK_INSNS 1000000

static void trace_child(bool child_asks)
{
	pid_t child = must(fork());

	if (!child) {
		prctl(PR_SET_NAME, child_asks ? "asking" : "attached");
		if (child_asks)
			must(ptrace(PTRACE_TRACEME, 0, NULL, NULL));
		raise(SIGSTOP);
		sprint(WORK_INSNS / SPRINT_INSNS);
		_exit(EXIT_SUCCESS);
	}
	must(waitpid(child, NULL, WUNTRACED));
	if (!child_asks) {
		must(ptrace(PTRACE_SEIZE, child, NULL, NULL));
		must(waitpid(child, NULL, 0));
	}
	must(ptrace(PTRACE_DETACH, child, NULL, NULL));
	kill(child, SIGCONT);
	must(waitpid(child, NULL, 0));
}

int main(int argc, char **argv)
{
	trace_child(true);
	trace_child(false);
	return argc > 1 ? must(execvp(argv[1], argv + 1)) : EXIT_SUCCESS;
}
