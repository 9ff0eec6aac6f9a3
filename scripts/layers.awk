# SPDX-License-Identifier: MIT
#
# The rules of the module's layers, for scripts/layers. The first argument is "-",
# for the output of scripts/references. The others are all the module's sources.

# Add a layer below those so far. The pattern matches its files, under kernel/.
function add_layer(name, pattern)
{
	names[++layers] = name
	patterns[layers] = "^kernel/(" pattern ")"
}

BEGIN {
	add_layer("tests", "tests/")
	add_layer("api", "api/|main\\.[co]$")
	add_layer("context", "context/")
	add_layer("cpu", "cpu/")
	add_layer("output", "output/")
	add_layer("hardware", "arch/|pmu\\.[cho]$")
	add_layer("base", "base/")

	for (i = 2; i < ARGC; i++) {
		sources[ARGV[i]]
		if (!depth(ARGV[i]))
			report(ARGV[i] ": is in no layer")
	}
}

function report(finding)
{
	print finding
	failed = 1
}

# The top layer has depth 1. A file in no layer has 0.
function depth(file,    n)
{
	for (n = layers; n && file !~ patterns[n]; n--)
		;
	return n
}

# The file "user" depends on the file "owner", in the way that "how" says. That
# may lead into kernel/arch/ only if it is part of the hardware's interface.
function check(user, how, owner, is_interface,    finding)
{
	if (!depth(user) || !depth(owner) || user ~ /^kernel\/tests\//)
		return
	finding = user " (" names[depth(user)] ") " how " " owner " (" names[depth(owner)] ")"
	if (depth(owner) < depth(user))
		report(finding ", which is above it")
	else if (owner ~ /^kernel\/arch\// && user !~ /^kernel\/arch\// && !is_interface)
		report(finding ", which is private to kernel/arch/")
}

# The same path, with no "." or ".." in it.
function plain(path)
{
	path = "/" path
	while (sub(/\/\.?\//, "/", path) || sub(/\/[^\/]+\/\.\.\//, "/", path))
		;
	return substr(path, 2)
}

# The source that an include names, found as the compiler finds it with Kbuild's
# flags. The kernel's own headers, and those in uapi/, give "".
function resolve(name, quoted,    folder, folders, i, n)
{
	folder = FILENAME
	sub(/\/[^\/]*$/, "", folder)
	n = split((quoted ? folder : "") " uapi kernel kernel/arch/x86/include", folders)
	for (i = 1; i <= n; i++)
		if (plain(folders[i] "/" name) in sources)
			return plain(folders[i] "/" name)
}

!(FILENAME in sources) {
	check($1, "refers to " $2 " in", $3, $2 ~ /^pfm_arch_/)
	next
}

/^[ \t]*#[ \t]*include/ {
	if (split($0, part, /[<">]/) < 3)
		report(FILENAME ": line " FNR " includes a file that it does not name")
	header = resolve(part[2], $0 ~ /include[ \t]*"/)
	check(FILENAME, "includes", header,
	      FILENAME == "kernel/pmu.h" && header ~ /\/include\/asm\/perfmon\.h$/)
}

# The hardware's code walks user stacks, so it too has user pointers.
/(^|[^A-Za-z0-9_])__user([^A-Za-z0-9_]|$)/ && depth(FILENAME) &&
FILENAME !~ /^kernel\/(tests\/|api\/|arch\/|main\.c$)/ {
	report(FILENAME " (" names[depth(FILENAME)] ") has __user in line " FNR \
	       ", which belongs in api")
}

END { exit failed }
