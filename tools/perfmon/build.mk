# SPDX-License-Identifier: MIT
$(call program,perfmon,*.c */*.c */*.S,pfm3 -lm)
$(call installed,$(d)/perfmon.bash,$(PREFIX)/share/bash-completion/completions)
$(call objects,*.c */*.c): override CPPFLAGS += -iquote tools/perfmon -D_FILE_OFFSET_BITS=64 \
	-DVERSION='"$(VERSION)"'
$(call objects,*.c */*.c): VERSION

# A 32-bit build on a 64-bit machine fetches Debian's i386 Jansson.
ifeq ($(ARCH)-$(shell $(CC) -dumpmachine | cut -d- -f1),i386-x86_64)
jansson-root = $$(selftests/qemu/debian --arch i386 binary libjansson-dev)
jansson = "$(jansson-root)/usr/lib/i386-linux-gnu/libjansson.a"
else
jansson = -ljansson
endif
$(O)/bin/perfmon: private override LDLIBS += $(jansson)
