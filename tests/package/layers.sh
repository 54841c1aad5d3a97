#!/bin/sh
# Includes flow one way: through the core in the order of docs/architecture.md, and never from a
# program into the library's private headers.
set -eu
cd "${SOURCE:?}"

status=0
refuse() {
    [ -z "$2" ] || { printf '%s\n%s\n' "$1" "$2" && status=1; }
}

allowed=
for folder in $(sed -n '/^| Core folder/,/^$/p' docs/architecture.md | grep -o '^| .[a-z_]*' | tail -n +2 | cut -c 4-); do
    allowed="${allowed:+$allowed|}$folder"
    refuse "$folder includes a folder below it:" \
        "$(grep -rn '#include "' "src/core/$folder" | grep -vE "\"core/($allowed)/")"
done
refuse "The table lacks a folder:" "$(find src/core/* -maxdepth 0 | grep -vE "/($allowed)\$")"
refuse "The core includes GL:" "$(grep -rnE '#include [<"](glad|GL|EGL|GLES[23]?)/' src/core include)"
refuse "A program includes a private header:" \
    "$(grep -rnE '#include [<"](.*/)?(core|backend_[a-z]+)/' integrations bench samples)"
exit $status
