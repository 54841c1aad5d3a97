#!/bin/sh
# Every C example in the manual compiles, and every link in it leads to a file and a heading.
# The patterns of its gallery are what their generator makes.
set -eu
cd "${SOURCE:?}"
pages="README.md CHANGELOG.md $(find docs -name '*.md' | sort)"

# Each example becomes the body of a function, in which GCC lets it define functions of its own.
# The -D words are macros in windows.h, so neither an example nor a header may use them.
# shellcheck disable=SC2086
awk '/^```c$/ { printf "void example_%d(void) {\n#line %d \"%s\"\n", ++count, FNR + 1, FILENAME
                inside = 1; next }
     inside && /^```/ { print "}"; inside = 0 }
     inside { if (/^static .*\)$/) sub(/^static /, ""); print }' $pages |
    gcc -x c -std=gnu17 -Wall -Wno-unused -Werror -Iinclude -include tests/package/manual.h \
        -Dinterface=@ -Dnear=@ -Dfar=@ -Dsmall=@ -Dhyper=@ '-Dmin(a,b)=@' '-Dmax(a,b)=@' -fsyntax-only -

finishes=integrations/examples/finishes
mkdir -p "${SCRATCH:?}"
gcc -std=c17 -Wall -Wextra -Werror -DSTB_IMAGE_IMPLEMENTATION -DSTB_IMAGE_WRITE_IMPLEMENTATION \
    $finishes/patterns.c -lm -o "$SCRATCH/patterns"
"$SCRATCH/patterns" check $finishes/materials/patterns

anchors() {
    sed -n 's/^#\{1,\} //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'
}

status=0
for page in $pages; do
    links=$(grep -oE '\]\([^):]+\)' "$page" | sed 's/^](//; s/)$//')
    for link in $links; do
        case $link in
        '#'*) target=$page ;;
        *) target=$(dirname "$page")/${link%#*} ;;
        esac
        if [ ! -e "$target" ] ||
            { [ "${link#*#}" != "$link" ] && ! anchors "$target" | grep -qxF "${link#*#}"; }; then
            echo "$page: $link leads nowhere" && status=1
        fi
    done
done
exit $status
