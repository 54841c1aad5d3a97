#!/bin/sh
# The plugin needs only what every player's system has, and exports only a client's entry points.
# Usage: binary.sh OBJDUMP PLUGIN ENTRY_POINTS_H
# For another module, the last is the list of its exports, in order and with spaces between.
set -eu
objdump=$1 plugin=$2 entry_points=$3

imports=$("$objdump" -p "$plugin" | sed -E -n 's/^\s*(NEEDED|DLL Name:)\s+//p')
case $plugin in
*.dll)
    system='(kernel32|msvcrt)\.dll'
    exports=$("$objdump" -p "$plugin" | sed -E -n '/Name Pointer\] Table/,/^$/s/^\s*\[ *[0-9]+\] //p')
    ;;
*)
    system='lib(c|m|dl)\.so.*|ld-linux.*'
    exports=$(nm --dynamic --defined-only "$plugin" | awk '{ print $3 }')
    ;;
esac

status=0
echo "$imports" | grep -qiE "^($system)$"
for name in $(echo "$imports" | grep -viE "^($system)$"); do
    echo "It needs $name." && status=1
done
for name in $("$objdump" -p "$plugin" | grep -oE 'GLIBC_2\.(1[89]|[2-9][0-9])'); do
    echo "It needs $name: see old_glibc.c." && status=1
done
if [ ! -f "$entry_points" ]; then
    exports=$(echo "$exports" | LC_ALL=C sort | xargs)
    [ "$exports" = "$entry_points" ] || { echo "It exports $exports." && status=1; }
    exit $status
fi
echo "$exports" | grep -qx Initialize
for name in $(echo "$exports" | grep -vxE 'F|GetClientAPI|MarrowProxy'); do
    grep -qE "(VOID\(|VALUE\([^,]+, )$name," "$entry_points" || { echo "It exports $name." && status=1; }
done
exit $status
