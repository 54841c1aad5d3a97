# Makes TARGET a module that an engine can load, in the file NAME.so or NAME.dll.
function(marrow_client_module target name)
  marrow_strict(${target})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} C_VISIBILITY_PRESET hidden)
  if(MINGW)
    # A player's machine has no MinGW runtime.
    target_link_options(${target} PRIVATE -static)
  elseif(NOT WIN32)
    # Other libraries in the process export the same names, and must not stand in for the module's.
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic,--no-undefined,--exclude-libs,libz.a:libmarrow_zip.a)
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

# Lets the module TARGET load with glibc 2.17. The sanitizers bring their own versions of these.
check_symbol_exists(__GLIBC__ features.h MARROW_TARGET_HAS_GLIBC)
check_symbol_exists(__x86_64__ "" MARROW_TARGET_IS_X86_64)
function(marrow_old_glibc target)
  if(NOT MARROW_TARGET_HAS_GLIBC OR NOT (MARROW_TARGET_IS_I386 OR MARROW_TARGET_IS_X86_64)
     OR CMAKE_C_FLAGS MATCHES "-fsanitize")
    return()
  endif()
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/old_glibc.c)
  foreach(name dlopen dlsym dlclose dlerror dladdr log logf expf pow powf stat64 fstat64 lstat64)
    target_link_options(${target} PRIVATE LINKER:--wrap=${name})
  endforeach()
  # Before glibc 2.34, the first five are there.
  target_link_options(${target} PRIVATE
    LINKER:--push-state,--no-as-needed,-l:libdl.so.2,--pop-state)
endfunction()
marrow_old_glibc(marrow_client)
