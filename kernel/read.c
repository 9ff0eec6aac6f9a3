// SPDX-License-Identifier: GPL-2.0-only
/* Reading PMDs. */
#include "member.h"
#include "user.h"

/* So many elements are read at one instant. */
#define BATCH 16

/* Every kind of element begins as a struct pfarg_pmr does. */
struct layout {
	u32 size;
	u32 last_reset, switch_left; /* offsets, or 0 */
	bool timed;		     /* it is a struct pfarg_timed */
};

struct batch {
	unsigned int count;
	const struct pfm_context *ctx; /* these two for a timed read only */
	u64 enabled;
	struct reading {
		u32 key; /* reg_num and reg_set */
		unsigned int counter;
		struct pfm_set *set;
		u64 value;
		union {
			struct {
				u64 last_reset, switch_left;
			};
			struct {
				u64 running;
				u32 epoch;
			};
		};
	} readings[BATCH];
};

/*
 * Brings counts up to date and calls @fn: as the owner of the member that @id
 * names, or of the only one; and with NULL for a group's totals, or if there is
 * no member.
 */
int pfm_inspect(struct pfm_file *f, u32 id, pfm_member_fn fn, void *arg)
{
	struct pfm_context *ctx = f->ctx;
	struct pfm_member *member;

	if (likely(!id && ctx->member)) {
		pfm_member_inspect(ctx->member, fn, arg);
		return 0;
	}
	if (!id) {
		/* Totals that @fn reads much later would be of mixed ages. */
		preempt_disable();
		if (pfm_is_group(ctx))
			pfm_group_collect(&ctx->common);
		fn(NULL, arg);
		preempt_enable();
		return 0;
	}

	rcu_read_lock();
	member = pfm_group_member(f, id);
	if (!IS_ERR(member))
		pfm_member_inspect(member, fn, arg);
	rcu_read_unlock();
	return PTR_ERR_OR_ZERO(member);
}

void pfm_explain_unused(struct pfm_file *f, u16 pmd, u16 set)
{
	if (pfm_is_record(pmd))
		pfm_explain(&f->reason, "PMD%u is not a counter", pmd);
	else if (pfm_pmd(pmd))
		pfm_explain(
			&f->reason,
			"PMD%u of set %u was neither written nor named in a bitmap",
			pmd, set);
	else
		pfm_explain(&f->reason, "PMD%u is not available", pmd);
}

/* The commonest read. A lone member counts in the sets' own tallies. */
static void take_lone_values(struct pfm_member *member, void *arg)
{
	struct batch *batch = arg;
	struct reading *r = batch->readings, *end = r + batch->count;

	for (; r < end; r++)
		r->value = r->set->tally->counts[r->counter].value;
}

static void take_readings(struct pfm_member *member, void *arg)
{
	struct batch *batch = arg;

	for (unsigned int n = 0; n < batch->count; n++) {
		struct reading *r = &batch->readings[n];
		const struct pfm_count *count =
			&pfm_tally_of(member, r->set)->counts[r->counter];

		if (member)
			r->value = *pfm_count_reading(member, count);
		else
			r->value =
				count->value +
				atomic64_read(&r->set->attrs[r->counter].total);
		r->last_reset = count->last_reset;
		r->switch_left = count->switch_left;
	}
}

static void take_timed_readings(struct pfm_member *member, void *arg)
{
	struct batch *batch = arg;

	take_readings(member, batch);
	for (unsigned int n = 0; n < batch->count; n++) {
		struct reading *r = &batch->readings[n];

		r->running = pfm_set_duration(member, r->set);
		r->epoch = member ?
				   pfm_count_epoch(member, r->set, r->counter) :
				   0;
	}
	/* Totals may have grown since, so this is never less than a part. */
	batch->enabled = 0;
	for (unsigned int i = 0; i < batch->ctx->nr_sets; i++)
		batch->enabled += pfm_set_duration(member, batch->ctx->sets[i]);
	/* With one set, though, the two must be equal: the count is exact. */
	for (unsigned int n = 0; batch->ctx->nr_sets == 1 && n < batch->count;
	     n++)
		batch->readings[n].running = batch->enabled;
}

/* These two return the number of elements that they reached. */
static __always_inline unsigned int get_keys(struct batch *batch,
					     const void __user *user,
					     unsigned int count, u32 size)
{
	struct reading *r = batch->readings;
	unsigned int n = 0;

	if (!user_read_access_begin(user, count * size))
		return 0;
	for (; n < count; n++, r++, user += size)
		unsafe_get_user(r->key, (const u32 __user *)user, out);
out:
	user_read_access_end();
	return n;
}

static __always_inline unsigned int put_readings(const struct batch *batch,
						 void __user *user,
						 const struct layout layout)
{
	const struct reading *r = batch->readings;
	unsigned int n = 0;

	if (!user_write_access_begin(user, batch->count * layout.size))
		return 0;
	for (; n < batch->count; n++, r++, user += layout.size) {
		struct pfarg_timed __user *timed = user;
		struct pfarg_pmr __user *pmr = user;

		unsafe_put_user(r->value, &pmr->reg_value, out);
		if (layout.timed) {
			unsafe_put_user(r->epoch, &timed->reg_epoch, out);
			unsafe_put_user(r->running, &timed->reg_running, out);
			unsafe_put_user(batch->enabled, &timed->reg_enabled,
					out);
		}
		if (!layout.last_reset)
			continue;
		unsafe_put_user(r->last_reset,
				(u64 __user *)(user + layout.last_reset), out);
		unsafe_put_user(r->switch_left,
				(u64 __user *)(user + layout.switch_left), out);
	}
out:
	user_write_access_end();
	return n;
}

/* Returns the number of keys that name a counter in use, before any other. */
static __always_inline unsigned int
find_counters(struct pfm_file *f, struct reading *r, unsigned int count)
{
	struct pfm_set *set = NULL;
	u32 id = U32_MAX;
	unsigned int n;

	for (n = 0; n < count; n++, r++) {
		u32 key = r->key;

		if (upper_16_bits(key) != id) {
			id = upper_16_bits(key);
			set = pfm_set_find(f, id);
			r->set = set;
			if (!set)
				break;
		}
		r->set = set;
		if (!pfm_set_counter(set, lower_16_bits(key), &r->counter))
			break;
	}
	return n;
}

/* Element @n names no counter in use. Returns as read_batch() does. */
static noinline int read_others(struct pfm_file *f, const struct pfarg_vec *vec,
				u32 n, u32 size, bool timed,
				const struct reading *r)
{
	if (r->set && !timed && pfm_is_record(lower_16_bits(r->key)))
		return pfm_records_read(f, vec, n, size);
	if (r->set)
		pfm_explain_unused(f, lower_16_bits(r->key), r->set->id);
	pfm_prefix_reason(&f->reason, "element ", n);
	return -EINVAL;
}

/*
 * Reads about @count elements from @first on, or those before a bad one. Returns
 * the index of the next, or an error.
 */
static __always_inline int read_batch(struct pfm_file *f,
				      const struct pfarg_vec *vec, u32 first,
				      u32 count, const struct layout layout)
{
	void __user *user = pfm_user_ptr(vec->addr) + first * layout.size;
	struct batch batch __uninitialized;
	unsigned int n, got;
	int error = 0;

	got = get_keys(&batch, user, count, layout.size);
	batch.count = find_counters(f, batch.readings, got);
	if (layout.timed) {
		batch.ctx = f->ctx;
		error = pfm_inspect(f, vec->member, take_timed_readings,
				    &batch);
	} else if (likely(!vec->member && f->ctx->member)) {
		pfm_member_inspect_events(f->ctx->member,
					  layout.last_reset ? take_readings :
							      take_lone_values,
					  &batch);
	} else {
		error = pfm_inspect(f, vec->member, take_readings, &batch);
	}
	if (error)
		return error;
	n = put_readings(&batch, user, layout);
	if (likely(n == count))
		return first + count;

	if (n == batch.count && n < got)
		return read_others(f, vec, first + n, layout.size, layout.timed,
				   &batch.readings[n]);
	error = pfm_bad_address(f, user + n * layout.size);
	pfm_prefix_reason(&f->reason, "element ", first + n);
	return error;
}

static __always_inline int read_pmds(struct pfm_file *f,
				     const struct pfarg_vec __user *user,
				     const struct layout layout)
{
	struct pfarg_vec vec;
	int next = pfm_get_vec(f, &vec, user, layout.size);

	while (next >= 0 && next < vec.count) {
		if (next)
			cond_resched();
		next = read_batch(f, &vec, next,
				  min_t(u32, vec.count - next, BATCH), layout);
	}
	return min(next, 0);
}

int pfm_read_values(struct pfm_file *f, const struct pfarg_vec __user *user)
{
	const struct layout layout = { sizeof(struct pfarg_pmr) };

	return read_pmds(f, user, layout);
}

int pfm_read_v2(struct pfm_file *f, const struct pfarg_vec __user *user)
{
	const struct layout layout = {
		sizeof(struct pfarg_pmd),
		offsetof(struct pfarg_pmd, reg_last_reset_val),
		offsetof(struct pfarg_pmd, reg_ovfl_switch_cnt),
	};

	return read_pmds(f, user, layout);
}

int pfm_read_v3(struct pfm_file *f, const struct pfarg_vec __user *user)
{
	const struct layout layout = {
		sizeof(struct pfarg_pmd_attr),
		offsetof(struct pfarg_pmd_attr, reg_last_value),
		offsetof(struct pfarg_pmd_attr, reg_ovfl_swcnt),
	};

	return read_pmds(f, user, layout);
}

int pfm_read_timed(struct pfm_file *f, const struct pfarg_vec __user *user)
{
	const struct layout layout = { sizeof(struct pfarg_timed),
				       .timed = true };

	return read_pmds(f, user, layout);
}
