#!/bin/sh
# The release preset configures with no dependency at hand, and warnings are errors only in CI.
set -eux
rm -rf "${SCRATCH:?}"
[ -z "${MARROW_WERROR:-}" ] || grep -q -e -Werror "${BUILD:?}/compile_commands.json"
unset MARROW_WERROR
"${CMAKE:?}" -S "${SOURCE:?}" -B "$SCRATCH" --preset release -G Ninja -C "$SOURCE/tests/package/bare_machine.cmake"
if grep -q -e -Werror "$SCRATCH/compile_commands.json"; then exit 1; fi

# One of the tools' files that need cJSON; package/add_subdirectory builds the library.
user=$(grep -l cJSON_ "$SOURCE"/integrations/cli/*.c | head -n 1)
ninja -C "$SCRATCH" marrow_cjson "$user^"
