#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Names that are not ASCII, in both word sizes. Widths are checked with the
# locale C.UTF-8 at hand, and the text itself with no locale at all.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

wide=$(printf '\346\227\245')         # U+65E5 takes two columns.
emoji=$(printf '\360\237\230\200')    # So does U+1F600.
accent=$(printf '\314\201')           # U+0301 takes none.
narrow=$(printf '\303\251')           # U+00E9 takes one.
last=$(printf '\364\217\277\277')     # U+10FFFF is the last code point.
replacement=$(printf '\357\277\275')  # U+FFFD stands for an invalid byte.

# Replace each of those characters with as many letters as it takes columns.
as_ascii() {
	sed "s/$wide/ww/g; s/$emoji/ee/g; s/$accent//g; s/$narrow/n/g; s/$replacement/r/g"
}

# columns_of PATTERN: the different columns in which it starts, on stdin's lines.
columns_of() {
	as_ascii | awk -v pattern="$1" 'match($0, pattern) { print RSTART }' | sort -nu | xargs
}

# named NAME...: a list of events with these names.
named() {
	printf 'cpu/instructions,name=%s/u,' "$@"
}

# metrics_start_at COLUMN NAME...
metrics_start_at() {
	expected=$1
	shift
	same "$("$perfmon" stat -o - -e "$(named "$@")" true | columns_of '# +[0-9]')" "$expected"
}

# The program runs as a thread that is named after its file.
threads_line_up() {
	cp "$(command -v subject)" "$wide$emoji$narrow$accent" &&
		"$perfmon" stat --per-thread -o report -e instructions:u \
			"./$wide$emoji$narrow$accent" family 1 || return
	grep -q "^ *$wide$emoji$narrow$accent-" report &&
		same "$(columns_of instructions:u <report)" 46
}

# becomes NAME TEXT: an event with that name is called TEXT in JSON and in CSV.
becomes() {
	contains "$("$perfmon" stat --json -o - -e "$(named "$1")" true)" "\"event\": \"$2\"," &&
		same "$("$perfmon" stat --csv -o - -e "$(named "$1")" true | column 8 total)" "$2"
}

# is_replaced ESCAPES: each of these bytes is replaced, and the text around is kept.
is_replaced() {
	# shellcheck disable=SC2059
	becomes "$wide$(printf "$1")$wide" "$wide$(echo "$1" | sed "s/\\\\.../$replacement/g")$wide"
}

# The name has an escape, a delete, and the first, a middle and the last C1 control.
# U+00A0 follows those, and is no control.
controls_are_harmless() {
	name=$(printf 'a\033\177\302\200\302\233\302\237\302\240z') kept=$(printf '\302\240z')
	contains "$("$perfmon" stat -o - -e "$(named "$name")" true)" " a?????$kept " &&
		contains "$("$perfmon" stat --json -o - -e "$(named "$name")" true)" \
			"a\\u001B\\u007f\\u0080\\u009b\\u009f$kept"
}

long=$wide$wide$wide$wide$wide$wide$wide$wide$wide$wide$wide$wide
for arch in x86_64 i386; do
	perfmon=/opt/$arch/bin/perfmon
	export LOCPATH="$PWD"
	check "$arch: wide and combining characters keep the columns straight" \
		metrics_start_at 43 plain "$wide$emoji" "e$accent$narrow" "$(printf 'a\377b')"
	check "$arch: a long name widens its column by what it needs" \
		metrics_start_at 47 plain "$long"
	check "$arch: the names of threads line up" threads_line_up
	unset LOCPATH
	check "$arch: text stays text" \
		becomes "$wide$emoji$narrow$accent$last" "$wide$emoji$narrow$accent$last"
	check "$arch: no control character reaches the terminal" controls_are_harmless
	check "$arch: a character that is cut short is replaced" is_replaced '\346\227'
	check "$arch: so is an overlong one" is_replaced '\340\200\257'
	check "$arch: and a surrogate" is_replaced '\355\240\200'
	check "$arch: and a value beyond Unicode" is_replaced '\364\220\200\200'
	check "$arch: and a sequence of five bytes" is_replaced '\370\210\200\200\200'
done
finish
