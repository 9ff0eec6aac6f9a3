# SPDX-License-Identifier: MIT
$(call example,perfmon-bench,*.c,selftest pfm3)
$(call example,perfmon-bench-record,commands/record.c commands/command.c meter.c,selftest pfm3)
$(call example,perfmon-bench-stat,commands/stat.c commands/command.c meter.c,selftest pfm3)
$(call example,perfmon-bench-crowd,commands/crowd.c,selftest pfm3)
$(O)/bin/perfmon-bench-record: | $(O)/bin/perfmon-bench-crowd

# The marks are measured in the shared library, as programs link them.
$(call example,perfmon-bench-marks,marks/ours.c marks/pairs.c meter.c,selftest perfmon -lpfmeter)
$(call example,perfmon-bench-merge,marks/merge.c meter.c,selftest perfmon -lpfmeter)
$(O)/bin/perfmon-bench-marks $(O)/bin/perfmon-bench-merge: $(O)/lib/libpfmeter.so
$(O)/bin/perfmon-bench-marks $(O)/bin/perfmon-bench-merge: private override LDFLAGS += \
	-L$(O)/lib -Wl,--allow-shlib-undefined
