# SPDX-License-Identifier: MIT
$(call header,include/pmapi.h,)
$(call library,pmapi,libpmapi.so.1,libpmapi.o)
$(call thread-local,error.c self.c)

# libpfm3 has four of libpfm4's names, and a program may have libpfm4. So both
# forms of the library are one object, with its own copy of what it needs from
# libpfm3, in which every name but pm_* is local.
all-objects += $(call objects,*.c)
$(call objects,libpmapi.o): $(call objects,*.c) $(call archives,pfm3)
	$(call say,LD)
	$(Q)$(CC) $(machine) -r -nostdlib -Wl,--force-group-allocation -o $@ $^
	$(Q)$(OBJCOPY) --wildcard --keep-global-symbol='pm_*' $@
