# SPDX-License-Identifier: MIT
# Short programs that the manual quotes and the tests run.
$(call example,pmapi_thread,pmapi_thread.c,pmapi pfm3)
$(call example,pmapi_group,pmapi_group.c,pmapi pfm3)
$(call example,region,region.c,pfm3)
