# SPDX-License-Identifier: MIT
pairs-support := flops.S ../share/support/*.c ../module/support/*.c \
	../module/support/actor_body.S ../fast/common.c ../machines/support/msr.c
$(call test,pairs-module,module.c $(pairs-support),selftest perfmon)
$(call test,pairs-firmware,firmware.c $(pairs-support),selftest pfm3 perfmon)

$(call test,pairs-subject,subject.c flops.S,pfmeter perfmon -lm)
$(O)/tests/pairs-subject: private override LDLIBS += $(jansson)
