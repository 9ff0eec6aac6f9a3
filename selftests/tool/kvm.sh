#!/bin/sh
# SPDX-License-Identifier: MIT
#
# A guest is not counted as its host's thread. That gets a note, and is no failure.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

note="A virtual machine ran"

load-kvm
report=$(perfmon stat -e instructions:u run_guest 2>&1)
check "stat succeeds" same $? 0
check "the count is that of the host program" worked "$(echo "$report" | count_of instructions:u)" 1
check "there is a note" contains "$report" "$note"
check "which does not call the count short" lacks "$report" short
check "JSON has it" contains "$(perfmon stat --json -o - run_guest)" "$note"
check "so has record" ends 0 "$note" perfmon record -o /dev/null run_guest
check "another program has none" lacks "$(perfmon stat true 2>&1)" "$note"
finish
