#!/bin/sh
# Usage: draw.sh BUILD GAME OPTION...
# Fills the folder GAME with a pistol for each finish here, and draws them all on one sheet. The
# options are those of `marrow sheet`.
set -eu
finishes=$(dirname "$0") programs=$1 game=$2
shift 2

"$finishes/make_game.sh" "$programs" "$game"
"$programs/marrow" sheet "$game/models" --cell 420x296 --columns 3 --view -68,12 \
    --background 58,62,74 "$@"
