// SPDX-License-Identifier: MIT
/* Events as people type them, and what they are told when it is wrong. */
#include "harness.h"

static pfmlib_output_param_t regs;

/* Return: the PMCs of @list, as "NUMBER=VALUE ...", or the reason. */
static const char *encode(const char *list, pfm_err_t *err)
{
	static struct pfmlib_text text;
	struct pfm_event_spec *specs = NULL;
	unsigned int count = 0;

	*err = pfm_parse_events(list, &specs, &count);
	*err = *err ?: pfm_encode_events(specs, count, NULL, &regs);
	free(specs);
	if (*err)
		return pfm_event_reason();
	text.len = 0;
	for (unsigned int i = 0; i < regs.pfp_pmc_count; i++)
		pfmlib_add(&text, "%s%u=%llx", i ? " " : "",
			   regs.pfp_pmcs[i].reg_num,
			   regs.pfp_pmcs[i].reg_value);
	return text.s;
}

TEST(accepted)
{
	static const struct {
		const char *pmu, *list, *pmcs;
	} cases[] = {
		{ "nhm", "INST_RETIRED:ANY_P:u", "0=5100c0" },
		{ "nhm", " inst_retired . any_p : K ", "0=5200c0" },
		{ "nhm", "L1D:REPL:uk", "0=530151" },
		{ "nhm", "L1D:REPL:u=0", "0=520151" },
		{ "amd64_fam19h_zen4", "LS_DISPATCH:0x3", "0=510329" },
		{ "nhm", "L1D:REPL:cmask=0x10:inv:edge:t", "0=10f50151" },
		{ "nhm", "L1D:REPL:c=1:e", "0=1550151" },
		{ "nhm", "L1D:REPL:I:C=1", "0=1d10151" },
		{ "nhm", "L1D:REPL:e=1:i", "0=d50151" },
		{ "nhm", "L1D:REPL:c=2:u:c=2:u", "0=2510151" },
		{ "amd64", "branches:H,branches:G",
		  "0=200005100c2 1=100005100c2" },
		{ "nhm", "r5301c4:u,r5301c4:k,r5101c4:uk,r5301c4:k=0",
		  "0=5101c4 1=5201c4 2=5301c4 3=5101c4" },
		{ "nhm", ",r0151, ,r0251,\r\n", "0=510151 1=510251" },
		{ "nhm", "L1D:REPL:c=010", "0=a510151" },
		{ "nhm", "r0151, 0X0251,R0x5301c4",
		  "0=510151 1=510251 2=5301c4" },
		{ "nhm", "Cycles:k,instructions,ref-cycles:t", "16=e9a" },
		{ "nhm", "cycles,cpu-cycles", "16=a0 0=51003c" },
		{ "nhm", "instructions:p", "0=5100c0 17=1" },
		{ "nhm", "cycles:upp", "0=10d100c0 17=1" },
		{ "nhm", "mem-loads", "0=51100b 17=100000001 18=3" },
		{ "nhm", "mem-loads:ldlat=64", "0=51100b 17=100000001 18=40" },
		{ "nhm", "UNC_LLC_HITS:READ:o,UNC_CLK_UNHALTED",
		  "20=5 21=520108" },
		{ "wsm", "OFFCORE_RESPONSE_1:DMND_RFO:UNCORE_HIT",
		  "0=5101bb 31=102" },
		{ "nhm", "cycles:P", "0=10d100c0 17=1" },
		{ "nhm", "cpu/event=0xc4, umask=1,cmask=2,inv/k,cpu/r3c/",
		  "0=2d201c4 1=51003c" },
		{ "nhm", "CPU/config=0x1c4,edge=0/,L1D:REPL/any/:uk",
		  "1=5101c4 0=730151" },
		{ "nhm", "r01b7:offcore=0x101", "0=5101b7 19=101" },
		{ "nhm", "cpu/event=0xb7,umask=1,offcore_rsp=0x4001/",
		  "0=5101b7 19=4001" },
		{ "nhm", "LLC-load-misses", "0=5101b7 19=f001" },
		{ "nhm", "l1-data-miss-WRITE,Data-TLB-read",
		  "0=510251 1=510f40" },
		{ "nhm", "idle-cycles-frontend,btb-misses",
		  "0=1d1010e 1=5103e8" },
		{ "core", "L2_RQSTS:I_STATE", "0=51712e" },
		{ "core", "r0013,r0010", "1=510013 0=510010" },
		{ "skl", "BR_INST_RETIRED", "0=5100c4" },
		{ "spr", "LAST_LEVEL_CACHE_MISSES", "0=51412e" },
		{ "tmt", "dTLB-misses:k", "0=520e08" },
		{ "icl", "TOPDOWN:SLOTS", "16=a000" },
		{ "ix86arch", "cache-misses,r81d0", "0=51412e 1=5181d0" },
		{ "amd64", "branches,r10000008e:g", "0=5100c2 1=1010051008e" },
		{ "amd64_fam15h_interlagos", "r0103", "3=510103" },
	};
	pfm_err_t err;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		FORCE(cases[i].pmu);
		EXPECT_STREQ(cases[i].pmcs, encode(cases[i].list, &err));
	}
}

TEST(refused)
{
	static const struct {
		const char *pmu, *list;
		pfm_err_t err;
		const char *reason;
	} cases[] = {
		{ "nhm", "cylces", PFMLIB_ERR_NOTFOUND, "did you mean cycles" },
		{ "nhm", " , ", PFMLIB_ERR_NOTFOUND, "no name" },
		{ "nhm", "branches:e", PFMLIB_ERR_INVAL,
		  "perf reads :e as \"exclusive\", and libpfm as :edge" },
		{ "nhm", "r010001c4:u:I", PFMLIB_ERR_INVAL,
		  "write :inv or :I=1" },
		{ "amd64", "cycles:h", PFMLIB_ERR_INVAL,
		  "write :host or :h=1" },
		{ "nhm", "branches:c=1:cmask=2", PFMLIB_ERR_FEATCOMB,
		  "both c=1 and c=2" },
		{ "nhm", "cycles:k=0:uk", PFMLIB_ERR_FEATCOMB,
		  "both k=0 and k=1" },
		{ "nhm", "r5101c4:k", PFMLIB_ERR_FEATCOMB, "user mode only" },
		{ "nhm", "r018001c4:i=0", PFMLIB_ERR_FEATCOMB,
		  "inv is part of" },
		{ "nhm", "r018001c4:c=0", PFMLIB_ERR_FEATCOMB,
		  "cmask is part of" },
		{ "nhm", "r11112222333344445", PFMLIB_ERR_NOTFOUND,
		  "no event" },
		{ "nhm", "cycles:x", PFMLIB_ERR_UMASK, "\"x\" is no modifier" },
		{ "nhm", "L1D:REPLL", PFMLIB_ERR_UMASK, "did you mean REPL" },
		{ "nhm", "L1D", PFMLIB_ERR_UMASK, "needs a unit mask" },
		{ "nhm", "cycles:c=256", PFMLIB_ERR_INVAL, "from 0 to 255" },
		{ "nhm", "cycles:c", PFMLIB_ERR_INVAL, "takes a number" },
		{ "nhm", "cycles:u=0:k=0", PFMLIB_ERR_INVAL, "neither" },
		{ "nhm", "cycles:o", PFMLIB_ERR_INVAL, "no occupancy reset" },
		{ "nhm", "r1000000c0", PFMLIB_ERR_INVAL, "reserved" },
		{ "nhm", "r01b7", PFMLIB_ERR_INVAL, "OFFCORE_RESPONSE_0" },
		{ "nhm", "mem-loads:ldlat=2", PFMLIB_ERR_INVAL, "from 3 to" },
		{ "nhm", "cycles:ldlat=9", PFMLIB_ERR_FEATCOMB, "takes ldlat" },
		{ "nhm", "L1D:REPL:p", PFMLIB_ERR_FEATCOMB, "precisely" },
		{ "nhm", "ref-cycles:edge", PFMLIB_ERR_FEATCOMB,
		  "fixed counter" },
		{ "nhm", "UNC_CLK_UNHALTED:u", PFMLIB_ERR_FEATCOMB, "uncore" },
		{ "nhm", "ref-cycles,ref-cycles:k", PFMLIB_ERR_NOASSIGN,
		  "ref-cycles and ref-cycles:k need the same counter, PMD18" },
		{ "nhm", "LLC-loads,LLC-stores", PFMLIB_ERR_NOASSIGN,
		  "different values in the same register" },
		{ "nhm", "LLC-loads:offcore=1", PFMLIB_ERR_FEATCOMB,
		  "give offcore= to a raw code" },
		{ "nhm", "r01b7:offcore=0x10101", PFMLIB_ERR_INVAL,
		  "only 16 bits" },
		{ "nhm", "r01c4:offcore=0x101", PFMLIB_ERR_NOTSUPP,
		  "for this event" },
		{ "nhm", "LLC-loads-", PFMLIB_ERR_NOTFOUND,
		  "did you mean LLC-loads" },
		{ "nhm", "iTLB-stores", PFMLIB_ERR_NOTSUPP,
		  "no event for this" },
		{ "nhm", "cpu/umask=256/", PFMLIB_ERR_INVAL, "from 0 to 255" },
		{ "nhm", "cpu/event=1,period=9/", PFMLIB_ERR_INVAL,
		  "are for libpfmeter" },
		{ "nhm", "{cycles}", PFMLIB_ERR_INVAL, "are for libpfmeter" },
		{ "nhm", "power/energy-pkg/", PFMLIB_ERR_NOTFOUND,
		  "before a slash" },
		{ "skl", "LLC-loads", PFMLIB_ERR_NOTSUPP, "offcore" },
		{ "core", "cycles:t", PFMLIB_ERR_INVAL, "no AnyThread" },
		{ "skl", "cycles:p", PFMLIB_ERR_NOTSUPP, "needs PEBS" },
		{ "skl", "r01b7", PFMLIB_ERR_NOTSUPP, "offcore" },
		{ "skl", "mem-loads", PFMLIB_ERR_NOTSUPP, "no event for this" },
		{ "skl", "r0400", PFMLIB_ERR_NOTSUPP, "lacks the counter" },
		{ "spr", "r04c2", PFMLIB_ERR_NOTSUPP, "front-end" },
		{ "amd64_k8_revf", "cycles:g", PFMLIB_ERR_INVAL, "no guest" },
		{ "amd64_fam16h", "r07e0", PFMLIB_ERR_NOTSUPP, "northbridge" },
		{ "amd64_fam19h_zen4", "rf000000ff", PFMLIB_ERR_NOTSUPP,
		  "leave it out" },
		{ "amd64_fam17h_zen1", "r0103,r0203,r0403,cycles",
		  PFMLIB_ERR_NOASSIGN, "need 7 counters" },
		{ "amd64", "r0103,r0203,r0403,r0803", PFMLIB_ERR_NOASSIGN,
		  "each take an even counter and the next" },
	};
	pfm_err_t err;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		FORCE(cases[i].pmu);
		encode(cases[i].list, &err);
		EXPECT_EQ(cases[i].err, err);
		EXPECT_REASON(cases[i].reason);
	}
}

TEST(a_list_grows_up_to_its_limit)
{
	static unsigned int set_of[PFM_MAX_LIST];
	struct pfm_event_spec *specs = NULL;
	unsigned int count = 0, sets;

	FORCE("nhm");
	ASSERT_EQ(0, pfm_parse_events("r01c4", &specs, &count));
	EXPECT_EQ(PFMLIB_ERR_NOTFOUND,
		  pfm_parse_events("cycles,what", &specs, &count));
	EXPECT_EQ(1, count);
	EXPECT_STREQ("r01c4", specs[0].name);

	while (count < PFM_MAX_LIST)
		ASSERT_EQ(0, pfm_parse_events("r1,r2,r3,r4,r5,r6,r7,r8,r9",
					      &specs, &count));
	EXPECT_EQ(PFMLIB_ERR_TOOMANY, pfm_parse_events("r1", &specs, &count));
	EXPECT_REASON("4096 events at most");
	ASSERT_EQ(PFM_MAX_LIST, count);
	EXPECT_EQ(PFMLIB_ERR_NOASSIGN,
		  pfm_encode_events(specs, count, NULL, &regs));
	ASSERT_EQ(0, pfm_split_events(specs, count, NULL, set_of, &sets));
	EXPECT_EQ(PFM_MAX_LIST / 4, sets);
	free(specs);
}

TEST(precise_events_that_share_take_the_highest_counters)
{
	struct pfm_event_setup setup = { .flags = PFM_SETUP_SHARE };
	struct pfm_event_spec *specs = NULL;
	unsigned int count = 0;

	FORCE("nhm");
	ASSERT_EQ(0, pfm_parse_events("instructions:p,branches,cycles:p",
				      &specs, &count));
	ASSERT_EQ(0, pfm_encode_events(specs, count, &setup, &regs));
	EXPECT_EQ(3, regs.pfp_pmds[0].reg_num);
	EXPECT_EQ(0, regs.pfp_pmds[1].reg_num);
	EXPECT_EQ(2, regs.pfp_pmds[2].reg_num);
	ASSERT_EQ(0, pfm_encode_events(specs, count, NULL, &regs));
	EXPECT_EQ(0, regs.pfp_pmds[0].reg_num);
	free(specs);
}

TEST_HARNESS_MAIN
