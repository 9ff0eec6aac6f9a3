# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# Fresh Debian systems for the tests. Sourced.

# bootstrap SUITE TARGET [MMDEBSTRAP-OPTION]...
# Without root, mmdebstrap needs user namespaces.
bootstrap() {
	../qemu/debian --suite "$1" sources | sed -n 's/^deb \[[^]]*\]/deb/p' |
		mmdebstrap --variant=apt --dpkgopt=force-unsafe-io "${@:3}" "$1" "$2" -
}
