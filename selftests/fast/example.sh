#!/bin/sh
# SPDX-License-Identifier: MIT
#
# examples/region.c reports exactly its 200 instructions, however it is built.

echo "1..$#"
number=0
for program; do
	number=$((number + 1))
	output=$("$program" 2>&1)
	[ "$output" = "200 instructions, 0 branches" ] || printf 'not '
	echo "ok $number $program: $output"
done
