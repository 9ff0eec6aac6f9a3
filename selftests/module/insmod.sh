#!/bin/sh
# SPDX-License-Identifier: MIT
#
# usage: insmod.sh WORDS
#
# On this machine insmod must fail, with one line that has WORDS in it.

# shellcheck source=selftests/tap.sh
. ./tap.sh

# BusyBox tries finit_module, then init_module. Packed, the module runs only once.
refused() {
	! output=$(gzip -1 <"$PERFMON_KO" >packed.ko.gz && insmod packed.ko.gz 2>&1) &&
		contains "$output" "No such device"
}

# The kernel adds remarks of its own on any module from outside.
said() {
	dmesg | grep 'perfmon: ' | grep -v 'taint'
}

dmesg -c >/dev/null
check "insmod fails" refused
said | sed 's/^/# /'
check "with one line" same "$(said | wc -l)" 1
check "that says why" contains "$(said)" "$*"
check "and leaves nothing" test ! -e /dev/perfmon -a ! -e /sys/kernel/perfmon \
	-a ! -e /sys/module/perfmon
finish
