// SPDX-License-Identifier: MIT
/*
 * Each rank writes a report of its own, and "perfmon merge" adds them up:
 *
 *	PERFMON_REPORT=job.%r.json mpirun -n 4 ./marks_mpi
 *	perfmon merge job.*.json
 */
#include <mpi.h>
#include <perfmon/meter.h>

int main(int argc, char **argv)
{
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);

	/* The work is badly balanced: each rank has 100 steps more than the last. */
	for (int i = 0; i < 100 * (rank + 1); i++) {
		pfm_mark_begin("step");
		asm volatile(".rept 200; nop; .endr");
		pfm_mark_end("step");
	}
	pfm_mark_begin("wait");
	MPI_Barrier(MPI_COMM_WORLD);
	pfm_mark_end("wait");

	MPI_Finalize();
}
