#!/bin/sh
# The DLL that MinGW built serves a program for Microsoft's ABI, through the installed package.
set -eu
export LC_ALL=C
rm -rf "${SCRATCH:?}"
mkdir -p "$SCRATCH"
cd "$SCRATCH"
"${CMAKE:?}" --install "${BUILD:?}" --component library --prefix made
mv made prefix
tests=${SOURCE:?}/tests

echo "It exports exactly the public functions, and needs only what Windows has"
functions=$tests/package/functions.txt
llvm-readobj --coff-exports prefix/bin/libmarrow.dll | sed -n 's/^ *Name: //p' | sort | diff "$functions" -
llvm-nm prefix/lib/marrow.lib | sed -n 's/.* __imp__//p' | sort | diff "$functions" -
if llvm-readobj --coff-imports prefix/bin/libmarrow.dll | grep Name: |
    grep -viE ' (kernel32|msvcrt|user32|gdi32|opengl32)\.dll$'; then exit 1; fi

echo "Every header compiles after windows.h, and its macros"
printf '#include "%s"\n' windows.h prefix/include/marrow/*.h >after_windows.c
for language in c c++; do
    "${CC:?}" -x $language -Wall -Wextra -Werror -Iprefix/include -fsyntax-only after_windows.c
done

echo "Both compilers give each public type the same size and alignment"
{
    printf '#include "%s"\n' prefix/include/marrow/*.h
    echo 'const unsigned layouts[] = {'
    sed -n 's/^} \(mrw_[a-z0-9_]*\);/sizeof(\1), _Alignof(\1),/p' prefix/include/marrow/*.h
    echo '};'
} >layouts.c
layouts() {
    "$@" -ffreestanding -Iprefix/include -S -o - layouts.c | awk '$1 == ".long" { print $2 }'
}
layouts "$CC" >mingw
[ -s mingw ]
layouts clang --target=i686-pc-windows-msvc | diff mingw -

build() {
    "$CMAKE" -S "$1" -B "$2" --toolchain "$tests/msvc/toolchain.cmake" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$PWD/prefix"
    "$CMAKE" --build "$2"
}

echo "Calls pass their values"
build "$tests/msvc/caller" caller
WINEPATH=$PWD/prefix/bin wine caller/caller.exe

echo "The example plugin builds, and passes its tests"
build "$SOURCE/integrations/examples/plugin" example
"${CTEST:?}" --test-dir example --output-on-failure --no-tests=error
