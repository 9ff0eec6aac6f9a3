/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding an ELF file's GNU build id, without reading from any device. */
#ifndef _PFM_OUTPUT_BUILD_ID_H
#define _PFM_OUTPUT_BUILD_ID_H

#include <linux/types.h>

struct file;

/*
 * Both store at most PFM_BUILD_ID_MAX bytes at @id, and return a value for the
 * build_id_size of struct pfm_report_mapping.
 */
int pfm_build_id_parse(const void *first_page, u8 *id);
int pfm_build_id_of(struct file *file, u8 *id);

#endif /* _PFM_OUTPUT_BUILD_ID_H */
