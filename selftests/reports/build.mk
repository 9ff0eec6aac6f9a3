# SPDX-License-Identifier: MIT
$(call test,loop-old,loop.c,selftest pfmeter perfmon -lm)
$(call test,loop-new,loop_slower.c,selftest pfmeter perfmon -lm)
$(O)/tests/loop-old $(O)/tests/loop-new: private override LDLIBS += $(jansson)
