# SPDX-License-Identifier: MIT
#
# Builds libpfm-3.y's examples, from the tree SOURCE, into v2/ and v3/. Their
# own makefiles cannot name another library. build-examples sets the variables.

here	:= $(dir $(lastword $(MAKEFILE_LIST)))

# self_view needs types that its own headers no longer have.
names	= $(filter-out detect_pmcs self_view,$(basename $(notdir $(wildcard \
		$(SOURCE)/examples_$(1).x/*.c $(SOURCE)/examples_$(1).x/x86/*.c))))
v2	:= $(addprefix v2/,$(call names,v2) syst_smp)
v3	:= $(addprefix v3/,$(call names,v3))

# The checks know what the examples' busy loops become at this level.
CFLAGS	:= -O2 -w -pthread -D_GNU_SOURCE -include $(here)today.h -fms-extensions \
	   -I$(SOURCE)/libpfms/include -I$(CURSES)/usr/include

all: $(v2) $(v3)

$(v2): v2/detect_pmcs.o
$(v3): v3/detect_pmcs.o
$(v2) $(v3): %: %.o
	$(CC) -pthread -no-pie -s -o $@ $^ $(LIBS) -lm $(extra)

v2/syst_smp: v2/libpfms.o
%/rtop: extra = $(wildcard $(addprefix $(CURSES)/usr/lib/*/,libncurses.a libtinfo.a))
# Its workload fills an array and frees it, which today's gcc would leave out.
v2/self_smpl.o: CFLAGS += -fno-builtin-free -O3 -funroll-loops

define compile
$(1)/%.o: $(SOURCE)/$(2)/%.c
	@mkdir -p $(1)
	$$(CC) $$(INCLUDES) $$(CFLAGS) -fno-pie -c -o $$@ $$<
endef
$(foreach d,examples_v2.x examples_v2.x/x86 libpfms libpfms/lib,$(eval $(call compile,v2,$(d))))
$(foreach d,examples_v3.x examples_v3.x/x86,$(eval $(call compile,v3,$(d))))
