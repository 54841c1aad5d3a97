# giflib and libwebp, with which the command line writes animations. Static libraries come first, so
# that it needs nothing beside it.
option(MARROW_GIF "Write .gif animations if giflib is found" ON)
option(MARROW_WEBP "Write .webp animations if libwebp is found" ON)
add_library(marrow_animation INTERFACE)

function(marrow_animation_format format header package)
  find_path(MARROW_${format}_INCLUDE_DIR ${header})
  set(found ${MARROW_${format}_INCLUDE_DIR})
  foreach(name ${ARGN})
    string(TOUPPER MARROW_${name}_LIBRARY variable)
    find_library(${variable} NAMES lib${name}.a ${name} lib${name})
    list(APPEND found ${${variable}})
  endforeach()
  if(NOT MARROW_${format} OR found MATCHES NOTFOUND)
    message(STATUS "The command line writes no ${format}: that needs MARROW_${format} and ${package}")
    return()
  endif()
  list(POP_FRONT found headers)
  target_include_directories(marrow_animation SYSTEM INTERFACE ${headers})
  target_link_libraries(marrow_animation INTERFACE ${found})
  target_compile_definitions(marrow_animation INTERFACE MARROW_HAS_${format})
  if(MARROW_INSTALL)
    string(REPLACE -dev "" name ${package})
    install(FILES ${headers}/../share/doc/${package}/copyright TYPE DOC RENAME LICENSE.${name} OPTIONAL)
  endif()
endfunction()

marrow_animation_format(GIF gif_lib.h libgif-dev gif)
marrow_animation_format(WEBP webp/mux.h libwebp-dev webpmux webp)

# From version 1.3, a part of libwebp is a library of its own.
find_library(MARROW_SHARPYUV_LIBRARY NAMES libsharpyuv.a sharpyuv libsharpyuv)
find_package(Threads REQUIRED)
target_link_libraries(marrow_animation INTERFACE
  $<$<BOOL:${MARROW_SHARPYUV_LIBRARY}>:${MARROW_SHARPYUV_LIBRARY}> Threads::Threads ${marrow_system_libraries})
