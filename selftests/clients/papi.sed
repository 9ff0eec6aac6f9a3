# SPDX-License-Identifier: MIT
#
# The one change to PAPI 7.0.0, for src/papi_internal.c. It keeps two variables
# in a per-thread record that does not exist yet when the perfmon2 component
# starts, and so crashes in PAPI_library_init(). Make them thread-local.
/^char \*papi_event_string = NULL;/i\
static __thread unsigned int tls_papi_event_code = -1;\
static __thread int tls_papi_event_code_changed = -1;
s/_papi_hwi_my_thread->tls_papi_event_code/tls_papi_event_code/g
