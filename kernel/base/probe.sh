#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#
# usage: probe.sh SOURCE-TREE
#
# Print a -D option for each feature that this kernel has, for compat.h to test.
# Stable and distribution kernels take changes from much later ones, so a
# version number does not tell. Kbuild runs this in every build, and recompiles
# when the options change.
#
# A macro needs no probe: use #ifdef. For anything else, add a line
#
#	have NAME HEADER TEXT
#
# which defines PFM_HAVE_NAME if HEADER contains TEXT. Make TEXT a piece of the
# declaration that a comment would not have. One space in it matches any white
# space, line breaks included. HEADER must be in include/ or arch/x86/include/,
# because a package of headers has no other sources. Write compat.h so that a
# wrong answer fails to compile.

tree=$1

# contains HEADER TEXT
contains() {
	for header in "$tree/include/$1" "$tree/arch/x86/include/$1"; do
		[ -e "$header" ] && tr -s '[:space:]' ' ' <"$header" |
			grep -qF -e "$2" && return
	done
}

have() {
	! contains "$2" "$3" || echo "-DPFM_HAVE_$1"
}

have BITMAP_FROM_ARR64	linux/bitmap.h		'bitmap_from_arr64('
have CLONE_FLAGS_U64	trace/events/task.h	'u64 clone_flags)'
have CPUID_API		asm/cpuid/api.h		'cpuid_eax('
have EXCEPTION_EVENTS	trace/events/exceptions.h 'page_fault_user'
have EXEC_STATE		linux/sched.h		'*exec_state;'
have EXIT_GROUP_DEAD	trace/events/sched.h	'bool group_dead)'
have FILE_USER_PATH	linux/fs.h		'*file_user_path('
have HRTIMER_SETUP	linux/hrtimer.h		'void hrtimer_setup('
have LEAVE_MM_CPU	asm/mmu.h		'void leave_mm(int'
have MSRQ_SAFE		asm/msr.h		'rdmsrq_safe('
have NATIVE_RDMSRQ	asm/msr.h		'u64 native_rdmsrq('
have NATIVE_WRMSRQ	asm/msr.h		'native_wrmsrq('
have SWITCH_PREV_STATE	trace/events/sched.h	'*next, unsigned int prev_state)'
have SYSCORE_OPS	linux/syscore_ops.h	'void register_syscore_ops('
have VM_FLAGS_SET	linux/mm.h		'void vm_flags_set('
have X86_TASK_FPU	asm/processor.h		'*x86_task_fpu('
