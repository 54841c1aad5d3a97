#!/bin/sh
# The core includes no header of GL or of a backend, and its folders include each other one way.
set -eu
cd "${SOURCE:?}/src/core"

if grep -rnE '#[[:space:]]*include[[:space:]]*[<"](GL|GLES|EGL|KHR|OpenGL|glad|backend_|\.\.)' . \
    ../../include; then
    echo "The core reaches GL through its command table alone." && exit 1
fi

# tsort names the folders of any loop, and fails.
grep -roE '#include "core/[a-z_]+' -- * | sed -E 's|^([a-z_]+)/.*/([a-z_]+)$|\2 \1|' | sort -u | tsort
