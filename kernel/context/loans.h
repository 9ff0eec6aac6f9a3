/* SPDX-License-Identifier: GPL-2.0-only */
/* Lending the registers of cores and sockets to the contexts that share. */
#ifndef _PFM_CONTEXT_LOANS_H
#define _PFM_CONTEXT_LOANS_H

struct pfm_reason;
struct pfm_reservations;

/* The caller of these two holds pfm_resources_lock. */
int pfm_loan_request(struct pfm_reservations *all, struct pfm_reason *why);
void pfm_loan_end(struct pfm_reservations *all);

void pfm_loans_update(void);
void pfm_loans_exit(void);

#endif /* _PFM_CONTEXT_LOANS_H */
