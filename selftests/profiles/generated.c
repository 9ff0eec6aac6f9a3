// SPDX-License-Identifier: MIT
/* Code that is made while the program runs: by a JIT compiler, or for eBPF. */
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "profiled.h"

#define JIT_TURNS 1000000
#define JIT_NAME  "jitted"

/* Linux describes this format in tools/perf/Documentation. */
#define JITDUMP_MAGIC 0x4a695444

#define FILTER_LENGTH 2000

/* Copy spin() to a new page, and then make that code. */
static workload_t *compile(size_t *size)
{
	void *page = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	*size = spin_end - (const char *)spin;
	memcpy(page, spin, *size);
	must(mprotect(page, getpagesize(), PROT_READ | PROT_EXEC));
	return page;
}

static int create(const char *format)
{
	char path[64];

	snprintf(path, sizeof(path), format, getpid());
	return must(open(path, O_RDWR | O_CREAT | O_TRUNC, 0644));
}

void jit_with_map(char **args __attribute__((unused)))
{
	size_t size;
	workload_t *code = compile(&size);

	must(dprintf(create("/tmp/perf-%d.map"), "%lx %zx " JIT_NAME "\n",
		     (unsigned long)code, size));
	code(JIT_TURNS);
}

/* "perf inject" finds the dump by its being mapped as code. */
void jit_with_dump(char **args __attribute__((unused)))
{
	struct {
		uint32_t magic, version, size, machine, padding, pid;
		uint64_t time, flags;
	} header = { JITDUMP_MAGIC, 1, sizeof(header), EM_X86_64, 0, getpid(),
		     now(),	    0 };
	struct {
		uint32_t type, size;
		uint64_t time;
		uint32_t pid, tid;
		uint64_t address, code_address, code_size, index;
	} load = { .pid = getpid(), .tid = getpid() };
	int fd = create("jit-%d.dump");
	workload_t *code;
	size_t size;

	must(write(fd, &header, sizeof(header)));
	if (mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0) ==
	    MAP_FAILED)
		err(EXIT_FAILURE, "cannot map the dump");
	code = compile(&size);
	load.size = sizeof(load) + sizeof(JIT_NAME) + size;
	load.time = now();
	load.address = (uintptr_t)code;
	load.code_address = load.address;
	load.code_size = size;
	must(write(fd, &load, sizeof(load)));
	must(write(fd, JIT_NAME, sizeof(JIT_NAME)));
	must(write(fd, code, size));
	code(JIT_TURNS);
}

/* Send datagrams through a long socket filter, and let the kernel free that. */
static void run_filter(const char *name, int datagrams)
{
	static struct bpf_insn code[FILTER_LENGTH];
	union bpf_attr attr = { .prog_type = BPF_PROG_TYPE_SOCKET_FILTER,
				.insn_cnt = FILTER_LENGTH,
				.insns = (uintptr_t)code,
				.license = (uintptr_t) "MIT" };
	int ends[2], filter;
	char byte = 0;

	/* It adds to the packet's length, so that the verifier keeps all of it. */
	code[0] = (struct bpf_insn){ .code = BPF_LDX | BPF_W | BPF_MEM,
				     .src_reg = 1 };
	for (int i = 1; i < FILTER_LENGTH - 1; i++)
		code[i] = (struct bpf_insn){ .code = BPF_ALU64 | BPF_ADD,
					     .imm = 1 };
	code[FILTER_LENGTH - 1].code = BPF_JMP | BPF_EXIT;
	strcpy(attr.prog_name, name);

	filter = must(syscall(SYS_bpf, BPF_PROG_LOAD, &attr, sizeof(attr)));
	must(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
	must(setsockopt(ends[1], SOL_SOCKET, SO_ATTACH_BPF, &filter,
			sizeof(filter)));
	while (datagrams--) {
		must(write(ends[0], &byte, 1));
		must(read(ends[1], &byte, 1));
	}
	close(ends[0]);
	close(ends[1]);
	close(filter);
	usleep(300000);
}

/* The second takes the first one's address, and runs a third as often. */
void two_filters(char **args __attribute__((unused)))
{
	run_filter("first", 3000);
	run_filter("second", 1000);
}
