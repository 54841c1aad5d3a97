add_library(marrow_headers INTERFACE)
target_include_directories(marrow_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

set(sources
  core/base/arena.c core/base/error.c core/base/geometry.c core/base/id_pool.c core/base/memory.c
  core/base/text.c core/base/version.c
  core/diagnostics/reasons.c
  core/shading/gamma.c core/shading/profile.c
  core/gpu/device.c core/gpu/page_grid.c core/gpu/shared_buffer.c core/gpu/skin_pages.c
  core/gpu/skin_tile.c
  core/shaders/programs.c
  core/files/directory.c core/files/source.c
  core/model/cache.c core/model/mesh_builder.c core/model/model.c core/model/read_body_parts.c
  core/model/read_companions.c core/model/read_header.c core/model/read_meshes.c
  core/model/read_sequences.c core/model/read_skeleton.c core/model/read_textures.c
  core/model/reader.c core/model/shell_normals.c core/model/skin_decoder.c core/model/store.c
  core/model/team_colors.c
  core/pose/animation.c core/pose/bounds.c core/pose/gait.c core/pose/pool.c core/pose/skeleton.c
  core/pose/timing.c
  core/draw/camera.c core/draw/capture.c core/draw/lighting.c core/draw/mesh_style.c
  core/draw/packet.c core/draw/pipeline.c core/draw/planner.c core/draw/queue.c
  core/draw/submit_merged.c core/draw/submit_per_packet.c core/draw/submitter.c core/draw/view.c
  core/renderer/drawing.c core/renderer/lifecycle.c core/renderer/loading.c core/renderer/metadata.c
  core/renderer/posing.c core/renderer/renderer.c
  backend_gl/backend.c backend_gl/buffers.c backend_gl/debug.c backend_gl/draws.c
  backend_gl/host_state.c backend_gl/pixel_path.c backend_gl/programs.c backend_gl/textures.c)
if(MARROW_OFFSCREEN)
  list(APPEND sources
    backend_gl/offscreen/egl.c backend_gl/offscreen/offscreen.c backend_gl/offscreen/osmesa.c
    backend_gl/offscreen/platform.c)
endif()

set(shader_sources)
foreach(shader common.glsl prelude.vert stock.vert stock.frag)
  string(MAKE_C_IDENTIFIER mrw_${shader} name)
  set(input ${CMAKE_CURRENT_SOURCE_DIR}/core/shaders/${shader})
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

foreach(type STATIC SHARED)
  string(TOLOWER marrow_${type} target)
  marrow_library(${target} ${type} ${sources})
  target_link_libraries(${target} PRIVATE
    $<BUILD_INTERFACE:marrow_cglm> $<BUILD_INTERFACE:marrow_glad_objects>
    $<BUILD_INTERFACE:marrow_shaders> ${marrow_system_libraries})
  if(MARROW_OFFSCREEN)
    target_link_libraries(${target} PRIVATE
      $<BUILD_INTERFACE:marrow_osmesa> $<BUILD_INTERFACE:marrow_egl> ${CMAKE_DL_LIBS})
  endif()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME marrow)
endforeach()
target_compile_definitions(marrow_shared PRIVATE MRW_BUILD_SHARED)
set_target_properties(marrow_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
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

marrow_library(marrow_mock STATIC backend_mock/mock.c backend_mock/resources.c backend_mock/runs.c)
set_target_properties(marrow_mock PROPERTIES OUTPUT_NAME marrow-mock)
target_link_libraries(marrow_mock INTERFACE marrow_default)

# The same names in the build tree and in an install.
foreach(name headers static shared mock)
  set_target_properties(marrow_${name} PROPERTIES EXPORT_NAME ${name})
  add_library(marrow::${name} ALIAS marrow_${name})
endforeach()
set_target_properties(marrow_default PROPERTIES EXPORT_NAME marrow)
add_library(marrow::marrow ALIAS marrow_default)

# A parent project builds only the flavour that it links.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT MARROW_INSTALL)
  set_target_properties(marrow_static marrow_shared marrow_mock PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
