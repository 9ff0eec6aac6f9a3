# SPDX-License-Identifier: MIT
# Short programs that the manual quotes and the tests run.
