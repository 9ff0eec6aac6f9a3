# SPDX-License-Identifier: MIT
#
# All user code, in one make:
#
#	make -f scripts/user.mk [ARCH=x86_64|i386] [all|tests|install|FILE]
#
# Each directory says what it builds in its own build.mk, with the macros below.
# There, $(d) is that directory, and sources are named relative to it and may be
# wildcards. Flags and extra prerequisites are ordinary make:
#
#	$(call objects,foo.c): override CPPFLAGS += -DFOO
#	$(call objects,foo.c): $(O)/gen/table.h

ARCH		:= x86_64
O		:= build/$(ARCH)
VERSION		:= $(file <VERSION)

PREFIX		?= /usr/local
BINDIR		?= $(PREFIX)/bin
LIBDIR		?= $(PREFIX)/lib
INCLUDEDIR	?= $(PREFIX)/include
MANDIR		?= $(PREFIX)/share/man
EVENTDIR	?= $(PREFIX)/share/perfmon/events

# "make install" copies perf's event tables from here, if they are there.
EVENTS		?= build/events

CFLAGS		?= -O2 -g
OBJCOPY		?= objcopy
arch-x86_64	:= -m64
arch-i386	:= -m32
machine		:= $(or $(arch-$(ARCH)),$(error ARCH is x86_64 or i386, not $(ARCH)))
warnings	:= -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
		   $(if $(WERROR),-Werror)

# These add to what the command line or a package build passes in.
override CPPFLAGS += -D_GNU_SOURCE -I$(O)/include -I$(O)/include/pfm3 -I$(O)/gen
override CFLAGS	+= $(machine) -std=gnu11 -fPIC -pthread $(warnings)
override LDFLAGS += $(machine) -pthread

# A 32-bit build on a 64-bit machine fetches Debian's i386 Jansson.
ifeq ($(ARCH)-$(shell $(CC) -dumpmachine | cut -d- -f1),i386-x86_64)
jansson-root	= $$(selftests/qemu/debian --arch i386 binary libjansson4)
jansson		= "$(jansson-root)/usr/lib/i386-linux-gnu/libjansson.so.4"
else
jansson		= -ljansson
endif

Q		:= $(if $(V),,@)
silent		:= $(findstring s,$(firstword -$(MAKEFLAGS)))
say		= @$(if $(V)$(silent),:,printf '  %-7s %s\n' $(1) '$@'); mkdir -p $(@D)

.PHONY: all tests named check headers install
.DELETE_ON_ERROR:
.SUFFIXES:
all:
tests: all

sources		= $(patsubst $(CURDIR)/%,%,$(abspath $(foreach s,$(1), \
			$(if $(findstring *,$(s)),$(wildcard $(d)/$(s)),$(d)/$(s)))))
objects		= $(patsubst %,$(O)/obj/%.o,$(basename $(call sources,$(1))))

product		= $(if $(filter build selftests tests,$(subst /, ,$(1))),,$(1))

# In LIBS, a bare NAME is one of our libraries, and -lNAME is the system's.
archives	= $(patsubst %,$(O)/lib/lib%.a,$(filter-out -%,$(1)))

# $(call installed,FILE,DIRECTORY[,MODE]): "make install" copies FILE there.
installed = $(eval $(installed-rule))
define installed-rule
install: $(DESTDIR)$(2)/$(notdir $(1))
$(DESTDIR)$(2)/$(notdir $(1)): $(1) FORCE
	$$(call say,INSTALL)
	$(Q)$(if $(filter link,$(3)),cp -df,install -m $(or $(3),644)) $$< $$@
endef

# $(call header,FILES,SUBDIRECTORY): stage and install include/SUBDIRECTORY/FILE.
header = $(foreach f,$(call sources,$(1)),$(eval $(header-rule)))
define header-rule
headers: $(O)/include/$(2:=/)$(notdir $(f))
$(O)/include/$(2:=/)$(notdir $(f)): $(f)
	@mkdir -p $$(@D)
	$(Q)ln -sfr $$< $$@
$(call installed,$(f),$(INCLUDEDIR)$(2:%=/%))
endef

# $(call library,NAME,SONAME,SOURCES): libNAME.a, the shared SONAME and its link
# libNAME.so, from $(d)/libNAME.map and $(d)/libNAME.pc.in.
library = $(eval $(library-rule))
define library-rule
all: $(addprefix $(O)/lib/,lib$(1).a lib$(1).so pkgconfig/lib$(1).pc)
all-objects += $(call objects,$(3))
$(O)/lib/lib$(1).a: $(call objects,$(3))
	$$(call say,AR)
	$(Q)rm -f $$@ && $$(AR) rcsD $$@ $$^
$(O)/lib/$(2): $(call objects,$(3)) $(d)/lib$(1).map
	$$(call say,LD)
	$(Q)$$(CC) $$(LDFLAGS) -shared -Wl,-soname,$(2),-z,defs,--as-needed \
		$$(patsubst %,-Xlinker --version-script=%,$$(filter %.map,$$^)) -o $$@ \
		$$(filter %.o,$$^) $$(LDLIBS)
$(O)/lib/lib$(1).so: $(O)/lib/$(2)
	$(Q)ln -sf $(2) $$@
$(O)/lib/pkgconfig/lib$(1).pc: $(d)/lib$(1).pc.in VERSION
	$$(call pkg-config,$(abspath $(O) $(O)/lib $(O)/include))
install: $(DESTDIR)$(LIBDIR)/pkgconfig/lib$(1).pc
$(DESTDIR)$(LIBDIR)/pkgconfig/lib$(1).pc: $(d)/lib$(1).pc.in FORCE
	$$(call pkg-config,$(PREFIX) $(LIBDIR) $(INCLUDEDIR))
$(call installed,$(O)/lib/lib$(1).a,$(LIBDIR))
$(call installed,$(O)/lib/$(2),$(LIBDIR))
$(call installed,$(O)/lib/lib$(1).so,$(LIBDIR),link)
endef

# $(call thread-local,SOURCES): these files of a library have thread-local
# variables. With TLS descriptors, the loader gives them static TLS while it has
# some to spare, and a dlopen() does not fail when it has none. An access takes
# the same instructions each time, as a region needs. Before glibc 2.40 the first
# one may overwrite vector registers, so these files use none.
tls-descriptors	:= $(shell $(CC) -mtls-dialect=gnu2 -E -xc /dev/null >/dev/null 2>&1 && \
			   echo -mtls-dialect=gnu2 -mgeneral-regs-only)
thread-local = $(eval $(call objects,$(1)): override CFLAGS += $(tls-descriptors))

define pkg-config
$(call say,GEN)
$(Q)sed -e 's|@PREFIX@|$(word 1,$(1))|; s|@LIBDIR@|$(word 2,$(1))|' \
	-e 's|@INCLUDEDIR@|$(word 3,$(1))|; s|@VERSION@|$(VERSION)|' $< >$@
endef

# $(call executable,GOAL,FILE,SOURCES[,LIBS]), with our LIBS linked statically.
executable = $(eval $(executable-rule))
define executable-rule
$(1): $(2)
executables += $(2)
all-objects += $(call objects,$(3))
$(2): $(call objects,$(3)) $(call archives,$(4))
	$$(call say,LD)
	$(Q)$$(CC) $$(LDFLAGS) -o $$@ $$(filter %.o,$$^) $$(filter %.a,$$^) \
		$(filter -%,$(4)) $$(LDLIBS)
endef

# $(call program,NAME,SOURCES[,LIBS]): bin/NAME, installed.
program = $(call executable,all,$(O)/bin/$(1),$(2),$(3)) \
	  $(call installed,$(O)/bin/$(1),$(BINDIR),755)

# $(call example,NAME,SOURCES[,LIBS]): bin/NAME, built with the tests.
example = $(call executable,tests,$(O)/bin/$(1),$(2),$(3))

# $(call test,NAME,SOURCES[,LIBS]): tests/NAME, which may use kselftest.h and
# kselftest_harness.h, whose fixtures have no prototypes.
test = $(call executable,tests,$(O)/tests/$(1),$(2),$(3)) $(eval $(test-rule))
define test-rule
$(call objects,$(2)): override CPPFLAGS += -isystem build/kselftest-include
$(call objects,$(2)): override CFLAGS += -Wno-missing-prototypes
$(call objects,$(2)): | build/kselftest-include
endef

build/kselftest-include:
	$(Q)tree=$$(selftests/qemu/kernel source) && mkdir -p $@ && \
		ln -sf "$$tree"/tools/testing/selftests/kselftest*.h $@

$(O)/obj/%.o: %.c | headers
	$(call say,CC)
	$(Q)$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
	$(if $(and $(TIDY),$(call product,$<)),$(Q)$(TIDY) $< -- $(CPPFLAGS) $(machine) -std=gnu11)

$(O)/obj/%.o: %.S | headers
	$(call say,AS)
	$(Q)$(CC) $(CPPFLAGS) $(machine) -MMD -MP -c -o $@ $<

# With :=, what a fragment adds is expanded while $(d) is still its directory.
all-objects :=
fragments := $(sort $(shell find * -name build -prune -o -name build.mk -print))
$(foreach m,$(fragments),$(eval d := $(m:/build.mk=))$(eval include $(m)))

$(foreach n,1 3 4 5 7,$(foreach page,$(wildcard Documentation/man/*.$(n)*), \
	$(call installed,$(page),$(MANDIR)/man$(n))))

# The product, and those of our programs whose names are among WORDS.
named: all $(filter $(addprefix %/,$(WORDS)),$(executables))

# For scripts/lint: compile FILES, which may be patterns.
check: $(filter $(FILES:%.c=$(O)/obj/%.o),$(all-objects))

FORCE:

-include $(all-objects:.o=.d)
