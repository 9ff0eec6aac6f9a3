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

/**
 * read_events() - read a PMU's events and unit masks from libpfm4
 * @pmu: the PMU
 * @first: libpfm4's index of its first event
 */
void read_events(struct pmu *pmu, int first);

/**
 * relate_masks() - find out from libpfm4 which of an event's masks combine
 * @pmu: the PMU
 * @event: the event
 */
void relate_masks(const struct pmu *pmu, struct event *event);

/**
 * find_event() - find an event by its name
 * @pmu: the PMU
 * @name: the name
 *
 * Return: the event, or NULL.
 */
struct event *find_event(struct pmu *pmu, const char *name);

/**
 * add_event() - append an event, which has no unit masks yet
 * @pmu: the PMU
 * @like: the event to copy
 */
struct event *add_event(struct pmu *pmu, const struct event *like);

/**
 * add_mask() - append a unit mask
 * @event: the event
 * @like: the unit mask to copy
 */
struct mask *add_mask(struct event *event, const struct mask *like);

/**
 * amend() - add libpfm-3's names to a table, and correct libpfm4's codes
 * @pmu: the PMU. The architectural one must be amended before the others
 */
void amend(struct pmu *pmu);

/**
 * add_architectural() - add the architectural events that a table lacks
 * @pmu: the PMU
 *
 * Programs of libpfm-3 know any later Intel processor by those names alone, some of
 * which libpfm4 leaves out of a model's table.
 */
void add_architectural(struct pmu *pmu);

/**
 * note_table() - record that libpfm4 has a table for a PMU
 * @pmu: the PMU
 *
 * Return: whether it is a core of a hybrid processor.
 */
bool note_table(const struct pmu *pmu);

/**
 * print_lasting() - add a short table for each hybrid's core that has had none
 */
void print_lasting(void);

/**
 * derive_generic_amd() - make the table for newer AMD processors
 * @pmu: a PMU that has been printed
 *
 * Return: whether @pmu has been cut down to that table.
 */
bool derive_generic_amd(struct pmu *pmu);

/**
 * print_pmu() - add a PMU's rows to the tables
 * @pmu: the PMU
 */
void print_pmu(const struct pmu *pmu);

/**
 * print_tables() - print all of the tables as C, on stdout
 */
void print_tables(void);

#endif /* GENTABLES_H */
