#!/bin/sh
# Marrow builds from its source, inside the example plugin, with a compiler that CMake takes for MSVC.
set -eu
rm -rf "${SCRATCH:?}"
cd "${SOURCE:?}"

echo "Clang would accept GNU's extensions, so this looks for one outside a condition"
# shellcheck disable=SC2016
find include src samples integrations -name '*.[ch]' -o -name '*.cpp' | grep -v -e /metahook/ -e old_glibc |
    xargs awk 'FNR == 1 { depth = 0 }
        /^#if/ && !/^#ifndef .*_H$/ { depth++ }
        /^#endif/ { depth-- }
        depth < 1 && /__attribute__|__builtin_|__typeof__|__asm__|__int128|pragma GCC/ {
            print FILENAME ":" FNR ": " $0; found = 1 }
        END { exit found }'

"${CMAKE:?}" -S integrations/examples/plugin -B "$SCRATCH" -G Ninja --toolchain "$SOURCE/tests/msvc/toolchain.cmake" \
    -C tests/package/bare_machine.cmake -DMARROW_SOURCE="$SOURCE" -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_C_FLAGS_DEBUG=/Od -DCMAKE_MSVC_RUNTIME_LIBRARY=MultiThreadedDLL \
    -DMARROW_WERROR="${MARROW_WERROR:-}" -DMARROW_PLUGIN=ON -DMARROW_PANEL=OFF
ninja -C "$SCRATCH" all marrow_shared
"${CTEST:?}" --test-dir "$SCRATCH" --output-on-failure --no-tests=error

echo "No file includes a header that Wine has and Microsoft does not"
if ninja -C "$SCRATCH" -t deps | grep -E '/(unistd|dirent)\.h$'; then exit 1; fi
