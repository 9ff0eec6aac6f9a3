# SPDX-License-Identifier: MIT
$(call test,names-encode,encode.c,pfmeter-inside pfm3)
$(O)/tests/names-encode: private override LDLIBS += $(jansson)
$(call objects,encode.c generic.c): override CPPFLAGS += -Iuserlib

$(call test,names-generic,generic.c ../machines/support/msr.c ../module/support/state.c,selftest pfm3)
