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

if(MARROW_OFFSCREEN)
  marrow_header_dependency(marrow_osmesa GL/osmesa.h libosmesa6-dev)
  marrow_header_dependency(marrow_egl EGL/egl.h libegl-dev)
endif()

# glad's two entry points are renamed, since a plugin shares its process with other copies.
find_program(MARROW_GLAD glad)
marrow_require(MARROW_GLAD python3-glad)
set(marrow_glad_dir ${PROJECT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${marrow_glad_dir}/src/gl.c ${marrow_glad_dir}/include/glad/gl.h
  COMMAND ${MARROW_GLAD} --quiet --reproducible --api gl:compatibility=4.5
          --extensions GL_KHR_debug,GL_EXT_texture_filter_anisotropic
          --out-path ${marrow_glad_dir} c --mx
  COMMENT "Generating the GL loader"
  VERBATIM)
add_library(marrow_glad_objects OBJECT ${marrow_glad_dir}/src/gl.c)
target_include_directories(marrow_glad_objects SYSTEM PUBLIC ${marrow_glad_dir}/include)
target_compile_definitions(marrow_glad_objects PUBLIC
  gladLoadGLContext=mrw_glad_load gladLoadGLContextUserPtr=mrw_glad_load_with_user)
set_target_properties(marrow_glad_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

if(MARROW_TOOLS OR (MARROW_TESTS AND UNIX))
  if(NOT MARROW_OFFSCREEN)
    message(FATAL_ERROR "MARROW_TOOLS and MARROW_TESTS need MARROW_OFFSCREEN; turn them off or it on.")
  endif()

  # For programs that make GL calls of their own.
  add_library(marrow_glad STATIC)
  target_link_libraries(marrow_glad PUBLIC marrow_glad_objects)
endif()

if(MARROW_TOOLS)
  marrow_header_dependency(marrow_cjson cjson/cJSON.h libcjson-dev)
  find_library(MARROW_CJSON_LIBRARY cjson REQUIRED)
  target_link_libraries(marrow_cjson INTERFACE ${MARROW_CJSON_LIBRARY})

  marrow_header_dependency(marrow_stb_headers stb_image.h libstb-dev PATH_SUFFIXES stb)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/stb.c CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#define STBI_FAILURE_USERMSG
#include <stb_image.h>
#include <stb_image_write.h>
]])
  add_library(marrow_stb STATIC ${PROJECT_BINARY_DIR}/stb.c)
  set_target_properties(marrow_stb PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_link_libraries(marrow_stb PUBLIC marrow_stb_headers ${marrow_system_libraries})
endif()
