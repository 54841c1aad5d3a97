#!/bin/sh
# Usage: draw.sh BUILD GAME OPTION...
# Fills the folder GAME with a pistol for each finish here, and draws them all on one sheet. The
# options are those of `marrow sheet`.
set -eu
finishes=$(dirname "$0") programs=$1 game=$2
shift 2

mkdir -p "$game/models"
cp -R "$finishes/materials" "$game"
"$programs/marrow-samples" "$game/samples"
pistol=$game/samples/w_pistol.mdl
"$programs/marrow" bake edges "$pistol" --size 1024 --scratches 0.7 -o "$game/materials/pistol" >/dev/null

for document in "$finishes"/*.mat; do
    name=$(basename "$document" .mat)
    cp "$pistol" "$game/models/$name.mdl"
    cp "$document" "$game/models"
    "$programs/marrow" check "$game/models/$name.mat"
done
"$programs/marrow" sheet "$game/models" --cell 420x296 --columns 3 --view -68,12 \
    --background 58,62,74 "$@"
