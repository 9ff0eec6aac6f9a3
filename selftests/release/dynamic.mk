# SPDX-License-Identifier: MIT
#
# Run in the release's tree: build its programs by its own rules, but link them
# with its shared libraries, where those rules take the archives.

override archives = $(patsubst %,$(O)/lib/lib%.a,$(filter selftest,$(1))) \
		    $(patsubst %,$(O)/lib/lib%.so,$(filter-out selftest -%,$(1)))
override LDLIBS += $(filter %.so,$^)

include scripts/user.mk

# A set-uid program ignores LD_LIBRARY_PATH, so name the guest's directory.
override LDFLAGS += -Wl,-rpath,/opt/$(ARCH)/lib

# It subtracts one measurement from another, so the first must not pay for binding
# the calls.
$(O)/tests/pmapi-events: private override LDFLAGS += -Wl,-z,now

$(O)/tests/pfmlib-differential: $(O)/obj/deep_bind.o
$(O)/tests/pfmlib-differential: private override LDFLAGS += -Wl,--wrap=dlopen

# These call functions that the shared libraries hide.
static-only := $(addprefix pfmlib-,assignment calls fuzz libpfm4 processors syntax)

.PHONY: dynamic
dynamic: all $(filter-out $(addprefix %/,$(static-only)),$(executables))
