# Nothing third-party is vendored. The library needs its dependencies only while it is being built.

function(marrow_require variable package)
  if(NOT ${variable})
    message(FATAL_ERROR "Marrow needs ${package} (the name of its Debian package), or ${variable} "
                        "set to where it is. scripts/dependencies installs everything.")
  endif()
endfunction()

include(cmake/Pins.cmake)

# An interface target for a library that is all in its headers, or whose binary is loaded later. If the
# machine lacks HEADER, it is in FOLDER of the download PIN. The other arguments are find_path's.
function(marrow_header_dependency target header pin folder)
  string(TOUPPER ${target}_INCLUDE_DIR variable)
  find_path(${variable} ${header} ${ARGN})
  if(NOT ${variable})
    message(STATUS "This machine has no ${header}, so Marrow fetches ${pin}")
    FetchContent_MakeAvailable(${pin})
    FetchContent_GetProperties(${pin} SOURCE_DIR source)
    set(${variable} ${source}/${folder})
    set(${variable} ${${variable}} PARENT_SCOPE)
  endif()
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE ${${variable}})
endfunction()

set(marrow_system_libraries $<$<BOOL:${UNIX}>:m>)

marrow_header_dependency(marrow_cglm cglm/cglm.h marrow_cglm include)
target_compile_definitions(marrow_cglm INTERFACE CGLM_ALL_UNALIGNED)
target_link_libraries(marrow_cglm INTERFACE ${marrow_system_libraries})

marrow_header_dependency(marrow_gl glcorearb.h marrow_gl . PATH_SUFFIXES GL)
marrow_header_dependency(marrow_khr KHR/khrplatform.h marrow_egl api)
if(MARROW_OFFSCREEN AND NOT WIN32)
  marrow_header_dependency(marrow_egl EGL/egl.h marrow_egl api)
endif()

if((MARROW_TOOLS OR (MARROW_TESTS AND UNIX)) AND NOT MARROW_OFFSCREEN)
  message(FATAL_ERROR "MARROW_TOOLS and MARROW_TESTS need MARROW_OFFSCREEN; turn them off or it on.")
endif()

# A small library that goes into the tools from its source.
function(marrow_private_copy name sources include_dir)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  # Not SYSTEM, so that it comes before a prefix that holds other headers and another version of these.
  target_include_directories(${name} PUBLIC ${include_dir})
  target_link_libraries(${name} PUBLIC ${marrow_system_libraries})
endfunction()

include(cmake/Stb.cmake)
include(cmake/Libzip.cmake)
include(cmake/ImGui.cmake)
if(MARROW_TOOLS)
  include(cmake/CJson.cmake)
endif()
