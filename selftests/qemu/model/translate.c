// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The code that the model adds to each translated block.
 *
 * An instruction is tallied after its last effect, on each path that completes
 * it. One that faults, or that QEMU abandons and runs again (for I/O under
 * icount, an atomic operation or self-modifying code), never gets that far, so
 * there is nothing to take back.
 */
#include "qemu/osdep.h"
#include "hooks.h"
#include "live.h"
#include "tcg/tcg-op.h"
#include "tcg/tcg-internal.h"
#include "exec/helper-proto.h"
#include "exec/helper-gen.h"
#include "exec/translator.h"

#define LIVE(field) \
	(offsetof(CPUX86State, pmu_live) + offsetof(struct pmu_live, field))

/* The translations that note where each instruction loads and stores */
#define HF_PMU_ADDRESSES (HF_PMU_PRECISE | HF_PMU_IBS)

static TCGv_i64 tally, load_address, store_address;
static TCGv eip;

/* The block and the instruction that this thread is translating. */
static __thread struct {
	DisasContextBase *db;
	CPUX86State *env;
	target_ulong pc;
	TCGOp *first_op; /* NULL between instructions */
} now;

void pmu_gen_init(TCGv cpu_eip)
{
	eip = cpu_eip;
	tally = tcg_global_mem_new_i64(cpu_env, LIVE(tally), "pmu_tally");
	load_address = tcg_global_mem_new_i64(cpu_env, LIVE(load_address),
					      "pmu_load_address");
	store_address = tcg_global_mem_new_i64(cpu_env, LIVE(store_address),
					       "pmu_store_address");
}

static void gen_deadline_test(void)
{
	TCGLabel *in_time = gen_new_label();
	TCGv_i64 due = tcg_temp_new_i64();

	tcg_gen_andi_i64(due, tally, TALLY_DUE);
	tcg_gen_brcondi_i64(TCG_COND_EQ, due, 0, in_time);
	tcg_temp_free_i64(due);
	gen_helper_pmu_due(cpu_env);
	gen_set_label(in_time);
}

void pmu_gen_block_start(DisasContextBase *db, CPUX86State *env)
{
	now.db = db;
	now.env = env;
	if (!(tb_cflags(db->tb) & CF_NOIRQ))
		gen_deadline_test();
	if (db->tb->flags & (HF_PMU_LBR | HF_PMU_ADDRESSES))
		tcg_gen_st_tl(eip, cpu_env, LIVE(block_ip));
	if (db->tb->flags & HF_PMU_PRECISE)
		db->max_insns = 1;
}

void pmu_gen_insn_start(void)
{
	if (now.db->tb->flags & HF_PMU_ADDRESSES) {
		tcg_gen_movi_i64(load_address, 0);
		tcg_gen_movi_i64(store_address, 0);
	}
	now.pc = now.db->pc_next;
	now.first_op = tcg_last_op();
}

void pmu_gen_insn_end(void)
{
	now.first_op = NULL;
}

/* Have @address take the value of @op's argument @index, just before @op. */
static void note_address(TCGv_i64 address, TCGOp *op, int index)
{
	TCGOp *copy;

	if (!(now.db->tb->flags & HF_PMU_ADDRESSES))
		return;
	copy = tcg_op_insert_before(tcg_ctx, op, INDEX_op_mov_i64);
	copy->args[0] = tcgv_i64_arg(address);
	copy->args[1] = op->args[index];
}

/* These helpers take the CPU's state, and then the address. */
static bool is_atomic_helper(TCGOp *call)
{
	const char *name = tcg_call_info(call)->name;

	return g_str_has_prefix(name, "atomic_") ||
	       g_str_has_prefix(name, "cmpxchg");
}

/* Complete @insn from the operations that it was translated into. */
static void find_memory_accesses(struct insn *insn)
{
	bool loads = false, stores = false;

	for (TCGOp *op = now.first_op; op; op = QTAILQ_NEXT(op, link)) {
		switch (op->opc) {
		case INDEX_op_qemu_ld_i32:
		case INDEX_op_qemu_ld_i64:
			if (!loads)
				note_address(load_address, op, 1);
			loads = true;
			break;
		case INDEX_op_qemu_st8_i32:
		case INDEX_op_qemu_st_i32:
		case INDEX_op_qemu_st_i64:
			if (!stores)
				note_address(store_address, op, 1);
			stores = true;
			break;
		case INDEX_op_call:
			if (!insn->stores || !is_atomic_helper(op))
				break;
			note_address(load_address, op, TCGOP_CALLO(op) + 1);
			note_address(store_address, op, TCGOP_CALLO(op) + 1);
			break;
		default:
			break;
		}
	}
	insn->loads |= loads;
	insn->stores |= stores;
}

static uint8_t cycles_of(const struct insn *insn)
{
	return 1 + insn->loads + insn->branch;
}

static void gen_ibs_step(const struct insn *insn, uint8_t cycles)
{
	struct step step = {};

	step.cycles = cycles;
	step.kind = insn->kind;
	step.branch = insn->branch;
	step.loads = insn->loads;
	step.stores = insn->stores;
	step.locked = insn->locked;
	step.hides_ip = insn->hides_ip;
	gen_helper_pmu_ibs_step(cpu_env, tcg_constant_i32(step.bits),
				tcg_constant_i64(now.db->tb->cs_base + now.pc -
						 now.db->pc_first));
}

static void gen_repetition(struct insn *insn)
{
	tcg_gen_addi_i64(tally, tally, TALLY_STEP + TALLY_REPEAT);
	if (now.db->tb->flags & HF_PMU_IBS) {
		find_memory_accesses(insn);
		gen_ibs_step(insn, 1);
	}
}

static void gen_description(const struct insn *insn)
{
	tcg_gen_st8_i32(tcg_constant_i32(cycles_of(insn)), cpu_env,
			LIVE(cycles));
	tcg_gen_st8_i32(tcg_constant_i32(insn->locked), cpu_env, LIVE(locked));
}

/* Add one to element @index of the array of 16-bit counts at @array. */
static void gen_increment(size_t array, unsigned int index)
{
	size_t offset = array + index * sizeof(uint16_t);
	TCGv_i32 count = tcg_temp_new_i32();

	tcg_gen_ld16u_i32(count, cpu_env, offset);
	tcg_gen_addi_i32(count, count, 1);
	tcg_gen_st16_i32(count, cpu_env, offset);
	tcg_temp_free_i32(count);
}

static void gen_fp(unsigned int kind)
{
	gen_increment(LIVE(fp), kind);
	tcg_gen_st8_i32(tcg_constant_i32(true), cpu_env, LIVE(any_fp));
}

static void gen_branch(enum source kind)
{
	gen_increment(LIVE(branches), kind);
	if (kind != SRC_COND_NOT_TAKEN && now.db->tb->flags & HF_PMU_LBR)
		gen_helper_pmu_record_branch(
			cpu_env, tcg_constant_i32(kind),
			tcg_constant_i32(now.pc - now.db->pc_first));
	if (kind == SRC_FAR)
		gen_helper_pmu_far_branch(cpu_env);
}

/*
 * A conditional branch and a repeated string instruction each have two ways
 * out. @taken is the one to the target, or to the next repetition.
 */
void pmu_gen_retire(bool taken)
{
	struct insn insn;

	if (!now.first_op)
		return;

	insn = insn_decode(now.env, now.pc, now.db->tb->flags);
	if (insn.repeated && taken) {
		gen_repetition(&insn);
		return;
	}
	if (!taken)
		insn.kind = SRC_COND_NOT_TAKEN;
	find_memory_accesses(&insn);
	tcg_gen_addi_i64(tally, tally,
			 TALLY_STEP + insn.loads * TALLY_LOAD +
				 insn.stores * TALLY_STORE);
	if (now.db->tb->flags & HF_PMU_PRECISE)
		gen_description(&insn);
	if (now.db->tb->flags & HF_PMU_IBS)
		gen_ibs_step(&insn, cycles_of(&insn));
	if (insn.fp)
		gen_fp(insn.fp_kind);
	if (insn.branch)
		gen_branch(insn.kind);
}
