# SPDX-License-Identifier: MIT
$(call test,fast_read,read.c common.c,selftest perfmon -znow)
$(call test,fast_interrupted,interrupted.c common.c,selftest perfmon)
$(call test,fast_others,others.c common.c,selftest perfmon)
$(call test,fast_regions,regions.c common.c,selftest perfmon)
$(call test,fast_gaps,gaps.c common.c,selftest perfmon)
$(call test,fast_setup,setup.c,selftest perfmon)

$(call test,region_unoptimised,unoptimised.c,-L$(O)/lib -lpfm3)
$(O)/tests/region_unoptimised: $(O)/lib/libpfm3.so
$(call objects,unoptimised.c): override CFLAGS += -O0
