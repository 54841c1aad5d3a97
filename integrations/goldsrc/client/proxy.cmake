# Makes TARGET a module that an engine can load, in the file NAME.so or NAME.dll.
function(marrow_client_module target name)
  marrow_strict(${target})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} C_VISIBILITY_PRESET hidden)
  if(MINGW)
    # A player's machine has no MinGW runtime.
    target_link_options(${target} PRIVATE -static)
  elseif(NOT WIN32)
    # Other libraries in the process export the same names, and must not stand in for the module's.
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic LINKER:--no-undefined)
  endif()
endfunction()

# The exports, which want the functions of plugin.h.
add_library(marrow_proxy OBJECT exports.c real_client.c)
marrow_strict(marrow_proxy)
target_link_libraries(marrow_proxy PUBLIC marrow_engine_abi ${CMAKE_DL_LIBS})
set_target_properties(marrow_proxy PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
if(WIN32)
  target_sources(marrow_proxy PRIVATE platform_windows.c)
else()
  target_sources(marrow_proxy PRIVATE platform_linux.c)
  target_compile_definitions(marrow_proxy PRIVATE _GNU_SOURCE)
endif()

# What an engine loads in place of the game's client library.
add_library(marrow_client MODULE)
marrow_client_module(marrow_client marrow-client)
target_link_libraries(marrow_client PRIVATE marrow_proxy marrow_plugin)
