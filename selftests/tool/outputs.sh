#!/bin/sh
# SPDX-License-Identifier: MIT
#
# What -o does to files, links and streams. As root, it could harm /dev.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

# fresh FUNCTION ARGUMENT...: run it in an empty directory.
fresh() {
	cd "$(mktemp -d)" && "$@"
}

is_recording() {
	same "$(head -c 8 "$1")" PERFILE2
}

# has_results SUBCOMMAND FILE
has_results() {
	if [ "$1" = record ]; then is_recording "$2"; else grep "^Counts for" "$2"; fi
}

# only NAME...: the directory holds these.
only() {
	same "$(find . ! -name . | cut -c3- | sort | xargs)" "$*"
}

# shares PATH REDIRECTION
shares() {
	echo before >log
	eval 'perfmon stat -o "$1" sh -c "echo during >>log"' "$2" || return
	same "$(sed -n '1,2p; /^Counts/s/ .*//p' log | xargs)" "before during Counts"
}

takes_turns_on_stdout() {
	{ echo before && perfmon stat -o /dev/stdout echo during && echo after; } >log
	same "$(sed -n '1,2p; /^Counts/s/ .*//p; $p' log | xargs)" "before during Counts after"
}

replaces_longer_file() {
	seq 10000 >file && ln file other && perfmon stat -o file true &&
		has_results stat other && ! grep -x 10000 file
}

# through_links SUBCOMMAND [CONTENTS]: without CONTENTS, the links dangle.
through_links() {
	mkdir far && ln -s file far/near && ln -s far/near link
	[ -z "$2" ] || echo "$2" >far/file
	perfmon "$1" -o link true && [ -L link ] && [ -L far/near ] && has_results "$1" far/file
}

old_goes_beside_file() {
	through_links record earlier && same "$(cat far/file.old)" earlier &&
		only far far/file far/file.old far/near link
}

# leaves_no_trace SUBCOMMAND
leaves_no_trace() {
	ln -s absent link && : >empty
	for name in new link empty; do
		perfmon "$1" -o "$name" no-such-program
		perfmon "$1" -o "$name" -p 2 true
	done
	only empty link && [ -L link ] && [ ! -s empty ]
}

link_loop() {
	ln -s loop loop && refuses "symbolic links" perfmon "$1" -o loop true && [ -L loop ]
}

fills_empty_file() {
	echo good >file.old && : >file && chmod 640 file && ln file other
	perfmon record -o file true && is_recording other && same "$(cat file.old)" good &&
		same "$(stat -c %a file)" 640
}

spares_other_name() {
	echo earlier >file && ln file other
	perfmon record -o file true && is_recording file && same "$(cat other file.old | xargs)" \
		"earlier earlier"
}

spares_what_old_names() {
	echo earlier >file && echo baseline >kept && ln -s kept file.old
	perfmon record -o file true && same "$(cat kept file.old | xargs)" "baseline earlier"
}

# These use a link of their own, which is all that /dev/stdout is.
records_to_stdout() {
	ln -s /proc/self/fd/1 stdout
	perfmon record -q -o stdout echo chatter >file 2>log && [ -L stdout ] &&
		is_recording file && same "$(cat log)" chatter
}

spares_log() {
	ln -s /proc/self/fd/1 stdout && echo earlier >log
	for name in stdout log; do
		refuses "a file to itself" sh -c "perfmon record -o $name true >>log" || return
	done
	same "$(cat log)" earlier && only log stdout
}

spares_device() {
	mknod null c 1 3 && ln -s null link && perfmon "$1" -o link true && [ -c null ] &&
		only link null
}

check "stat appends to a log on stdout" fresh shares /dev/stdout '>>log'
check "on stderr" fresh shares /dev/stderr '2>>log'
check "on another descriptor" fresh shares /proc/self/fd/7 '7>>log'
check "and by the log's own name" fresh shares log '2>>log'
check "it keeps its place among other writers" fresh takes_turns_on_stdout
check "it replaces the contents of any other file" fresh replaces_longer_file
for subcommand in stat record; do
	check "$subcommand writes through links" fresh through_links $subcommand earlier
	check "and through dangling ones" fresh through_links $subcommand
	check "it refuses a loop of links" fresh link_loop $subcommand
	check "it leaves a device as it is" fresh spares_device $subcommand
	check "a run that fails to start leaves no trace" fresh leaves_no_trace $subcommand
done
check "FILE.old goes beside the link's target" fresh old_goes_beside_file
check "an empty file is filled, and FILE.old stays" fresh fills_empty_file
check "a hard link keeps the earlier recording" fresh spares_other_name
check "a link at FILE.old does not cost its target" fresh spares_what_old_names
check "record writes to a redirected stdout, and the command to stderr" fresh records_to_stdout
check "but not into a log" fresh spares_log
check "nor to a terminal" refuses "is a terminal" press_ctrl_c never perfmon record -o /dev/tty true
finish
