#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The guest's side of guest.py: prepare what perf_lines describes, and take the runs.
# shellcheck disable=SC2016

set -e
echo 2 >/proc/sys/kernel/perf_event_paranoid
[ "$PERFMON_CPU" = lunar-lake ] || insmod /opt/modules/rapl.ko
mount -t tracefs none /sys/kernel/tracing
export PERFMON_EVENT_DIR=/tables

mkdir -m 777 /tmp/perfmon /tmp/both
ln -s "$(command -v perfmon)" /tmp/perfmon/perf
cd /tmp/both
mkfifo -m 666 go ctl ack
mkdir cgroups
mount -t cgroup2 none cgroups
# perf_event knows of no cgroup until some controller has been turned on, as systemd does.
echo +pids >cgroups/cgroup.subtree_control
mkdir cgroups/a cgroups/b
printf '#!/bin/sh\necho >go; sleep 0.02; echo >go; sleep 0.02\n' >release
chmod +x release
taskset -p 1 $$ >/dev/null
set +e

# take NUMBER perf|perfmon root|user LINE
take() {
	as='' tool=/real pid='' tid=''
	[ "$3" = root ] || as='as-user'
	[ "$2" = perf ] || tool=/tmp/perfmon
	rm -f out pid
	case $4 in
	*'$pid'* | *'$tid'*)
		$as sh -c 'echo $$ >pid; exec job beside second await go work 5 doze 100000' &
		sleep 0.02
		pid=$(cat pid) tid=$(grep -lx second /proc/"$pid"/task/*/comm | cut -d/ -f5)
		;;
	esac
	$as env PATH="$tool:$PWD:$PATH" pid="$pid" tid="$tid" sh -c "$4" >"/out/$1" 2>&1
	echo $? >"/out/$1.status"
	[ -z "$pid" ] || kill "$pid"
	wait
}

# shellcheck source=/dev/null
. /work/runs 2>/dev/null
