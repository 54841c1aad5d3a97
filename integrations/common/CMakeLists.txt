add_library(marrow_common STATIC folders.c system_$<IF:$<BOOL:${WIN32}>,windows,posix>.c)
marrow_strict(marrow_common)
target_include_directories(marrow_common PUBLIC .)

# Every program that links it gets the manifest, and all the addresses that 32 bits have.
if(MINGW)
  target_sources(marrow_common INTERFACE windows.rc)
  target_link_options(marrow_common INTERFACE -static
    $<$<BOOL:${MARROW_TARGET_IS_I386}>:LINKER:--large-address-aware>)
elseif(MSVC)
  target_sources(marrow_common INTERFACE windows.manifest)
  target_link_options(marrow_common INTERFACE /LARGEADDRESSAWARE)
endif()
