add_library(marrow_headers INTERFACE)
target_include_directories(marrow_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# For the project's programs that call GL. Those that load it find the code in marrow_static.
add_library(marrow_gl_loader INTERFACE)
target_include_directories(marrow_gl_loader INTERFACE gl_loader)
target_link_libraries(marrow_gl_loader INTERFACE marrow_headers marrow_gl marrow_khr)

file(GLOB sources CONFIGURE_DEPENDS core/*/*.c addons/*/*.c backend_gl/*.c gl_loader/*.c)
if(MARROW_OFFSCREEN)
  list(APPEND sources backend_gl/offscreen/offscreen.c backend_gl/offscreen/context$<$<BOOL:${WIN32}>:_windows>.c)
endif()

if(marrow_libzip_definition)
  set_source_files_properties(addons/game_files/pk3.c
    PROPERTIES COMPILE_DEFINITIONS ${marrow_libzip_definition})
endif()

# Each becomes an array that is named after it: stock.vert is mrw_stock_vert.
file(GLOB embedded CONFIGURE_DEPENDS */*/*.glsl */*/*.vert */*/*.frag */*/*.json)
set(shader_sources)
foreach(input ${embedded})
  cmake_path(GET input FILENAME name)
  string(MAKE_C_IDENTIFIER mrw_${name} name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -DNAME=${name}
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${input} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  list(APPEND shader_sources ${output})
endforeach()

# Position-independent and hidden, so that any of these can go into a plugin and export nothing.
function(marrow_library target type)
  add_library(${target} ${type} ${ARGN})
  marrow_strict(${target})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC marrow_headers)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endfunction()

marrow_library(marrow_shaders OBJECT ${shader_sources})

marrow_library(marrow_static STATIC ${sources})
marrow_library(marrow_shared SHARED)
if(NOT WIN32)
  # Compiled twice, because only the shared library may give the API default visibility.
  target_sources(marrow_shared PRIVATE ${sources})
  target_compile_definitions(marrow_shared PRIVATE MRW_BUILD_SHARED)
endif()
foreach(target marrow_static marrow_shared)
  target_link_libraries(${target} PRIVATE
    $<BUILD_INTERFACE:marrow_cglm> $<BUILD_INTERFACE:marrow_gl_loader>
    $<BUILD_INTERFACE:marrow_stb_headers>
    $<BUILD_INTERFACE:marrow_libzip> $<BUILD_INTERFACE:marrow_shaders>
    ${marrow_system_libraries})
  if(MARROW_OFFSCREEN AND NOT WIN32)
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:marrow_egl> ${CMAKE_DL_LIBS})
  endif()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME marrow)
endforeach()
set_target_properties(marrow_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# With a second entry for each file, clang-tidy would check it twice.
set_target_properties(marrow_shared PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
if(MSVC)
  # The shared library's import library takes the plain name.
  set_target_properties(marrow_static PROPERTIES OUTPUT_NAME marrow-static)
endif()

add_library(marrow_default INTERFACE)
if(BUILD_SHARED_LIBS)
  target_link_libraries(marrow_default INTERFACE marrow_shared)
else()
  target_link_libraries(marrow_default INTERFACE marrow_static)
endif()

file(GLOB mock_sources CONFIGURE_DEPENDS backend_mock/*.c)
marrow_library(marrow_mock STATIC ${mock_sources})
set_target_properties(marrow_mock PROPERTIES OUTPUT_NAME marrow-mock)
target_link_libraries(marrow_mock INTERFACE marrow_default)

# The same names in the build tree and in an install.
foreach(name headers static shared mock)
  set_target_properties(marrow_${name} PROPERTIES EXPORT_NAME ${name})
  add_library(marrow::${name} ALIAS marrow_${name})
endforeach()
set_target_properties(marrow_default PROPERTIES EXPORT_NAME marrow)
add_library(marrow::marrow ALIAS marrow_default)

# What is not to be installed is built only if something links it.
if(NOT MARROW_INSTALL)
  set_target_properties(marrow_static marrow_shared marrow_mock PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
