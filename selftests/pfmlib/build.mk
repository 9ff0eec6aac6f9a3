# SPDX-License-Identifier: MIT
$(call test,pfmlib-differential,differential/*.c,pfm3 -ldl)
$(call test,pfmlib-original-ibs,original_ibs.c differential/library.c,pfm3 -ldl)

# userlib/pfmlib/build.mk says how to build with libpfm4. It is read after this
# file, so its variables are expanded late.
$(call test,pfmlib-libpfm4,libpfm4/compare.c,pfm3)
$(call executable,tests,$(O)/tests/pfmlib-libpfm4-list,libpfm4/list.c)
$(call objects,libpfm4/list.c): private override CPPFLAGS = -D_GNU_SOURCE
$(O)/tests/pfmlib-libpfm4-list: private override LDLIBS += $(libpfm4)

$(foreach t,assignment calls ibs kinds processors syntax threads, \
	$(call test,pfmlib-$(t),$(t).c,pfm3))

$(call test,pfmlib-open,open.c,selftest pfm3)
$(call test,pfmlib-ibs-live,ibs_live.c,selftest pfm3)

# Only clang can link it, so only ./sanitizers asks for it.
$(call executable,fuzzers,$(O)/tests/pfmlib-fuzz,fuzz.c,pfm3 -fsanitize=fuzzer)
