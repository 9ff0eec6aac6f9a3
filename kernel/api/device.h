/* SPDX-License-Identifier: GPL-2.0-only */
/* The device /dev/perfmon. */
#ifndef _PFM_API_DEVICE_H
#define _PFM_API_DEVICE_H

#include <linux/miscdevice.h>

extern struct miscdevice pfm_device;

#endif /* _PFM_API_DEVICE_H */
