// SPDX-License-Identifier: GPL-2.0-only
/*
 * The NMI watchdog is a perf event on every CPU, and most distributions turn it
 * on. The kernel exports no way to pause it, so we write to its sysctl, as root
 * would. That is done by a worker, which has root's credentials, and through a
 * mount of our own, which no user's namespace can change.
 */
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/mount.h>
#include <linux/workqueue.h>

#include "context/watchdog.h"

/* A script that measures one command after another need pause it only once. */
#define RESTORE_DELAY HZ

static bool pause_watchdog = true;
module_param(pause_watchdog, bool, 0644);
MODULE_PARM_DESC(pause_watchdog,
		 "Pause the NMI watchdog while there are contexts (default Y)");

static struct vfsmount *proc;
/* This runs one work at a time, which is all the locking that we need. */
static struct workqueue_struct *queue;

/* This is true from when we turn the watchdog off until we turn it on again. */
static bool paused;
/* This is what the last pause_work found. */
static bool was_on;

/* Read or write the sysctl's one digit. Return false if that fails. */
static bool access_sysctl(int mode, char *digit)
{
	struct file *file =
		file_open_root_mnt(proc, "sys/kernel/nmi_watchdog", mode, 0);
	loff_t position = 0;
	ssize_t done;

	if (IS_ERR(file))
		return false;
	done = mode == O_RDONLY ? kernel_read(file, digit, 1, &position) :
				  kernel_write(file, digit, 1, &position);
	fput(file);
	return done == 1;
}

static bool is_on(void)
{
	char digit;

	return access_sysctl(O_RDONLY, &digit) && digit == '1';
}

static bool turn(bool on)
{
	char digit = on ? '1' : '0';

	return access_sysctl(O_WRONLY, &digit);
}

static void pause_if_on(struct work_struct *work)
{
	was_on = is_on();
	if (!was_on || !READ_ONCE(pause_watchdog) || !turn(false))
		return;
	paused = true;
	pr_info_once(
		"pausing the NMI watchdog whenever there are contexts; pause_watchdog=N forbids that\n");
}

/*
 * If the sysctl says "on", root has set it while we had the counters. The
 * watchdog got none then, and tries again only if the sysctl changes.
 */
static void restore(struct work_struct *work)
{
	if (((is_on() && turn(false)) || paused) && !turn(true))
		pr_warn("cannot turn the NMI watchdog on again\n");
	paused = false;
}

static DECLARE_WORK(pause_work, pause_if_on);
static DECLARE_DELAYED_WORK(restore_work, restore);

/* Leave the watchdog as it is, until pfm_watchdog_release(). */
void pfm_watchdog_hold(void)
{
	cancel_delayed_work_sync(&restore_work);
}

/* Turn the watchdog off if that is allowed. Return true if it was on. */
bool pfm_watchdog_pause(void)
{
	queue_work(queue, &pause_work);
	flush_work(&pause_work);
	return was_on && paused;
}

/* Return true if pfm_watchdog_pause() has had to leave the watchdog on. */
bool pfm_watchdog_stays_on(void)
{
	return was_on && !paused;
}

bool pfm_watchdog_is_paused(void)
{
	return READ_ONCE(paused);
}

/* The counters are free. See to it that the watchdog runs, if it should. */
void pfm_watchdog_release(void)
{
	queue_delayed_work(queue, &restore_work, RESTORE_DELAY);
}

int __init pfm_watchdog_init(void)
{
	/* procfs is built in, so its type needs no reference. */
	struct file_system_type *type = get_fs_type("proc");

	proc = type ? kern_mount(type) : ERR_PTR(-ENODEV);
	if (IS_ERR(proc))
		return PTR_ERR(proc);
	queue = alloc_ordered_workqueue(KBUILD_MODNAME, WQ_FREEZABLE);
	if (queue)
		return 0;
	kern_unmount(proc);
	return -ENOMEM;
}

void pfm_watchdog_exit(void)
{
	flush_delayed_work(&restore_work);
	destroy_workqueue(queue);
	kern_unmount(proc);
}
