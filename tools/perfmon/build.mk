# SPDX-License-Identifier: MIT
$(call program,perfmon,*.c */*.c */*.S,pfmeter-inside pfm3 -lm)
$(call installed,$(d)/perfmon.bash,$(PREFIX)/share/bash-completion/completions)
$(call objects,*.c */*.c): override CPPFLAGS += -iquote tools/perfmon -Iuserlib \
	-D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"'
$(call objects,*.c */*.c): VERSION
$(O)/bin/perfmon: private override LDLIBS += $(jansson)
