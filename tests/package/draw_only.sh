#!/bin/sh
# A program that only draws links nothing of any add-on, but for those of the usual renderer.
# Usage: draw_only.sh BARE_PROGRAM USUAL_PROGRAM
set -eu
export LC_ALL=C
mkdir -p "${SCRATCH:?}"
cd "$SCRATCH"

defined() {
    nm --defined-only "$@" | awk 'NF == 3 && $3 ~ /^mrw_/ { print $3 }' | sort -u
}

# The objects of the sources that there are now; the build folder may still hold older ones.
(cd "${SOURCE:?}/src" && find addons -name '*.c') |
    sed "s|.*|${BUILD:?}/src/CMakeFiles/marrow_static.dir/&.o|" >objects
xargs -d '\n' nm --defined-only --extern-only <objects | awk 'NF == 3 { print $3 }' | sort -u >addons
grep -qx mrw_preview_create addons

# It keeps every function of each object that it needs, since nothing is collected.
defined "$1" >linked
grep -qx mrw_draw_sized linked
if comm -12 addons linked | grep .; then
    echo "$1 links these from an add-on" && exit 1
fi
if defined "$2" | comm -12 addons - | grep -v -e ^mrw_stock_image_ -e ^mrw_skins_ -e ^mrw_renderer_create_sized; then
    echo "$2 links these from other add-ons" && exit 1
fi
strip -o stripped "$1"
echo "It takes $(wc -c <stripped) bytes"
