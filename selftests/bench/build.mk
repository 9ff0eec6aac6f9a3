# SPDX-License-Identifier: MIT
$(call example,perfmon-bench,*.c,selftest pfm3)
$(call example,perfmon-bench-record,record/main.c meter.c,selftest pfm3)
$(call example,perfmon-bench-crowd,record/crowd.c,selftest pfm3)
$(O)/bin/perfmon-bench-record: | $(O)/bin/perfmon-bench-crowd
