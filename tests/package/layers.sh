#!/bin/sh
# Includes flow one way: through the core and the add-ons in the order of docs/architecture.md, and never from a
# program into the library's private headers. An add-on never sees the renderer's state.
set -eu
cd "${SOURCE:?}"

status=0
refuse() {
    [ -z "$2" ] || { printf '%s\n%s\n' "$1" "$2" && status=1; }
}

allowed=
# Each folder of the table under this heading may include itself, and all that came before.
check_table() {
    for folder in $(sed -n "/^| $2/,/^\$/p" docs/architecture.md | grep -o '^| .[a-z_]*' | tail -n +2 | cut -c 4-); do
        allowed="${allowed:+$allowed|}$1/$folder"
        refuse "$folder includes a folder below it:" \
            "$(grep -rn '#include "' "src/$1/$folder" | grep -vE "\"($allowed)/")"
    done
    refuse "The table lacks a folder:" "$(find "src/$1"/* -maxdepth 0 | grep -vE "/($allowed)\$")"
}
check_table core 'Core folder'
check_table addons 'Add-on folder'

# The core's headers that an add-on reaches, through any number of others.
reached=$(cd src && find addons -name '*.c' -exec "${CC:-cc}" -MM -MG -I. {} + | tr ' ' '\n' | sort -u)
echo "$reached" | grep -qx core/renderer/addon.h
refuse "An add-on sees what the core hides; go through core/renderer/addon.h:" \
    "$(echo "$reached" | grep -E '^core/(renderer/renderer|material/materials|model/store|draw/packet)\.h$')"
refuse "The core includes GL:" "$(grep -rnE '#include [<"](gl_loader|glcorearb|GL/|EGL/|GLES)' src/core src/addons include)"
refuse "A program includes a private header:" \
    "$(grep -rnE '#include [<"](.*/)?(core|addons|backend_[a-z]+)/' integrations bench samples)"
exit $status
