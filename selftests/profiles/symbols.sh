#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Samples get the names of the code that ran, however that was mapped, and
# whatever has become of it since.
# shellcheck disable=SC2016

# This is util-linux's, and not BusyBox's.
unshare=$PWD/unshare

# shellcheck source=selftests/profiles/profile.sh
. ./profile.sh

check "perf's own reports of mappings are forbidden to users" \
	same "$(cat /proc/sys/kernel/perf_event_paranoid)" 3

plugins=$(dirname "$(which profiled)")
exactly plugins profiled plugins "$plugins/plugin_a.so" "$plugins/plugin_b.so"
check "two plug-ins have the same address in turn" same "$(script plugins --show-mmap-events |
	sed -n 's/.*\[\(0x[0-9a-f]*\)(.*plugin_[ab]\.so$/\1/p' | sort | uniq -c | awk '{ print $1 }')" 20
check "each gets its own share" splits plugins plugin_a plugin_b 73 77

exactly map profiled jit-map
check "a JIT compiler's perf-PID.map" has map sym jitted 90 100
exactly dump -k mono profiled jit-dump
$who perf inject --jit -i dump.data -o injected.data
check "perf inject --jit" has injected sym jitted 90 100

exactly clocks profiled clocks >/dev/null
check "the vDSO" has clocks dso '.vdso.' 50 100
check "and a copy of it is kept" ls "$HOME"/.debug/?vdso?/*/vdso

# rebuild NAME OPTION...: record plugin_a, and then put plugin_b in its place.
rebuild() {
	$who cp "$plugins/plugin_a.so" plugin.so
	rm -rf .debug
	exactly "$@" profiled plugin ./plugin.so plugin_a 10
	rm plugin.so
	cp "$plugins/plugin_b.so" plugin.so
}

rebuild uncached -N
check "a file that has been rebuilt gives no name that never ran" has uncached sym plugin_b 0 0
check "-N keeps no copies" test ! -e .debug
rm plugin.so
rebuild cached
check "by default it keeps its own names" has cached sym plugin_a 90 100
check "the header lists the build ids" contains "$($who perf buildid-list -i cached.data)" \
	"$(perf buildid-list -i "$plugins/plugin_a.so") $HOME/plugin.so"

rm -r .debug
record memfd -e instructions:u -c 200003 profiled memfd /../../escaped/ "$(which subject)" plain 100
check "a program that is only in memory" has memfd sym sprint 90 100
check "its name does not lead out of the cache" test ! -e escaped

# A container has its own mounts and ids, and its plug-in is nowhere else.
cat >container <<-'END'
	#!/bin/sh
	mount -t tmpfs none /run && mkdir /run/lower /run/upper /run/work /run/root &&
		cp "$1" /run/lower/plugin.so &&
		mount -t overlay none -o lowerdir=/run/lower,upperdir=/run/upper,workdir=/run/work \
			/run/root &&
		exec profiled plugin /run/root/plugin.so plugin_b 100
END
chmod 755 container
insmod /opt/modules/overlay.ko
record container -e instructions:u -c 200003 "$unshare" --user --map-root-user --mount \
	--pid --fork ./container "$plugins/plugin_b.so"
check "a container on an overlay that has since ended" has container sym plugin_b 90 100
check "under the path that it knew" has container dso /run/root/plugin.so 90 100

for kind in mount pid "pid --mount-proc" net uts ipc cgroup "time --monotonic 86400"; do
	# shellcheck disable=SC2086
	exactly inner "$unshare" --user --map-root-user --fork --$kind subject plain 10
	check "a target in a new namespace: $kind" has inner sym sprint 80 100
	# shellcheck disable=SC2086
	who="as-user $unshare --user --map-root-user --fork --$kind" exactly inner subject plain 10
	check "the recorder in it too" has inner sym sprint 90 100
done
check "there, the time of day is still right" \
	contains "$(script inner -F tod)" "$(date '+%Y-%m-%d %H:')"

serve
record service -e instructions:u -p "$service" sleep 0.1
check "-p names a first thread that never runs" \
	contains "$(script service --show-task-events)" "COMM: profiled:$service/$service"
check "and finds what was mapped before" has service sym 'spin(_twin)?' 90 100
kill "$service"

exactly family subject family 1
check "forks, execs and exits are recorded" same "$(script family --show-task-events |
	grep -aoE 'PERF_RECORD_(FORK|COMM exec|EXIT)' | sort | uniq -c | awk '{ print $1 }' | xargs)" "1 4 3"

who=
HOME=/root
cd || exit
record filters -e instructions -c 20011 profiled filters
script filters --show-bpf-events -F ip,sym --kallsyms /dev/null >filters.txt 2>&1
check "two eBPF programs have the same address in turn" same "$(grep -o 'KSYMBOL addr [0-9a-f]*' \
	filters.txt | cut -c -26 | uniq -c | awk '{ print $1 }')" 3
check "each gets its own share" between "$(awk '/^ *f.*_first$/ { a++ } /^ *f.*_second$/ { b++ }
	END { print 100 * a / (a + b) }' filters.txt)" 68 82

cpu=/sys/devices/system/cpu/cpu1/online
echo 0 >$cpu
exactly arrives -a sh -c "echo 1 >$cpu; taskset 2 subject plain 20"
check "a process that lives only on a CPU that has come online" has arrives sym sprint 90 100
exactly leaves -C 1 sh -c "echo 0 >$cpu; echo 1 >$cpu; taskset 1 subject plain 0 taskset 2 subject plain 20"
check "-C follows a CPU that went and came back" has leaves sym sprint 90 100
finish
