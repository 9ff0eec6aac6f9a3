/* SPDX-License-Identifier: MIT */
/* The same calls through libpfm3 and through the original libpfm-3.y. */
#ifndef SELFTESTS_PFMLIB_DIFFERENTIAL_H
#define SELFTESTS_PFMLIB_DIFFERENTIAL_H

#include <stdbool.h>

#include <perfmon/pfmlib_intel_nhm.h>

struct library {
#define CALL(name) typeof(pfm_##name)(*name)
#include "calls.h"
#undef CALL
};

#define NAME_LEN   256
#define MAX_EVENTS (PMU_NHM_NUM_COUNTERS + 1)

/* The input of one dispatch. Events go by name, since their indexes differ. */
struct trial {
	unsigned int count;
	struct trial_event {
		char name[NAME_LEN];
		unsigned int plm, cnt_mask, flags;
	} events[MAX_EVENTS];
	unsigned int plm;
	uint32_t unavailable;
	bool has_options;
	pfmlib_nhm_pebs_t pebs;
	pfmlib_nhm_lbr_t lbr;
};

struct outcome {
	int err;
	pfmlib_output_param_t out;
};

/* library.c */
extern struct library ours, original;
extern const char *pmu;
extern bool is_p6;

void load_libraries(const char *path, const char *processor);
void run(const struct library *library, const struct trial *trial,
	 struct outcome *outcome);
bool same_outcome(const struct outcome *a, const struct outcome *b);
void print_outcome(const char *whose, const struct outcome *outcome);
void print_trial(const struct trial *trial, const struct outcome *old,
		 const struct outcome *new);

/* known.c */
bool is_known_name(const char *name, bool differs);
bool all_known_names_differ(void);
bool is_known_answer(const char *call, const char *name);
bool is_known_outcome(const struct trial *trial, struct outcome *old,
		      const struct outcome *new);
void print_known(void);

#endif /* SELFTESTS_PFMLIB_DIFFERENTIAL_H */
