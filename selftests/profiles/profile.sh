# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# What the guest's tests of profiles share. Sourced. They record, and have perf
# read the result, as $who: an ordinary user, unless they make that empty.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

who=as-user
HOME=$(as-user mktemp -d)
cd "$HOME" || exit

# record NAME ARGUMENT...: make NAME.data. What the tool says is in NAME.log.
record() {
	record_name=$1
	shift
	$who perfmon record -o "$record_name.data" "$@" 2>"$record_name.log" ||
		sed 's/^/# /' "$record_name.log"
}

# exactly NAME ARGUMENT...: the same, for every 20,011th instruction in user mode.
exactly() {
	exactly_name=$1
	shift
	record "$exactly_name" -e instructions:u -c 20011 "$@"
}

# script NAME OPTION...
script() {
	script_name=$1
	shift
	$who perf script -i "$script_name.data" "$@"
}

# shares NAME FIELD: print each sym, dso or comm after its percentage of the events.
shares() {
	fields=period,$2
	[ "$2" = comm ] || fields=$fields,ip
	script "$1" -G -F "$fields" | awk -v field="$2" '
		{ n = field == "comm" ? $NF : $1; name = field == "comm" ? $1 : $NF }
		{ sub(/^\(/, "", name); sub(/\)$/, "", name); events[name] += n; all += n }
		END { for (name in events) print 100 * events[name] / all, name }'
}

# share_of PATTERN: the sum of those lines of "shares", on stdin, whose names match.
share_of() {
	awk -v pattern="^$1\$" '$2 ~ pattern { sum += $1 } END { print sum + 0 }'
}

# has NAME FIELD PATTERN LEAST MOST: the matching names have that percentage.
has() {
	has_shares=$(shares "$1" "$2")
	between "$(echo "$has_shares" | share_of "$3")" "$4" "$5" ||
		! echo "$has_shares" | sort -rn | head -n 5 | cat - "$1.log"
}

# splits NAME FIRST SECOND LEAST MOST: of two symbols, the first has that percentage.
splits() {
	splits_shares=$(shares "$1" sym)
	between "$(awk -v a="$(echo "$splits_shares" | share_of "$2")" \
		-v b="$(echo "$splits_shares" | share_of "$3")" \
		'BEGIN { print 100 * a / (a + b) }')" "$4" "$5"
}

# serve: start "profiled service", and set $service, $left and $right to its ids.
serve() {
	mkfifo ready
	as-user profiled service >ready &
	# shellcheck disable=SC2034
	service=$!
	# shellcheck disable=SC2034
	read -r left right <ready
	rm ready
}
