#!/bin/sh
# Builds and runs another project's programs against Marrow.
# Usage: consume.sh find_package|pkg_config|add_subdirectory|fetch_content
set -eux
rm -rf "${SCRATCH:?}"
mkdir -p "$SCRATCH"
cd "$SCRATCH"
"${BUILD:?}/marrow-samples" models
model=models/trooper.mdl
example=${SOURCE:?}/integrations/examples/call_accounting.c
plugin=$SOURCE/integrations/examples/plugin

# Both kinds are unpacked far from where they were made, since an install must not know its place.
install_package() {
    "${CPACK:?}" --config "$BUILD/CPackConfig.cmake" -G "$1" -B packages
    mkdir unpacked
    case $1 in
    TGZ) tar -xf packages/*.tar.gz -C unpacked ;;
    DEB) dpkg-deb --extract packages/*.deb unpacked ;;
    esac
    mv unpacked/* prefix
    prefix/bin/marrow render $model --size 64x64 -o model.png
    [ -s model.png ]
}

links_shared() {
    readelf --dynamic "$1" | grep -q 'NEEDED.*libmarrow\.so'
}

build_and_run_consumer() {
    "${CMAKE:?}" -S "$SOURCE/tests/package/consumer" -B build -DEXAMPLE="$example" "$@"
    "$CMAKE" --build build
    build/program $model
    build/plugin_host build/plugin.so $model
    # Two plugins in one process may each hold a Marrow of another version.
    nm --dynamic --defined-only build/plugin.so >plugin_exports
    grep -q ' plugin_count_draw_calls$' plugin_exports
    [ "$(grep -c -E 'mrw_|stbi' plugin_exports)" -eq 0 ]
}

find_package() {
    install_package TGZ
    [ ! -f "$BUILD/marrow-client.so" ] || [ -f "prefix/${LIBDIR:?}/marrow/marrow-client.so" ]
    build_and_run_consumer -DCMAKE_PREFIX_PATH="$SCRATCH/prefix"
    build/program_shared $model
    links_shared build/program_shared

    cp -R "$plugin" my_plugin
    "$CMAKE" -S my_plugin -B my_plugin/build -DCMAKE_PREFIX_PATH="$SCRATCH/prefix" \
        -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror"
    "$CMAKE" --build my_plugin/build
    "${CTEST:?}" --test-dir my_plugin/build --output-on-failure --no-tests=error
    [ "$(nm --dynamic --defined-only --just-symbols my_plugin/build/client.so | xargs)" = "F GetClientAPI" ]
}

# shellcheck disable=SC2046
pkg_config() {
    if command -v dpkg-shlibdeps; then install_package DEB; else install_package TGZ; fi
    # A relative path, so that the flags have no spaces wherever the build folder is.
    export PKG_CONFIG_PATH="prefix/${LIBDIR:?}/pkgconfig"
    [ "marrow $(pkg-config --modversion marrow)" = "$(prefix/bin/marrow --version)" ]

    "${CC:?}" -o shared "$example" $(pkg-config --cflags --libs marrow-mock)
    links_shared shared
    LD_LIBRARY_PATH=prefix/$LIBDIR ./shared $model

    for flag in '' -static; do
        "$CC" $flag -o static "$example" $(pkg-config --static --cflags --libs marrow-mock)
        if links_shared static; then exit 1; fi
        ./static $model
    done

    c++ -shared -fPIC -Wl,--no-undefined -o plugin.so "$plugin/plugin.cpp" "$plugin/exports.cpp" \
        $(pkg-config --cflags --libs marrow-goldsrc)
    [ "$(readelf --dynamic plugin.so | grep -c libmarrow)" -eq 0 ]

    c++ -o tests "$plugin/plugin.cpp" "$plugin/tests.cpp" $(pkg-config --cflags --libs marrow-fake-engine)
    ./tests
}

# On a machine with no dependency installed, and no Python.
add_subdirectory() {
    mkdir broken
    ln -s /bin/false broken/python
    ln -s /bin/false broken/python3
    PATH=$PWD/broken:$PATH
    build_and_run_consumer -DMARROW_SOURCE="$SOURCE" -G Ninja -C "$SOURCE/tests/package/bare_machine.cmake"
    ninja -C build -t deps >included
    grep -q sources/gl/ included
    if grep -E '/usr/include/(cglm|stb|GL|EGL|KHR)/' included; then exit 1; fi
    # The parent gets what it links and no more.
    [ -z "$(find build -name 'libmarrow.so*' -o -name marrow-bench)" ]
}

fetch_content() {
    mkdir repository
    for part in CMakeLists.txt LICENSE cmake include integrations samples src; do
        cp -R "$SOURCE/$part" repository
    done
    # Run from a git hook, these would name the caller's repository.
    unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
    export GIT_CONFIG_GLOBAL=/dev/null
    git -C repository init --quiet --initial-branch=main
    git -C repository add .
    git -C repository -c user.name=Test -c user.email=test@example.invalid commit --quiet -m Marrow

    # As a distribution would build it.
    build_and_run_consumer -DMARROW_URL="file://$SCRATCH/repository" -DBUILD_SHARED_LIBS=ON
    links_shared build/program
    readelf --dynamic build/_deps/marrow-build/src/libmarrow.so >needed
    [ "$(grep -c libcjson needed)" -eq 0 ]
}

"$1"
