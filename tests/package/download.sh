#!/bin/sh
# Follows the guides with nothing but the downloads: on Linux, and for Windows under Wine.
# Usage: download.sh FOLDER, after scripts/package.
set -eu
# WGL needs a desktop.
[ $# -eq 2 ] || exec xvfb-run --auto-servernum "$0" "$1" on-xvfb
downloads=$(realpath "$1")
scratch=$(mktemp -d)
export XDG_CACHE_HOME="$scratch" LC_ALL=C.UTF-8 LIBGL_ALWAYS_SOFTWARE=1
export WINEPREFIX="$scratch/wine" WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=d
trap 'wineserver --kill || true; rm -rf "$scratch"' EXIT

# No single code page of Windows has all of these letters.
work="$scratch/Żółw и 猫"
mkdir "$work"
cd "$work"
tar -xf "$downloads"/marrow-*-linux.tar.gz
cmake -E tar xf "$downloads"/marrow-*-windows.zip
mv marrow-*-linux linux
mv marrow-*-windows windows

# Runs a program of the download in the current folder.
run() {
    program=bin/$1
    shift
    if [ -f "$program.exe" ]; then wine "$program.exe" "$@"; else "$program" "$@"; fi
}

# As a user of that system would paste it: on Windows, with a drive and backslashes.
full() {
    if [ -f bin/marrow.exe ]; then printf 'Z:%s' "$PWD/$1" | tr / '\134'; else echo "$PWD/$1"; fi
}

refused() {
    expected=$1
    shift
    if run marrow "$@" 2>refusal.txt; then return 1; fi
    grep -F "$expected" refusal.txt
}

# Takes each client's name, and the folder of its plugin. Any library of the right system that is
# not Marrow's plugin stands in for the game's.
follow_the_players_guide() {
    mkdir -p game/valve/cl_dlls
    for client; do
        cp "${client#*:}/marrow-server.$(ending_of "$client")" "game/valve/cl_dlls/${client%:*}"
    done
    cp -R game before
    run marrow install --game "$(full game/valve)"
    for client; do
        cmp "${client#*:}/marrow-client.$(ending_of "$client")" "game/valve/cl_dlls/${client%:*}"
    done
    cmp lib/marrow/marrow-server.dll game/valve/cl_dlls/client_orig.dll
    run marrow uninstall --game game/valve
    diff -r before game

    metahook=game/valve/metahook
    mkdir -p $metahook/configs $metahook/plugins
    printf 'Other.dll\r\n' >$metahook/configs/plugins.lst
    cp -R $metahook before/valve
    run marrow install --game game/valve
    cmp lib/marrow/Marrow.dll $metahook/plugins/Marrow.dll
    diff -r lib/marrow/Marrow $metahook/plugins/Marrow
    printf 'Other.dll\r\nMarrow.dll\r\n' | cmp - $metahook/configs/plugins.lst
    run marrow uninstall --game "$(full game/valve/)"
    diff -r before game
}

ending_of() {
    echo "$1" | sed 's/:.*//; s/.*\.//'
}

follow_the_artists_guide() {
    cp -R share/marrow/sample demo
    run marrow render demo/w_pistol.mdl --size 128x128 -o plain.png
    run marrow edit demo/w_pistol.mdl --texture slide.bmp --program weapon_finish \
        --set uBaseTint=0.7,0.1,0.1,1 --set uWear=0.3 --set uWearMap=materials/masks/wear/blotches.png
    run marrow check demo/w_pistol.mat
    run marrow render demo/w_pistol.mdl --size 128x128 -o red.png
    if cmp -s plain.png red.png; then exit 1; fi
    # Its images are found from the model's own path.
    run marrow render "$(full demo/models/hazard.mdl)" --size 480x320 --samples 4 -o "$(full hazard.png)"
    [ -s share/marrow/stock/materials/masks/wear/blotches.png ]
}

follow_the_server_owners_guide() {
    cp -R share/marrow/server/game/. game/valve
    [ -s game/valve/addons/marrow/rules.json ]
    run marrow check game/valve/materials/gold.mat
}

use_the_other_tools() {
    run marrow-samples модели
    run marrow render модели/demo.json --profile core -o demo.png
    run marrow render модели/trooper.mdl --size 64x64 --frames 2 -o trooper.gif
    run marrow info модели/trooper.mdl >info.txt
    run marrow which models/gold.mdl --game demo >/dev/null
    run marrow sheet "$(full demo/models)" --cell 64x64 --no-materials -o sheet.png
    run marrow uv demo/w_pistol.mdl --size 64 -o "$(full новая/папка)" >/dev/null
    [ -s новая/папка/slide_bmp_uv.png ]
    run marrow bake edges demo/w_pistol.mdl --size 32 -o maps >/dev/null
    run marrow textures demo/w_pistol.mdl -o maps >/dev/null
    run marrow images --only masks/wear/even -o 画像 >images.txt
    refused "it is also an input" compare red.png plain.png -o "$(full plain.png)" >/dev/null
    # It fails unless all its ways of drawing give one picture.
    run marrow-bench --scene props --scale 0.02 --rounds 1 --models модели >/dev/null 2>&1
}

for system in linux windows; do
    echo "== $system"
    cd "$work/$system"
    grep -o 'share/.*' README.txt | xargs ls >/dev/null
    set -- client.dll:lib/marrow
    [ $system = windows ] || set -- "$@" client_amd64.so:lib/marrow client.so:lib/marrow/linux32
    follow_the_players_guide "$@"
    follow_the_artists_guide
    follow_the_server_owners_guide
    use_the_other_tools
done

echo "== Windows gives what Linux gives"
for picture in red hazard demo sheet maps/slide_bmp_edges maps/slide_bmp_skin; do
    run marrow compare ../linux/$picture.png $picture.png
done
for text in demo/w_pistol.mat модели/demo.json info.txt images.txt; do
    cmp ../linux/$text $text
done
wine cmd /c 'bin\marrow sheet demo\models\*.mdl --cell 32x32 -o wildcard.png' </dev/null
[ "$(run marrow images --only masks/wear/even -o 'a\b')" = 'a\b\materials\masks\wear\even.png' ]
run marrow render demo/w_pistol.mdl --backend wgl --size 32x32 -o NUL
# On a terminal, Wine gives the program a console.
script -qec "wine bin/marrow.exe info Żółw-и.mdl" /dev/null </dev/null >console.txt || true
grep -qF Żółw-и.mdl console.txt
refused "Windows has only WGL" render demo/w_pistol.mdl --backend osmesa -o none.png
ls share/doc/marrow/docs/player/README.md share/doc/marrow/LICENSE.libzip bin/libmarrow.dll \
    lib/marrow.lib include/marrow/marrow.h lib/cmake/marrow/marrow-config.cmake >/dev/null
