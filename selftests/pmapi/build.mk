# SPDX-License-Identifier: MIT
$(foreach t,events errors thread wide group debugger system exec machine race, \
	$(call test,pmapi-$(t),$(t).c common.c worker.c,selftest pmapi pfm3))

# Unlike a run path, an rpath also finds the libraries that libpmapi needs.
pmapi-rpath := -Wl,--disable-new-dtags,-rpath,$(abspath $(O)/lib)
$(call test,pmapi-tables,tables.c,$(pmapi-rpath))
$(O)/tests/pmapi-tables: | $(O)/lib/libpmapi.so.1
