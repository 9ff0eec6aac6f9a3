// SPDX-License-Identifier: MIT
/* Find out which process of a job this is, and put that in the names of files. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../../pfmlib/base/bits.h"
#include "../../pfmlib/base/text.h"
#include "identity.h"

/*
 * Launchers leave the rank in these. Slurm's comes last, because under mpirun in a
 * Slurm job it is the number of mpirun's helper on the node.
 */
static const char *const rank_variables[] = {
	"OMPI_COMM_WORLD_RANK", /* Open MPI */
	"PMI_RANK",		/* MPICH and Intel MPI */
	"PMIX_RANK",		/* any launcher that uses PMIx */
	"MV2_COMM_WORLD_RANK",	/* MVAPICH */
	"PALS_RANKID",		/* HPE Cray */
	"SLURM_PROCID",
};

static int find_rank(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(rank_variables); i++) {
		const char *text = secure_getenv(rank_variables[i]) ?: "";
		uint64_t rank;

		if (pfmlib_number(pfmlib_trim(pfmlib_word(text)), 10, &rank) &&
		    rank <= INT_MAX)
			return (int)rank;
	}
	return -1;
}

struct meter_identity meter_identify(void)
{
	struct meter_identity who = { .pid = getpid(), .rank = find_rank() };

	gethostname(who.host, sizeof(who.host) - 1);
	return who;
}

/* Returns false if @letter stands for nothing. */
static bool put_field(char letter, const struct meter_identity *who, FILE *out)
{
	if (letter == 'p')
		fprintf(out, "%d", who->pid);
	else if (letter == 'h')
		fputs(who->host, out);
	else if (letter == 'r')
		fprintf(out, "%d", who->rank < 0 ? 0 : who->rank);
	else if (letter == '%')
		fputc('%', out);
	else
		return false;
	return true;
}

char *meter_expand(const char *pattern, const struct meter_identity *who)
{
	bool is_valid = true;
	char *name = NULL;
	size_t size;
	FILE *out = open_memstream(&name, &size);

	if (!out)
		return NULL;
	for (const char *at = pattern; is_valid && *at; at += is_valid) {
		if (*at == '%')
			is_valid = put_field(*++at, who, out);
		else
			fputc(*at, out);
	}
	if (!fclose(out) && is_valid)
		return name;
	free(name);
	errno = is_valid ? ENOMEM : EINVAL;
	return NULL;
}
