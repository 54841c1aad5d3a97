#!/bin/sh
# Usage: make_game.sh BUILD GAME
# Fills the folder GAME with a plain pistol, and a copy of it for each finish here.
set -eu
finishes=$(dirname "$0") programs=$1 game=$2

mkdir -p "$game/models"
cp -R "$finishes/materials" "$game"
"$programs/marrow-samples" "$game/samples"
pistol=$game/w_pistol.mdl
mv "$game/samples/w_pistol.mdl" "$pistol"
rm -r "$game/samples"
"$programs/marrow" bake edges "$pistol" --size 1024 --scratches 0.7 -o "$game/materials/pistol" >/dev/null

for document in "$finishes"/*.mat; do
    name=$(basename "$document" .mat)
    cp "$pistol" "$game/models/$name.mdl"
    cp "$document" "$game/models"
    "$programs/marrow" check "$game/models/$name.mat"
done
