# SPDX-License-Identifier: MIT

# Each of these folders calls only those after it. Documentation/marks.md says
# what belongs in each.
meter-layers := report marks names text
meter-objects := $(call objects,$(meter-layers:=/*.c))

$(call header,include/meter.h,perfmon)
$(call library,pfmeter,libpfmeter.so.1,libpfmeter.o)
$(call thread-local,marks/marks.c marks/clocks.c marks/thread.c)
$(meter-objects): override CPPFLAGS += -D_FILE_OFFSET_BITS=64

# Threads run the library's code as they exit, so a dlclose() must leave it.
$(O)/lib/libpfmeter.so.1: private override LDLIBS += $(jansson) -lm -Wl,-z,nodelete

# A begin and an end must leave by the same instructions, whatever the build's flags.
# They do so by a jump to one function.
$(call objects,marks/marks.c): override CFLAGS += -O2 -foptimize-sibling-calls \
	-fno-plt -fno-semantic-interposition

# A program may have libpfm4, as it does with PAPI. So both forms of the library
# are one object, with its own copy of what it needs from libpfm3, in which only
# the calls of meter.h are global.
all-objects += $(meter-objects)
$(call objects,libpfmeter.o): $(meter-objects) $(call archives,pfm3)
	$(call say,LD)
	$(Q)$(CC) $(machine) -r -nostdlib -Wl,--force-group-allocation -o $@ $^
	$(Q)$(OBJCOPY) --wildcard $(patsubst %,-G '%_*',pfm_mark __pfm_mark pfm_meter) $@

# The command and some tests reach inside, so they link this with libpfm3.
$(O)/lib/libpfmeter-inside.a: $(meter-objects)
	$(call say,AR)
	$(Q)rm -f $@ && $(AR) rcsD $@ $^

# The file changes, and so the library is built again, only if the directory does.
$(call objects,names/mapfile.c): $(O)/gen/event_dir.h
$(O)/gen/event_dir.h: FORCE
	@mkdir -p $(@D)
	$(Q)line='#define EVENT_DIR "$(EVENTDIR)"'; \
		[ "$$line" = "$$(cat $@ 2>/dev/null)" ] || echo "$$line" >$@

ifneq ($(wildcard $(EVENTS)/mapfile.csv),)
install: install-events
endif
.PHONY: install-events
install-events:
	$(Q)mkdir -p '$(DESTDIR)$(EVENTDIR)'
	$(Q)cp -RL --no-preserve=all '$(EVENTS)/.' '$(DESTDIR)$(EVENTDIR)'
	$(Q)chmod -R u=rwX,go=rX '$(DESTDIR)$(EVENTDIR)'
