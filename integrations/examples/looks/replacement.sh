#!/bin/sh
# Usage: replacement.sh BUILD GAME OPTION...
# Fills the folder GAME with a pistol, and a copy whose skins a MetaHookSv list replaces, and draws
# both. The options are those of `marrow sheet`.
set -eu
looks=$(dirname "$0") programs=$1 game=$2
shift 2

mkdir -p "$game/models" "$game/gfx"
"$programs/marrow-samples" "$game/samples"
cp "$game/samples/w_pistol.mdl" "$game/models/own.mdl"
cp "$game/samples/w_pistol.mdl" "$game/models/replaced.mdl"
rm -r "$game/samples"
cp "$looks/replaced_external.txt" "$game/models"
cp "$looks/../finishes/materials/patterns/damascus.png" "$looks/../finishes/materials/patterns/splinter.png" "$game/gfx"
"$programs/marrow" sheet "$game/models" --cell 560x395 --columns 2 --view -68,12 \
    --background 58,62,74 "$@"
