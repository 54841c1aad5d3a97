# The module that an engine loads in place of the game's client library.
add_library(marrow_client MODULE exports.c real_client.c)
marrow_strict(marrow_client)
target_link_libraries(marrow_client PRIVATE marrow_plugin marrow_engine_abi marrow::headers)
set_target_properties(marrow_client PROPERTIES
  PREFIX "" OUTPUT_NAME marrow-client C_VISIBILITY_PRESET hidden)

if(WIN32)
  target_sources(marrow_client PRIVATE platform_windows.c)
else()
  target_sources(marrow_client PRIVATE platform_linux.c)
  target_compile_definitions(marrow_client PRIVATE _GNU_SOURCE)
  target_link_libraries(marrow_client PRIVATE ${CMAKE_DL_LIBS})
  # Other libraries in the process export the same names, and must not stand in for the proxy's.
  target_link_options(marrow_client PRIVATE LINKER:-Bsymbolic LINKER:--no-undefined)
endif()

if(MINGW)
  # A player's machine has no MinGW runtime.
  target_link_options(marrow_client PRIVATE -static)
endif()
