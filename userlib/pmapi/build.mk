# SPDX-License-Identifier: MIT
$(call header,include/pmapi.h,)

# Exiting threads call into the library, so dlclose() must leave it mapped.
pmapi-libs := pfm3 -Wl,-z,nodelete
$(call library,pmapi,libpmapi.so.1,*.c,$(pmapi-libs))
