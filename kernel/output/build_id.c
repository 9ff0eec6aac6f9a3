// SPDX-License-Identifier: GPL-2.0-only
/*
 * Linkers put the build id in a file's first page, which the loader has just
 * read. We take that page from the page cache or do without, so the target
 * never waits for us, and its file system notices nothing.
 *
 * The kernel has such a parser too, but does not export it.
 */
#include <linux/elf.h>
#include <linux/highmem.h>
#include <linux/pagemap.h>
#include <linux/uaccess.h>

#include <perfmon_v2.h>

#include "output/build_id.h"

#define NOTE_BUILD_ID 3
#define NOTE_OWNER    "GNU"
#define NOTE_ALIGN    4

union elf_header {
	Elf32_Ehdr narrow;
	Elf64_Ehdr wide;
};

union program_header {
	Elf32_Phdr narrow;
	Elf64_Phdr wide;
};

/* Return a field of one of those unions. */
#define FIELD(header, is_wide, field) \
	((is_wide) ? (header).wide.field : (header).narrow.field)

/*
 * Copy bytes from the page, or return false if they are not all in it. The file
 * may change at any moment, so we only ever look at such copies.
 */
static bool get(void *to, const void *page, u64 offset, size_t size)
{
	if (offset > PAGE_SIZE - size)
		return false;
	memcpy(to, page + offset, size);
	barrier_data(to);
	return true;
}

static int search_notes(const void *page, u64 offset, u64 size, u8 *id)
{
	struct {
		Elf32_Nhdr header;
		char owner[sizeof(NOTE_OWNER)];
	} note;

	for (u64 at = offset; at - offset + sizeof(note) <= size;) {
		if (!get(&note, page, at, sizeof(note)))
			return PFM_BUILD_ID_UNREAD;
		at += sizeof(note.header) +
		      ALIGN((u64)note.header.n_namesz, NOTE_ALIGN);
		if (note.header.n_type == NOTE_BUILD_ID &&
		    note.header.n_namesz == sizeof(NOTE_OWNER) &&
		    !memcmp(note.owner, NOTE_OWNER, sizeof(NOTE_OWNER))) {
			/* perf, too, takes the start of a longer id. */
			size = min_t(u32, note.header.n_descsz,
				     PFM_BUILD_ID_MAX);
			return get(id, page, at, size) ? size :
							 PFM_BUILD_ID_UNREAD;
		}
		at += ALIGN((u64)note.header.n_descsz, NOTE_ALIGN);
	}
	return 0;
}

int pfm_build_id_parse(const void *first_page, u8 *id)
{
	union program_header segment;
	union elf_header elf;
	int result = 0;
	size_t step;
	bool wide;
	u64 at;

	/* A page of memfd_secret() is not in the kernel's map. */
	if (copy_from_kernel_nofault(&elf, first_page, sizeof(elf)) ||
	    memcmp(elf.wide.e_ident, ELFMAG, SELFMAG))
		return 0;
	wide = elf.wide.e_ident[EI_CLASS] == ELFCLASS64;
	step = wide ? sizeof(segment.wide) : sizeof(segment.narrow);
	at = FIELD(elf, wide, e_phoff);

	for (u32 left = FIELD(elf, wide, e_phnum); left; left--, at += step) {
		int size;

		if (!get(&segment, first_page, at, step))
			return PFM_BUILD_ID_UNREAD;
		if (FIELD(segment, wide, p_type) != PT_NOTE)
			continue;
		size = search_notes(first_page, FIELD(segment, wide, p_offset),
				    FIELD(segment, wide, p_filesz), id);
		if (size > 0)
			return size;
		result = result ?: size;
	}
	return result;
}

int pfm_build_id_of(struct file *file, u8 *id)
{
	struct page *page = find_get_page(file->f_mapping, 0);
	int size = PFM_BUILD_ID_UNREAD;

	if (!page)
		return size;
	if (PageUptodate(page)) {
		void *bytes = kmap_local_page(page);

		size = pfm_build_id_parse(bytes, id);
		kunmap_local(bytes);
	}
	put_page(page);
	return size;
}
