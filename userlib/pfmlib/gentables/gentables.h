/* SPDX-License-Identifier: MIT */
/*
 * gentables prints libpfm4's x86 events as the C tables of pmu/generated.h.
 *
 * libpfm3 cannot link libpfm4: both define pfm_initialize() and three more.
 */
#ifndef GENTABLES_H
#define GENTABLES_H

#include "../base/bits.h"
#include "../pmu/generated.h"

#define ARCHITECTURAL "ix86arch"

#define MAX_EVENTS 512
#define MAX_MASKS  2048

/*
 * A mask may be listed under the name that libpfm-3 had for it. @from_event and
 * @from_mask are always the names by which libpfm4 knows it.
 */
struct mask {
	struct pfmlib_mask row;
	const char *name;
	const char *desc;
	const char *from_event;
	const char *from_mask;
	bool is_default;
	bool is_synonym;
	bool corrected;
};

struct event {
	struct pfmlib_entry row;
	const char *name;
	const char *desc;
	struct mask *masks;
};

struct pmu {
	const char *name;
	const char *desc;
	unsigned int nr_events;
	struct event events[MAX_EVENTS];
};

/* read.c */
void read_events(struct pmu *pmu, int first);
void relate_masks(const struct pmu *pmu, struct event *event);
struct event *find_event(struct pmu *pmu, const char *name);
struct event *add_event(struct pmu *pmu, const struct event *like);
struct mask *add_mask(struct event *event, const struct mask *like);

/* amend.c */
void amend(struct pmu *pmu);
bool derive_generic_amd(struct pmu *pmu);

/* print.c */
void print_pmu(const struct pmu *pmu);
void print_tables(void);

#endif /* GENTABLES_H */
