// SPDX-License-Identifier: MIT
/* Asking the module which registers have a role, through sysfs. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "call.h"

#define ROLES_DIR "/sys/kernel/perfmon/roles/"
#define MAX_ROLE  63

/* No list of PFM_MAX_PMCS or PFM_MAX_PMDS registers is as long as this. */
#define LIST_SIZE 1024

static int refuse_errno(void)
{
	return pfm_call_refuse(errno, strerrordesc_np(errno));
}

/*
 * Reads the file of @role into @list, as a string. The C library's open() and
 * read() are cancellation points, which no call of this library may be.
 */
static int read_list(const char *role, char list[LIST_SIZE])
{
	char path[sizeof(ROLES_DIR) + MAX_ROLE] = ROLES_DIR;
	long length;
	int fd;

	list[0] = '\0';
	memcpy(path + strlen(ROLES_DIR), role, strlen(role) + 1);
	fd = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
	if (fd < 0) {
		if (errno != ENOENT)
			return refuse_errno();
		/* A role that no register has is given no file. */
		return access(ROLES_DIR, F_OK) ? pfm_call_no_module() : 0;
	}
	length = syscall(SYS_read, fd, list, LIST_SIZE - 1);
	pfm_call_close(fd);
	if (length < 0)
		return refuse_errno();
	list[length] = '\0';
	return 0;
}

/*
 * Returns the register number at *@text and steps past it, or returns -1.
 * strtoul() is not safe in a signal handler.
 */
static int parse_number(const char **text)
{
	const char *start = *text;
	int number = 0;

	while (**text >= '0' && **text <= '9' && number <= UINT16_MAX)
		number = number * 10 + *(*text)++ - '0';
	return *text == start || number > UINT16_MAX ? -1 : number;
}

/* Expands a list such as "0-3,16", and returns how many numbers it holds. */
static int parse_list(const char *text, uint16_t *regs, unsigned int max)
{
	unsigned int count = 0;

	while (*text && *text != '\n') {
		int first = parse_number(&text);
		int last = first;

		if (*text == '-') {
			text++;
			last = parse_number(&text);
		}
		if (first < 0 || last < first)
			return pfm_call_refuse(EIO,
					       "a file in " ROLES_DIR
					       " is not a list of registers");
		for (int reg = first; reg <= last; reg++, count++)
			if (count < max)
				regs[count] = reg;
		if (*text == ',')
			text++;
	}
	return count;
}

int pfm_find_registers(const char *role, uint16_t *regs, unsigned int max)
{
	char list[LIST_SIZE];

	if (!role || !*role || strpbrk(role, "/.") || strlen(role) > MAX_ROLE)
		return pfm_call_refuse(
			EINVAL,
			"that is not the name of a role: use a PFM_ROLE_* macro");
	if (!regs && max)
		return pfm_call_refuse(
			EINVAL, "the array for the register numbers is NULL");
	if (read_list(role, list))
		return -1;
	return parse_list(list, regs, max);
}
