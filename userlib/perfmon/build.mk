# SPDX-License-Identifier: MIT
$(call header,include/*.h ../../uapi/perfmon_v2.h,perfmon)
$(call library,perfmon,libperfmon.so.1,*.c)
$(call thread-local,call.c region.c)
