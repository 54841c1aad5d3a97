#!/bin/sh
# The libraries define what the headers declare, and nothing that could collide in a plugin.
set -eu
export LC_ALL=C
mkdir -p "${SCRATCH:?}"
cd "$SCRATCH"

names() {
    grep -o 'mrw_[a-z0-9_]*(' | tr -d '(' | sort -u
}

# Every function that a header names, less the inline wrappers and the types.
declared() {
    "${CC:?}" -E -P -I"$SOURCE/include" "$@" | tr '\n' ' ' >text
    grep -o -E '(static inline|typedef)[^(;]*\(' text | names >wrappers
    names <text | comm -23 - wrappers
}

defined() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort -u
}

require_empty() {
    if grep . >found; then
        echo "$1:" && cat found && exit 1
    fi
}

headers=${SOURCE:?}/include/marrow
declared "$headers"/*.h >all
declared "$headers/marrow.h" >core
declared "$headers/draw.h" "$headers/stats.h" >shared_with_mock
declared "$headers/mock.h" | comm -23 - shared_with_mock >mock
comm -23 core mock >library
declared "$headers/fake_engine.h" | comm -23 - core >fake_engine
comm -23 all core | comm -23 - fake_engine >goldsrc
echo "The headers declare exactly the listed functions, of which none may ever be removed"
diff "$SOURCE/tests/package/functions.txt" all
grep -qx mrw_draw_sized library
grep -qx mrw_mock_create_sized mock
grep -qx mrw_interceptor_create_sized goldsrc
grep -qx mrw_fake_engine_create_sized fake_engine

echo "The shared library exports exactly the declared functions"
defined --dynamic "${BUILD:?}/libmarrow.so" | diff library -
defined "$BUILD/libmarrow.a" | comm -23 library - | require_empty "Missing from libmarrow.a"
defined "$BUILD/libmarrow-mock.a" | comm -23 mock - | require_empty "Missing from libmarrow-mock.a"
defined "$BUILD/libmarrow-goldsrc.a" | comm -23 goldsrc - |
    require_empty "Missing from libmarrow-goldsrc.a"
defined "$BUILD/libmarrow-fake-engine.a" | comm -23 fake_engine - |
    require_empty "Missing from libmarrow-fake-engine.a"
defined "$BUILD/libmarrow.a" "$BUILD/libmarrow-mock.a" "$BUILD/libmarrow-goldsrc.a" \
    "$BUILD/libmarrow-fake-engine.a" |
    grep -v '^mrw_' | require_empty "Global symbols outside mrw_"
nm --undefined-only "$BUILD/libmarrow.a" | grep -E ' (cJSON|stbi)' |
    require_empty "Left for a host's own copy to answer"
readelf --dynamic "$BUILD/libmarrow.so" | grep NEEDED |
    grep -Ev "\[(lib(c|m|dl)\.so|ld-linux)" |
    require_empty "The shared library needs more than the C library"

echo "A C++ program finds every function under its C name"
{
    printf '#include "%s"\n' "$headers"/*.h
    sed 's/.*/auto address_of_& = \&&;/' all
} | "${CXX:-c++}" -x c++ -I"$SOURCE/include" -c -o from_cpp.o -
nm --undefined-only from_cpp.o | awk '{ print $2 }' | sort | diff all -
