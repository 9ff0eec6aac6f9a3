// SPDX-License-Identifier: GPL-2.0-only
/* Finding the build id in a file's first page, whatever that holds. */
#include <linux/elf.h>
#include <linux/prandom.h>

#include "fixture.h"
#include "output/build_id.h"

#define ID "twenty bytes of hash"

struct note {
	Elf32_Nhdr header;
	char owner[4];
	char bytes[PFM_BUILD_ID_MAX];
};

struct image {
	Elf64_Ehdr elf;
	Elf64_Phdr segments[2];
	struct note other, id;
};

/* KASAN watches the end of this page, since kmalloc() provides it. */
static struct image *new_image(struct kunit *test)
{
	struct image *image = kunit_kzalloc(test, PAGE_SIZE, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, image);
	*image = (struct image){
		.elf = { .e_ident = ELFMAG "\2",
			 .e_phoff = offsetof(struct image, segments),
			 .e_phnum = 2 },
		.segments[1] = { .p_type = PT_NOTE,
				 .p_offset = offsetof(struct image, other),
				 .p_filesz = 2 * sizeof(struct note) },
		.other = { { 4, PFM_BUILD_ID_MAX, 3 }, "Go" },
		.id = { { 4, PFM_BUILD_ID_MAX, 3 }, "GNU" },
	};
	memcpy(image->id.bytes, ID, PFM_BUILD_ID_MAX);
	return image;
}

static int parse(const struct image *image)
{
	u8 id[PFM_BUILD_ID_MAX];

	return pfm_build_id_parse(image, id);
}

static void only_gnus_note_counts(struct kunit *test)
{
	struct image *image = new_image(test);
	u8 id[PFM_BUILD_ID_MAX];

	KUNIT_EXPECT_EQ(test, pfm_build_id_parse(image, id), PFM_BUILD_ID_MAX);
	KUNIT_EXPECT_MEMEQ(test, id, ID, sizeof(id));
	image->segments[1].p_filesz = sizeof(struct note);
	KUNIT_EXPECT_EQ(test, parse(image), 0);
}

static void ids_of_other_sizes(struct kunit *test)
{
	struct image *image = new_image(test);

	image->id.header.n_descsz = 8;
	KUNIT_EXPECT_EQ(test, parse(image), 8);
	image->id.header.n_descsz = U32_MAX;
	KUNIT_EXPECT_EQ(test, parse(image), PFM_BUILD_ID_MAX);
}

static void what_lies_beyond_the_page_is_unread(struct kunit *test)
{
	struct image *image = new_image(test);

	image->segments[1].p_offset = PAGE_SIZE - 4;
	KUNIT_EXPECT_EQ(test, parse(image), PFM_BUILD_ID_UNREAD);
	image->elf.e_phoff = U64_MAX;
	KUNIT_EXPECT_EQ(test, parse(image), PFM_BUILD_ID_UNREAD);
	image->elf.e_ident[0] = '#';
	KUNIT_EXPECT_EQ(test, parse(image), 0);
}

static void damage_does_no_harm(struct kunit *test)
{
	struct image *image = new_image(test), whole = *image;
	struct rnd_state random;
	unsigned int unread = 0;

	prandom_seed_state(&random, 1);
	for (int round = 0; round < 5000; round++) {
		int size;

		*image = whole;
		for (int i = 0; i < 4; i++)
			((u8 *)image)[prandom_u32_state(&random) %
				      sizeof(whole)] =
				prandom_u32_state(&random);
		size = parse(image);
		KUNIT_ASSERT_GE(test, size, PFM_BUILD_ID_UNREAD);
		KUNIT_ASSERT_LE(test, size, PFM_BUILD_ID_MAX);
		unread += size == PFM_BUILD_ID_UNREAD;
	}
	KUNIT_EXPECT_GT(test, unread, 0);
}

PFM_SUITE(build_id, KUNIT_CASE(only_gnus_note_counts),
	  KUNIT_CASE(ids_of_other_sizes),
	  KUNIT_CASE(what_lies_beyond_the_page_is_unread),
	  KUNIT_CASE(damage_does_no_harm));
