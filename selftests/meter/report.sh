#!/bin/sh
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2016
#
# The marks' report: what it says, where it goes, and what happens without one.

# shellcheck source=selftests/tap.sh
. ./tap.sh

mkdir -m 777 /tmp/report && cd /tmp/report || exit
export PERFMON_EVENTS=instructions,branches
run='as-user meter-subject'

# query FILTER STEP...: take the steps, and put the JSON report through jq.
query() {
	filter=$1
	shift
	rm -f q.json
	PERFMON_REPORT=q.json $run "$@" && jq -c "$filter" q.json
}

# row NAME: the columns of that row of a table on stdin, without the time.
row() {
	awk -v name="$1" '$NF == name { sub(/ [0-9]+\.[0-9]+( \+-[0-9.]+%)?/, ""); $1 = $1; print }'
}

# files PATTERN: the sum of the calls in those files, and their number.
files() {
	# shellcheck disable=SC2086
	jq -s -c '[(map(.regions[].calls) | add), length]' $1
}

text=$($run pass:a pass:a pass:b 2>&1 >/dev/null)
check "the report is text on stderr" same "$(echo "$text" | row a)" "2 400 0 a"
check "with a heading" same "$(echo "$text" | row region)" "calls seconds instructions branches region"
check "a process with one thread has no rows for it" same "$(echo "$text" | grep -c thread)" 0
text=$($run pass:a thread pass:a pass:a 2>&1)
check "one with two has a total" same "$(echo "$text" | row a)" "3 600 0 a"
check "and a row for each" same "$(echo "$text" | row '(meter-subject)' | cut -d' ' -f1-4 | xargs)" \
	"1 200 0 thread 2 400 0 thread"
check "a program without marks says nothing" same "$($run print:only 2>&1)" only

check "JSON has each region" same \
	"$(query '.regions[] | [.name, .calls, .counts[0][]]' pass:a pass:b pass:a | xargs)" \
	"[a,2,instructions,400,200,200,0] [b,1,instructions,200,200,200,0]"
check "each thread" same \
	"$(query '.pid as $p | [.regions[0].threads[] | [.tid == $p, .thread, .counts[0].count]]' \
		pass:a thread pass:a pass:a)" '[[true,"meter-subject",200],[false,"meter-subject",400]]'
check "the time in seconds" same \
	"$(query '.regions[0].time | .total > 1e-7 and .total < 1e-3' pass:a)" true
check "and whose it is" same "$(query '[.type, .version, .program, .host, has("rank")]' pass:a)" \
	"[\"marks\",1,\"meter-subject\",\"$(hostname)\",false]"
check "an exit handler's marks are in it" same "$(query '[.regions[].name]' late pass:a)" '["a","late"]'
odd=$(printf 'a"\\\t\033[0m\377 %%s \303\251')
check "a name stays text in JSON" same "$(query .regions[0].name "pass:$odd")" \
	"$(printf '"a\\"\\\\\\t\\u001b[0m\357\277\275 %%s \303\251"')"
check "and is harmless on a terminal" contains "$($run "pass:$odd" 2>&1)" 'a"\??[0m'

check "a begin without an end gets a note" contains "$($run pass:a begin:x 2>&1)" \
	'Begins that have no end: 1, the first in "x"'
check "so does an end without a begin" contains "$($run pass:a end:x 2>&1)" \
	'Ends that have no begin: 1, the first in "x"'
check "and a name that is NULL" contains "$($run pass:a null 2>&1)" "a name that is NULL"
check "a region that never ended has no row" same "$(query '[.regions[].name]' begin:x pass:a)" '["a"]'
check "a region does not end in another thread" contains "$($run begin:x thread end:x 2>&1)" \
	"Ends that have no begin"
text=$($run pass:a rival pass:b 2>&1)
check "a count that is not whole is marked" same "$(echo "$text" | row a) $(echo "$text" | row b)" \
	"1 200 0 a 1 >0 >0 b"
check "and has a note" contains "$text" "The counts are short"
check "so it is in JSON" same "$(query '[.regions[].short_passes]' pass:a rival pass:b)" '[0,1]'
text=$($run pass:a nofiles thread pass:a 2>&1)
check "a thread that gets no counters is in the notes" contains "$text" \
	"threads that were not measured: 1. The first cause: Too many open files"

check "the default events" same "$(PERFMON_EVENTS=' ' query '[.regions[0].counts[].event]' pass:a)" \
	'["instructions","cycles","branch-misses","cache-misses"]'
check "events take the whole syntax" same "$(PERFMON_EVENTS=$(printf \
	' INST_RETIRED.any, {cpu/event=0xc0,name=mine/,r00c0:c=1}:u,\r') \
	query '[.regions[0].counts[] | .event, .count]' pass:a)" \
	'["INST_RETIRED.any",200,"mine",200,"r00c0:c=1:u",200]'

# says_once TEXT COMMAND...: it runs on, and its only line of ours has TEXT.
says_once() {
	reason=$1
	shift
	output=$(PERFMON_REPORT=none.json "$@" pass:a print:on fork thread pass:b 2>errors)
	same "$? $output $(wc -l <errors)" "0 onon 1" && [ ! -e none.json ] &&
		contains "$(cat errors)" "meter-subject: perfmon: marks are not measured: " &&
		contains "$(cat errors)" "$reason"
}

for case in 'cylces=did you mean cycles' 'cycles:k=CAP_PERFMON' 'cycles,Cycles=has Cycles twice' \
	'r1c4,r2c4,r4c4,r8c4,r10c4=need 5 counters' '{cycles=do not pair up'; do
	# shellcheck disable=SC2086
	check "PERFMON_EVENTS=${case%=*} is refused once" says_once "${case#*=}" \
		env PERFMON_EVENTS="${case%=*}" $run
done
chmod 600 /dev/perfmon
# shellcheck disable=SC2086
check "without permission, the program runs on" says_once 'join the group "perfmon"' $run
rmmod perfmon
# shellcheck disable=SC2086
check "and without the module" says_once "module is not loaded" $run
load-perfmon

PERFMON_REPORT='r.%h.%r.%%.%p.JSON' SLURM_PROCID=7 sh -c 'echo $$ >pid; exec meter-subject pass:a'
check "%h, %r and %p are filled in" same "$(jq .rank "r.$(hostname).7.%.$(cat pid).JSON")" 7
for variable in OMPI_COMM_WORLD_RANK PMI_RANK PMIX_RANK; do
	check "$variable goes before Slurm's rank" same \
		"$(export "$variable=3" SLURM_PROCID=7 && query .rank pass:a)" 3
done
PERFMON_REPORT=plain.%r $run pass:a cd:/tmp
check "another name gets text, where the first mark was made" same "$(row a <plain.0)" "1 200 0 a"
check "- is stdout, after what the program has printed" same \
	"$(PERFMON_REPORT=- $run print:first pass:a | sed -n 1p)" first
echo earlier >log
PERFMON_REPORT=/dev/stderr meter-subject pass:a 2>>log
check "the file behind stderr is added to" same "$(sed -n 1p log) $(row a <log)" "earlier 1 200 0 a"

PERFMON_REPORT=same.json $run fork fork fork fork pass:a 2>errors
check "16 processes with one name keep 16 reports" same "$(files 'same*.json')" '[16,16]'
check "and 15 say where theirs is" same "$(grep -c 'same.json exists, so the report is in' errors)" 15
before=$(cat same.json)
for _ in 1 2 3; do
	PERFMON_REPORT=same.json unshare -pf meter-subject pass:a 2>/dev/null
done
check "so do processes that have the same id" same "$(files 'same*.json')" '[19,19]'
check "the first report is untouched" same "$(cat same.json)" "$before"
as-user touch empty.json && sleep 0.1
PERFMON_REPORT=empty.json $run pass:a fork fork pass:a 2>/dev/null
check "an empty file is used by one of them" same "$(files 'empty*.json')" '[5,4]'
PERFMON_REPORT=again.json $run pass:a pass:long_name report pass:a
check "a process replaces its own report" same "$(files 'again*.json')" '[3,1]'
PERFMON_REPORT=early.json $run pass:a report quit
check "and can write it before it quits" same "$(files early.json)" '[1,1]'
check "a report is not repeated at exit" same "$($run pass:a report 2>&1 | row a)" "1 200 0 a"

# falls_back PATH REASON [PREFIX]: the report goes to stderr, and the status is 0.
falls_back() {
	output=$(PERFMON_REPORT=$1 sh -c "$3 exec $run pass:a" 2>&1)
	same $? 0 && contains "$output" "$2" && same "$(echo "$output" | row a)" "1 200 0 a"
}

mkfifo -m 666 fifo
check "a missing directory" falls_back no/r.json "/tmp/report/no/r.json: No such file"
check "a forbidden one" falls_back /r.json "Permission denied"
check "a full disk" falls_back /dev/full "No space"
check "a pipe that nobody reads" falls_back fifo "No such device or address"
check "a wrong %" falls_back 'r.%x' "only p, h, r or %"
check "a % at the end" falls_back 'r%' "only p, h, r or %"
check "a limit on files raises no signal" falls_back big.json "File too large" "ulimit -f 0;"
check "and leaves no part of a report" test ! -e big.json
check "nor does a closed pipe" same \
	"$({ { sleep 0.2 && $run pass:a 2>&1; echo $? >&3; } | true; } 3>&1)" 0

for tool in 'stat -o /dev/null' 'stat -d -o /dev/null' 'record -q -c 20011 -e cycles -o /dev/null'; do
	rm -f q.json
	# shellcheck disable=SC2086
	PERFMON_EVENTS='' PERFMON_REPORT=q.json perfmon $tool -- meter-subject many 2>/dev/null
	check "regions are exact under perfmon ${tool% -o*}" same \
		"$(jq -c '[.regions[] | .short_passes, (.counts[0] | .min, .max, .count)]' q.json)" \
		'[0,200,200,4000000,0,200,200,4000000]'
done
finish
