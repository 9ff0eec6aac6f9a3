# SPDX-License-Identifier: MIT
meter-tests := exact figures sharing subject

$(foreach t,$(meter-tests),$(call test,meter-$(t),$(t).c common.c ../module/support/state.c,selftest pfmeter perfmon -lm))
$(meter-tests:%=$(O)/tests/meter-%): private override LDLIBS += $(jansson)

# The script "examples" builds this. It is here so that "make lint" checks it.
all-objects += $(call objects,nested.c)
$(call objects,nested.c): override CFLAGS += -fopenmp
