// SPDX-License-Identifier: MIT
/* Asking the module which registers have a role, through sysfs. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "call.h"
#include "roles.h"

#define ROLES_DIR "/sys/kernel/perfmon/roles/"
#define MAX_ROLE  63

/* No list of PFM_MAX_PMCS or PFM_MAX_PMDS registers is as long as this. */
#define LIST_SIZE 1024

/*
 * Reads the file of @role into @list, as a string, and returns 0 or minus an
 * errno. The C library's open() and read() are cancellation points, which no
 * call of this library may be.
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
			return -errno;
		/* A role that no register has is given no file. */
		return access(ROLES_DIR, F_OK) ? -ENOSYS : 0;
	}
	length = syscall(SYS_read, fd, list, LIST_SIZE - 1);
	pfm_call_close(fd);
	if (length < 0)
		return -errno;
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

/* Expands a list such as "0-3,16". Returns how many it holds, or -EIO. */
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
			return -EIO;
		for (int reg = first; reg <= last; reg++, count++)
			if (count < max)
				regs[count] = reg;
		if (*text == ',')
			text++;
	}
	return count;
}

int pfm_roles_read(const char *role, uint16_t *regs, unsigned int max)
{
	char list[LIST_SIZE];
	int saved_errno = errno;
	int err = read_list(role, list);

	errno = saved_errno;
	return err ?: parse_list(list, regs, max);
}

int pfm_find_registers(const char *role, uint16_t *regs, unsigned int max)
{
	int count;

	if (!role || !*role || strpbrk(role, "/.") || strlen(role) > MAX_ROLE)
		return pfm_call_refuse(
			EINVAL,
			"that is not the name of a role: use a PFM_ROLE_* macro");
	if (!regs && max)
		return pfm_call_refuse(
			EINVAL, "the array for the register numbers is NULL");

	count = pfm_roles_read(role, regs, max);
	if (count == -ENOSYS)
		return pfm_call_no_module();
	if (count == -EIO)
		return pfm_call_refuse(
			EIO,
			"the role's file in sysfs is not a list of registers");
	return count < 0 ? pfm_call_refuse(-count, strerrordesc_np(-count)) :
			   count;
}
