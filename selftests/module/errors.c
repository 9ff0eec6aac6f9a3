// SPDX-License-Identifier: MIT
/* The errors of the calls that count, each with its reason. */
#include "support/case.h"

#define ABSENT 300 /* a register that no PMU has */

static int create(uint32_t flags, const char *format, void *arg, size_t size)
{
	pfarg_ctx_t ctx = { .ctx_flags = flags };

	return pfm_create_context(&ctx, format, arg, size);
}

CASE(create_flags)
{
	static const uint32_t per_thread[] = {
		PFM_FL_NOTIFY_BLOCK,	  PFM_FL_INHERIT_THREADS,
		PFM_FL_INHERIT_PROCESSES, PFM_FL_WHOLE_PROCESS,
		PFM_FL_KEEP_EXITED,	  PFM_FL_START_AT_EXEC,
		PFM_FL_PERSIST,
	};
	uint32_t known = PFM_FL_SYSTEM_WIDE | PFM_FL_SMPL_FMT |
			 PFM_FL_OVFL_NO_MSG | PFM_FL_AWAIT_CPU | PFM_FL_SHARE |
			 PFM_FL_SOFTWARE;

	for (size_t i = 0; i < ARRAY_SIZE(per_thread); i++) {
		known |= per_thread[i];
		EXPECT_REFUSED(create(PFM_FL_SYSTEM_WIDE | per_thread[i], NULL,
				      NULL, 0),
			       EINVAL, "PFM_FL_SYSTEM_WIDE");
	}
	for (uint32_t flag = 1; flag; flag <<= 1)
		if (!(flag & known))
			EXPECT_REFUSED(create(flag, NULL, NULL, 0), EINVAL,
				       "flag");
	EXPECT_REFUSED(create(PFM_FL_INHERIT_THREADS | PFM_FL_NOTIFY_BLOCK,
			      NULL, NULL, 0),
		       EINVAL, "group");
	EXPECT_REFUSED(create(PFM_FL_AWAIT_CPU, NULL, NULL, 0), EINVAL,
		       "PFM_FL_SYSTEM_WIDE");
}

CASE(create_format)
{
	pfm_dfl_smpl_arg_t arg = { .buf_size = 4096 };
	char endless[300] = "";

	memset(endless, 'x', sizeof(endless) - 1);
	EXPECT_REFUSED(create(0, "nonesuch", &arg, sizeof(arg)), EINVAL,
		       "format");
	EXPECT_REFUSED(create(0, endless, &arg, sizeof(arg)), EINVAL, "format");
	EXPECT_REFUSED(create(0, "default", &arg, sizeof(arg) - 1), EINVAL,
		       "64");
	EXPECT_REFUSED(create(0, "default", NULL, sizeof(arg)), EINVAL,
		       "argument");
	EXPECT_REFUSED(create(0, "default", (void *)8, sizeof(arg)), EFAULT,
		       "address");
	EXPECT_REFUSED(create(0, (char *)1, &arg, sizeof(arg)), EFAULT,
		       "address");
	EXPECT_REFUSED(create(PFM_FL_INHERIT_THREADS, "default", &arg,
			      sizeof(arg)),
		       EINVAL, "ring");
}

CASE(write_pmcs)
{
	int fd = new_context(0);
	pfarg_pmc_t pmc = { .reg_num = ABSENT };

	EXPECT_REFUSED(pfm_write_pmcs(fd, &pmc, 1), EINVAL, "PMC300");
	pmc = (pfarg_pmc_t){ .reg_num = UINT16_MAX };
	EXPECT_REFUSED(pfm_write_pmcs(fd, &pmc, 1), EINVAL, "PMC65535");
	pmc = (pfarg_pmc_t){ .reg_set = 77 };
	EXPECT_REFUSED(pfm_write_pmcs(fd, &pmc, 1), EINVAL, "set 77");
	pmc = (pfarg_pmc_t){ .reg_flags = 0x100 };
	EXPECT_REFUSED(pfm_write_pmcs(fd, &pmc, 1), EINVAL, "flag");
}

CASE(write_pmds)
{
	int fd = new_context(0);
	pfarg_pmd_t pmd = { .reg_num = ABSENT };

	EXPECT_REFUSED(pfm_write_pmds(fd, &pmd, 1), EINVAL, "PMD300");
	pmd = (pfarg_pmd_t){ .reg_num = UINT16_MAX };
	EXPECT_REFUSED(pfm_write_pmds(fd, &pmd, 1), EINVAL, "PMD65535");
	pmd = (pfarg_pmd_t){ .reg_set = 77 };
	EXPECT_REFUSED(pfm_write_pmds(fd, &pmd, 1), EINVAL, "set 77");
	pmd = (pfarg_pmd_t){ .reg_flags = 0x100 };
	EXPECT_REFUSED(pfm_write_pmds(fd, &pmd, 1), EINVAL, "flag");
	pmd = (pfarg_pmd_t){};
	pmd.reg_smpl_pmds[ABSENT / PFM_BPL] = 1ull << ABSENT % PFM_BPL;
	EXPECT_REFUSED(pfm_write_pmds(fd, &pmd, 1), EINVAL, "PMD300");
	pmd = (pfarg_pmd_t){};
	add_register(pmd.reg_reset_pmds, ABSENT);
	EXPECT_REFUSED(pfm_write_pmds(fd, &pmd, 1), EINVAL, "PMD300");

	/* A refused element leaves no trace. */
	EXPECT_REFUSED(pfm_read_pmds(fd, &pmd, 1), EINVAL, "PMD0");
}

CASE(read_pmds)
{
	int fd = new_context(0);
	pfarg_pmd_t pmd = { .reg_num = 1 };

	EXPECT_REFUSED(pfm_read_pmds(fd, &pmd, 1), EINVAL, "PMD1");
	pmd = (pfarg_pmd_t){ .reg_smpl_pmds[0] = 1 << 1 };
	must(pfm_write_pmds(fd, &pmd, 1));
	EXPECT_EQ(read_pmd(fd, 0, 1), 0);

	pmd = (pfarg_pmd_t){ .reg_num = UINT16_MAX };
	EXPECT_REFUSED(pfm_read_pmds(fd, &pmd, 1), EINVAL, "PMD65535");
	pmd = (pfarg_pmd_t){ .reg_set = 77 };
	EXPECT_REFUSED(pfm_read_pmds(fd, &pmd, 1), EINVAL, "set 77");
}

CASE(load_on_a_thread)
{
	pfarg_load_t load = { .load_pid = gettid(), .load_set = 77 };
	struct actor *dead = spawn(ACTOR_PROCESS, 0);
	int fd = counting_context(0);
	siginfo_t info;

	EXPECT_REFUSED(pfm_load_context(fd, &load), EINVAL, "set 77");
	EXPECT_REFUSED(pfm_attach(fd, 0, INT32_MAX), ESRCH, "2147483647");
	EXPECT_REFUSED(pfm_attach(fd, 0, -2), ESRCH, "thread");
	/* Process 2 is kthreadd. */
	EXPECT_REFUSED(pfm_attach(fd, 0, 2), EPERM, "kernel thread");
	must(waitid(P_PID, dead->tid, &info, WEXITED | WNOWAIT));
	EXPECT_REFUSED(pfm_attach(fd, 0, dead->tid), ESRCH, "exit");
	EXPECT_REFUSED(pfm_attach(new_context(PFM_FL_NOTIFY_BLOCK), 0,
				  gettid()),
		       EINVAL, "NOTIFY_BLOCK");
	EXPECT_TRUE(module_is_idle());

	load_on(fd, gettid());
	EXPECT_REFUSED(pfm_attach(fd, 0, gettid()), EBUSY, "loaded");
	EXPECT_REFUSED(pfm_attach(new_context(0), 0, gettid()), EEXIST,
		       "has a context");
}

CASE(load_on_a_cpu)
{
	int fd = new_context(PFM_FL_SYSTEM_WIDE);

	EXPECT_REFUSED(pfm_attach(fd, 0, sysconf(_SC_NPROCESSORS_CONF)), EINVAL,
		       "CPU");
	EXPECT_REFUSED(pfm_attach(fd, 0, INT32_MAX), EINVAL, "CPU");
	EXPECT_REFUSED(pfm_attach(fd, 0, -2), EINVAL, "CPU");
}

CASE(states)
{
	pfarg_start_t start = { .start_set = 77 };
	struct pfarg_label label = {};
	int fd = counting_context(0);

	EXPECT_EQ(info_of(fd).state, 0);
	EXPECT_REFUSED(pfm_start(fd, NULL), EINVAL, "loaded");
	EXPECT_REFUSED(pfm_restart(fd), EBUSY, "notification");
	EXPECT_REFUSED(pfm_stop(fd), EINVAL, "loaded");
	EXPECT_EQ(pfm_unload_context(fd), 0);

	load_on(fd, gettid());
	EXPECT_REFUSED(pfm_start(fd, &start), EINVAL, "set 77");
	EXPECT_REFUSED(pfm_restart(fd), EBUSY, "notification");
	EXPECT_REFUSED(pfm_set_label(fd, &label), EBUSY, "load");
	EXPECT_EQ(info_of(fd).state, PFM_STATE_LOADED);

	must(pfm_start(fd, NULL));
	EXPECT_EQ(info_of(fd).state, PFM_STATE_LOADED | PFM_STATE_STARTED);
	must(pfm_unload_context(fd));
	EXPECT_EQ(info_of(fd).state, 0);
	EXPECT_EQ(pfm_unload_context(fd), 0);
}

CASE(create_sets)
{
	pfarg_setdesc_t set = { .set_id = 1, .set_flags = 0x100 };
	int fd = new_context(0);

	EXPECT_REFUSED(pfm_create_evtsets(fd, &set, 1), EINVAL, "flag");
	set.set_flags = PFM_SETFL_TIME_SWITCH;
	EXPECT_REFUSED(pfm_create_evtsets(fd, &set, 1), EINVAL, "time-out");
	set.set_flags |= PFM_SETFL_OVFL_SWITCH;
	set.set_timeout = 20 * MS;
	EXPECT_REFUSED(pfm_create_evtsets(fd, &set, 1), EINVAL, "both");

	for (int id = 1; id < PFM_MAX_SETS; id++)
		create_set(fd, id, 0, 0);
	set = (pfarg_setdesc_t){ .set_id = PFM_MAX_SETS };
	EXPECT_REFUSED(pfm_create_evtsets(fd, &set, 1), ENOSPC, "1024");
	set.set_id = 1;
	EXPECT_EQ(pfm_create_evtsets(fd, &set, 1), 0);

	load_on(fd, gettid());
	EXPECT_REFUSED(pfm_create_evtsets(fd, &set, 1), EBUSY, "load");
}

CASE(delete_and_describe_sets)
{
	pfarg_set_info_t stats = { .set_id = 77 };
	pfarg_setinfo_t info = { .set_id = 77 };
	pfarg_setdesc_t set = { .set_id = 77 };
	int fd = new_context(0);

	EXPECT_REFUSED(pfm_delete_evtsets(fd, &set, 1), EINVAL, "set 77");
	EXPECT_REFUSED(pfm_getinfo_evtsets(fd, &info, 1), EINVAL, "set 77");
	EXPECT_REFUSED(pfm_getinfo_sets(fd, 0, &stats, sizeof(stats)), EINVAL,
		       "set 77");
	create_set(fd, 77, 0, 0);
	load_on(fd, gettid());
	EXPECT_REFUSED(pfm_delete_evtsets(fd, &set, 1), EBUSY, "load");
}

TEST_HARNESS_MAIN
