# SPDX-License-Identifier: MIT
$(foreach t,events nehalem errors thread wide group debugger system exec machine \
	race interrupted, \
	$(call test,pmapi-$(t),$(t).c common.c worker.c,selftest pmapi pfm3))

pmapi-rpath := -Wl,-rpath,$(abspath $(O)/lib)
$(call test,pmapi-tables,tables.c,$(pmapi-rpath))
$(O)/tests/pmapi-tables: | $(O)/lib/libpmapi.so.1
