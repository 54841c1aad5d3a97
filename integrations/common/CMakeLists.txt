add_library(marrow_common STATIC folders.c system_$<IF:$<BOOL:${WIN32}>,windows,posix>.c)
marrow_strict(marrow_common)
target_include_directories(marrow_common PUBLIC .)

# Every program that links it gets the manifest, all the addresses that 32 bits have, and the runtime's
# expansion of wildcards, which the Command Prompt leaves to programs.
if(MINGW)
  target_sources(marrow_common INTERFACE windows.rc)
  target_link_options(marrow_common INTERFACE -static -l:CRT_glob.o
    $<$<BOOL:${MARROW_TARGET_IS_I386}>:LINKER:--large-address-aware>)
elseif(MSVC)
  target_sources(marrow_common INTERFACE windows.manifest)
  target_link_options(marrow_common INTERFACE /LARGEADDRESSAWARE setargv.obj)
endif()
