#!/bin/sh
# Each public header compiles alone, as C17 and C++11, and marrow.h includes those of the core.
set -eu
cd "${SOURCE:?}/include"

warnings="-Werror -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wundef
          -Wredundant-decls"

# The header is included twice, to try its guard.
compile() {
    # shellcheck disable=SC2086
    printf '#include <%s>\n#include <%s>\n' "$header" "$header" |
        "$@" $warnings -I. -fsyntax-only -
}

for header in marrow/*.h; do
    echo "$header"
    compile "${CC:?}" -x c -std=c17 -Wstrict-prototypes
    compile "${CXX:-c++}" -x c++ -std=c++11 -Wold-style-cast -Wzero-as-null-pointer-constant
    # The engines are 32-bit. Freestanding, this needs no 32-bit C library.
    if [ "$(uname -m)" = x86_64 ]; then
        compile "$CC" -x c -std=c17 -m32 -ffreestanding
    fi
    case $header in
    marrow/marrow.h | marrow/goldsrc*.h | marrow/fake_engine.h) ;;
    *) grep -q "<$header>" marrow/marrow.h || { echo "marrow.h lacks it" && exit 1; } ;;
    esac
done
