// SPDX-License-Identifier: GPL-2.0-only
/*
 * No tracepoint tells of eBPF programs. One may be gone before the reader could
 * look it up, and another may have taken its address. So each sample that is in
 * one comes with its name, which we get as a backtrace would.
 *
 * Such code lies among the modules. Looking up a module's address is a search
 * of all its symbols, and the reader does not need the result. So we remember
 * the pages that have turned out to be modules'.
 */
#include <linux/kallsyms.h>
#include <linux/mm.h>

#include "output/symbols.h"

/* This is a cache by page number. Any CPU may replace an entry at any time. */
static unsigned long module_pages[2048];

/* A module may have gone since the last recording, and left its pages free. */
void pfm_symbols_forget(void)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(module_pages); i++)
		WRITE_ONCE(module_pages[i], 0);
}

/* Report the symbol of @address. Return false if that is in a module. */
static bool report_symbol(struct pfm_ring_writer *ring,
			  const struct pfm_ring_sample *sample,
			  unsigned long address, char *text)
{
	struct pfm_report_symbol symbol = {
		.report = { .type = PFM_REPORT_SYMBOL,
			    .pid = sample->pid,
			    .tid = sample->tid,
			    .time = sample->time },
	};
	char *numbers;
	u64 offset;

	/* This gives "NAME+0xOFFSET/0xLENGTH", perhaps with " [MODULE]". */
	sprint_symbol(text, address);
	if (strchr(text, '['))
		return false;
	numbers = strrchr(text, '+');
	if (numbers &&
	    sscanf(numbers, "+%llx/%llx", &offset, &symbol.length) == 2) {
		*numbers = '\0';
		symbol.start = address - offset;
		pfm_ring_report(ring, &symbol.report, sizeof(symbol), text);
	}
	return true;
}

/**
 * pfm_report_symbols() - name the generated code that a sample is in
 * @ring: the ring that the sample is about to be written to
 * @sample: the sample
 * @frames: its kernel addresses
 * @count: their number
 * @text: KSYM_SYMBOL_LEN bytes to work in
 *
 * Context: This may be in an NMI, so it does at most one slow search.
 */
void pfm_report_symbols(struct pfm_ring_writer *ring,
			const struct pfm_ring_sample *sample, const u64 *frames,
			unsigned int count, char *text)
{
	for (unsigned int n = 0; n < count; n++) {
		unsigned long address = frames[n], page = address >> PAGE_SHIFT;
		unsigned long *known =
			&module_pages[page % ARRAY_SIZE(module_pages)];

		if (address < MODULES_VADDR || address >= MODULES_END ||
		    READ_ONCE(*known) == page)
			continue;
		if (!report_symbol(ring, sample, address, text)) {
			WRITE_ONCE(*known, page);
			return;
		}
	}
}
