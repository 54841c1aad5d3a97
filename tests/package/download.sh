#!/bin/sh
# Follows the guides with nothing but the downloads. Usage: download.sh FOLDER, after scripts/package.
set -eu
downloads=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CACHE_HOME="$scratch"

cmake -E tar xf "$downloads"/marrow-*-windows.zip
for file in lib/marrow/marrow-client.dll lib/marrow/marrow-server.dll lib/marrow/Marrow.dll \
    lib/marrow/Marrow/StandaloneView.dll share/marrow/sample/models/gold.mat \
    share/marrow/stock/materials/masks/wear/blotches.png share/doc/marrow/docs/player/README.md \
    share/doc/marrow/LICENSE.libzip bin/libmarrow.dll lib/marrow.lib include/marrow/marrow.h \
    lib/cmake/marrow/marrow-config.cmake; do
    ls marrow-*-windows/$file >/dev/null
done
tar -xf "$downloads"/marrow-*-linux.tar.gz
cd marrow-*-linux

echo "A player installs the plugin for each kind of client"
mkdir -p game/valve/cl_dlls
clients=game/valve/cl_dlls
# Any library of the right system that is not Marrow's plugin stands in for the game's.
cp lib/marrow/marrow-server.so $clients/client_amd64.so
cp lib/marrow/linux32/marrow-server.so $clients/client.so
cp lib/marrow/marrow-server.dll $clients/client.dll
cp -R game before
bin/marrow install --game game/valve
cmp lib/marrow/marrow-client.so $clients/client_amd64.so
cmp lib/marrow/linux32/marrow-client.so $clients/client.so
cmp lib/marrow/marrow-client.dll $clients/client.dll
bin/marrow uninstall --game game/valve
diff -r before game

echo "An artist makes a finish, which changes the picture"
cp -R share/marrow/sample demo
bin/marrow render demo/w_pistol.mdl --size 128x128 -o plain.png
bin/marrow edit demo/w_pistol.mdl --texture slide.bmp --program weapon_finish \
    --set uBaseTint=0.7,0.1,0.1,1 --set uWear=0.3 --set uWearMap=materials/masks/wear/blotches.png
bin/marrow check demo/w_pistol.mat
bin/marrow check demo/models/gold.mat
bin/marrow render demo/w_pistol.mdl --size 128x128 -o red.png
if cmp -s plain.png red.png; then exit 1; fi

echo "A server's owner has the module, its rules and a sound preset"
cp -R share/marrow/server/game/. game/valve
[ -s game/valve/addons/marrow/rules.json ]
bin/marrow check game/valve/materials/gold.mat
