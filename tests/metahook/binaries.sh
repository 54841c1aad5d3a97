#!/bin/sh
# Both DLLs export only CreateInterface, and need only what every player's system has.
# Usage: binaries.sh OBJDUMP MARROW_DLL STANDALONE_VIEW_DLL
set -eu
objdump=$1

expect() {
    found=$("$objdump" -p "$1" | sed -E -n 's/^\s*DLL Name: //p; /Name Pointer\] Table/,/^$/s/^\s*\[ *[0-9].*\s//p' |
        LC_ALL=C sort | xargs)
    [ "$found" = "$2" ] || { echo "$1 has: $found" && exit 1; }
}

expect "$2" 'CreateInterface KERNEL32.dll msvcrt.dll'
expect "$3" 'CreateInterface'
