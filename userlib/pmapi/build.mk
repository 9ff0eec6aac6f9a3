# SPDX-License-Identifier: MIT
$(call header,include/pmapi.h,)

# Exiting threads call into the library, so dlclose() must leave it mapped.
# The linker and the loader find libpfm3 beside it, under any PREFIX.
pmapi-libs := pfm3 -Wl,-z,nodelete,-rpath,'$$$$ORIGIN'
$(call library,pmapi,libpmapi.so.1,*.c,$(pmapi-libs))
