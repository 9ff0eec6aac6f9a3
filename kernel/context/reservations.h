/* SPDX-License-Identifier: GPL-2.0-only */
/* What a loaded context holds of the units: shared registers, and polling. */
#ifndef _PFM_CONTEXT_RESERVATIONS_H
#define _PFM_CONTEXT_RESERVATIONS_H

struct pfm_caller;
struct pfm_context;
struct pfm_program;

int pfm_reserve_units(struct pfm_context *ctx, const struct pfm_caller *caller);
int pfm_update_reservations(struct pfm_context *ctx,
			    const struct pfm_program *extra,
			    const struct pfm_caller *caller);
void pfm_drop_reservations(struct pfm_context *ctx);

#endif /* _PFM_CONTEXT_RESERVATIONS_H */
