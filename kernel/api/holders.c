// SPDX-License-Identifier: GPL-2.0-only
/* Copying out who holds the counters, as far as the context layer shows it. */
#include <linux/slab.h>

#include "api/holders.h"
#include "context/claim.h"
#include "context/holders.h"

int pfm_ioctl_get_holder(struct pfm_file *f, struct pfarg_holder __user *user)
{
	struct pfarg_holder *holder = kzalloc(sizeof(*holder), PFM_GFP_SLEEP);
	int error;

	if (!holder)
		return pfm_no_memory(&f->reason, "the description");
	error = pfm_copy_in(f, holder, user,
			    offsetofend(struct pfarg_holder, set_index));
	if (!error)
		error = pfm_describe_holder(holder, &f->caller);
	if (!error)
		error = pfm_copy_out(f, user, holder, sizeof(*holder));
	kfree(holder);
	return error;
}

int pfm_ioctl_get_others(struct pfm_file *f, u32 __user *user)
{
	u32 others = pfm_other_claimants();

	return pfm_copy_out(f, user, &others, sizeof(others));
}
