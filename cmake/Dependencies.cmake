# Nothing third-party is vendored. The library needs its dependencies only while it is being built.

function(marrow_require variable package)
  if(NOT ${variable})
    message(FATAL_ERROR "Marrow needs ${package} (the name of its Debian package), or ${variable} "
                        "set to where it is. scripts/dependencies installs everything.")
  endif()
endfunction()

# An interface target for a library that is all in its headers, or whose binary is loaded later.
function(marrow_header_dependency target header package)
  string(TOUPPER ${target}_INCLUDE_DIR variable)
  find_path(${variable} ${header} ${ARGN})
  marrow_require(${variable} ${package})
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE ${${variable}})
endfunction()

set(marrow_system_libraries $<$<BOOL:${UNIX}>:m>)

marrow_header_dependency(marrow_cglm cglm/cglm.h libcglm-dev)
target_compile_definitions(marrow_cglm INTERFACE CGLM_ALL_UNALIGNED)
target_link_libraries(marrow_cglm INTERFACE ${marrow_system_libraries})

if(MARROW_OFFSCREEN AND NOT WIN32)
  marrow_header_dependency(marrow_osmesa GL/osmesa.h libosmesa6-dev)
  marrow_header_dependency(marrow_egl EGL/egl.h libegl-dev)
endif()

if((MARROW_TOOLS OR (MARROW_TESTS AND UNIX)) AND NOT MARROW_OFFSCREEN)
  message(FATAL_ERROR "MARROW_TOOLS and MARROW_TESTS need MARROW_OFFSCREEN; turn them off or it on.")
endif()

# A plugin shares its process with other copies of glad. So Marrow compiles its own, hidden and with
# mrw_ before every name. NAME_objects goes into the library, and NAME is the same code for the
# project's programs.
function(marrow_private_copy name source include_dir)
  add_library(${name}_objects OBJECT ${source})
  target_include_directories(${name}_objects SYSTEM PUBLIC ${include_dir})
  set_target_properties(${name}_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  add_library(${name} STATIC EXCLUDE_FROM_ALL)
  target_link_libraries(${name} PUBLIC ${name}_objects ${marrow_system_libraries})
endfunction()

include(cmake/Glad.cmake)
include(cmake/Stb.cmake)
include(cmake/Libzip.cmake)
include(cmake/ImGui.cmake)
if(MARROW_TOOLS)
  include(cmake/CJson.cmake)
endif()
