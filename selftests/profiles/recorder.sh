# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# The guest's half of recordings.sh. Sourced. It leaves recordings in /out, where NAME.log
# has what the tool said, and then its status.

cd /out || exit
chmod 777 .
who=as-user company=

# record NAME ARGUMENT...
record() {
	name=$1
	shift
	# shellcheck disable=SC2086
	$company $who perfmon record -N -o "$name.data" "$@" >"$name.log" 2>&1
	echo "status $?" >>"$name.log"
}

# in_company NAME ARGUMENT...: the same, while root counts every CPU, and keeps one busy.
in_company() {
	taskset 1 subject plain 100000 &
	company="perfmon stat -a -e instructions,cycles,branches -o $1.stat --"
	record "$@"
	company=
	kill $!
	wait
}
