# SPDX-License-Identifier: MIT
# The tests' own library, which is never installed:
#	$(call test,NAME,SOURCES,selftest perfmon)
headers: $(O)/include/selftest.h
$(O)/include/selftest.h: $(d)/selftest.h
	@mkdir -p $(@D)
	$(Q)ln -sfr $< $@

all-objects += $(call objects,*.c *.S)
$(O)/lib/libselftest.a: $(call objects,*.c *.S)
	$(call say,AR)
	$(Q)rm -f $@ && $(AR) rcsD $@ $^
