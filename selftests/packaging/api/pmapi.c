// SPDX-License-Identifier: MIT
#include <pmapi.h>

#include "names.h"

CONSTANT(MAX_COUNTERS);
CONSTANT(MIN_THRESH_VALUE);
CONSTANT(MAX_THRESH_VALUE);
CONSTANT(THRESH_SHIFT_MODE);
CONSTANT(COUNT_NOTHING);
CONSTANT(PM_VERIFIED);
CONSTANT(PM_UNVERIFIED);
CONSTANT(PM_CAVEAT);
CONSTANT(PM_PROCTREE);
CONSTANT(PM_COUNT);
CONSTANT(PM_USER);
CONSTANT(PM_KERNEL);
CONSTANT(PM_PROCESS);

MEMBER(pm_info_t, maxpmcs, int);
MEMBER(pm_info_t, maxevents, int *);
MEMBER(pm_info_t, list_events, pm_events_t **);
MEMBER(pm_info_t, thresholdmult, int);
MEMBER(pm_info_t, proc_name, char *);

MEMBER(pm_events_t, event_id, int);
MEMBER(pm_events_t, status, char);
MEMBER(pm_events_t, threshold, char);
MEMBER(pm_events_t, short_name, char *);
MEMBER(pm_events_t, long_name, char *);
MEMBER(pm_events_t, description, char *);

BITS(pm_mode_t, b.threshold);
MEMBER(pm_prog_t, mode, pm_mode_t);
MEMBER(pm_prog_t, events, int[MAX_COUNTERS]);
BITS(pm_prog_t, mode.b.threshold);
BITS(pm_prog_t, mode.b.process);
BITS(pm_prog_t, mode.b.kernel);
BITS(pm_prog_t, mode.b.user);
BITS(pm_prog_t, mode.b.count);
BITS(pm_prog_t, mode.b.proctree);

MEMBER(pm_data_t, ginfo, pm_ginfo_t);
MEMBER(pm_data_t, accu, long long[MAX_COUNTERS]);

MEMBER(pm_ginfo_t, members, int);
BITS(pm_ginfo_t, flags.b.process);
BITS(pm_ginfo_t, flags.b.consistent);

FUNCTION(double, pm_cycles, void);
FUNCTION(void, pm_error, char *, int);
FUNCTION(int, pm_init, int, pm_info_t *);
FUNCTION(int, pm_set_program, pm_prog_t *);
FUNCTION(int, pm_get_program, pm_prog_t *);
FUNCTION(int, pm_start, void);
FUNCTION(int, pm_stop, void);
FUNCTION(int, pm_reset_data, void);
FUNCTION(int, pm_get_data, pm_data_t *);
FUNCTION(int, pm_delete_program, void);
FUNCTION(int, pm_set_program_mythread, pm_prog_t *);
FUNCTION(int, pm_get_program_mythread, pm_prog_t *);
FUNCTION(int, pm_start_mythread, void);
FUNCTION(int, pm_stop_mythread, void);
FUNCTION(int, pm_reset_data_mythread, void);
FUNCTION(int, pm_get_data_mythread, pm_data_t *);
FUNCTION(int, pm_delete_program_mythread, void);
FUNCTION(int, pm_set_program_thread, pid_t, tid_t, pm_prog_t *);
FUNCTION(int, pm_get_program_thread, pid_t, tid_t, pm_prog_t *);
FUNCTION(int, pm_start_thread, pid_t, tid_t);
FUNCTION(int, pm_stop_thread, pid_t, tid_t);
FUNCTION(int, pm_reset_data_thread, pid_t, tid_t);
FUNCTION(int, pm_get_data_thread, pid_t, tid_t, pm_data_t *);
FUNCTION(int, pm_delete_program_thread, pid_t, tid_t);
FUNCTION(int, pm_set_program_mygroup, pm_prog_t *);
FUNCTION(int, pm_get_program_mygroup, pm_prog_t *);
FUNCTION(int, pm_start_mygroup, void);
FUNCTION(int, pm_stop_mygroup, void);
FUNCTION(int, pm_reset_data_mygroup, void);
FUNCTION(int, pm_get_data_mygroup, pm_data_t *);
FUNCTION(int, pm_delete_program_mygroup, void);
FUNCTION(int, pm_set_program_group, pid_t, tid_t, pm_prog_t *);
FUNCTION(int, pm_get_program_group, pid_t, tid_t, pm_prog_t *);
FUNCTION(int, pm_start_group, pid_t, tid_t);
FUNCTION(int, pm_stop_group, pid_t, tid_t);
FUNCTION(int, pm_reset_data_group, pid_t, tid_t);
FUNCTION(int, pm_get_data_group, pid_t, tid_t, pm_data_t *);
FUNCTION(int, pm_delete_program_group, pid_t, tid_t);

int main(void)
{
	return 0;
}
