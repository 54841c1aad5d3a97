add_library(marrow_test_canvas STATIC crowd.c float_target.c formulas.c gl_state.c quads.c canvas.c)
marrow_strict(marrow_test_canvas)
target_link_libraries(marrow_test_canvas PUBLIC marrow_test_support marrow_gl_loader ${CMAKE_DL_LIBS})

# A variant names an offscreen API and a profile, and asks for GL 4.3 or later. With "only33" Marrow
# is told to treat that as GL 3.3; with "true33" the context offers nothing more.
function(marrow_pixel_test name)
  marrow_test(${name} LIBRARIES marrow_test_canvas VARIANTS ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME suite)
  foreach(variant ${ARGN})
    if(variant MATCHES "true33")
      set(version 3.3COMPAT)
      if(variant MATCHES "core")
        set(version 3.3)
      endif()
      set_property(TEST ${suite}/${name}:${variant} APPEND PROPERTY ENVIRONMENT
        MESA_GL_VERSION_OVERRIDE=${version} MESA_GLSL_VERSION_OVERRIDE=330)
    endif()
  endforeach()
endfunction()

# Compiling shaders is most of the cost, so no program runs on every variant. Each pair covers both
# APIs, both profiles and both ways of merging.
set(first_pair egl-core osmesa-compatibility-true33)
set(second_pair osmesa-compatibility egl-core-only33)

marrow_pixel_test(chrome ${first_pair})
marrow_pixel_test(entity_lights ${second_pair})
marrow_pixel_test(glow_shell ${first_pair})
marrow_pixel_test(host_calls ${second_pair})
marrow_pixel_test(host_skins ${first_pair})
marrow_pixel_test(host_state ${first_pair} osmesa-compatibility osmesa-core-true33)
marrow_pixel_test(lighting ${first_pair})
marrow_pixel_test(order ${second_pair})
marrow_pixel_test(render_modes ${first_pair})
marrow_pixel_test(schedules ${second_pair} osmesa-core-true33)
marrow_pixel_test(shadows ${first_pair})
marrow_pixel_test(skin_filtering ${second_pair})
marrow_pixel_test(skin_storage ${first_pair})
marrow_pixel_test(team_colors ${second_pair})
marrow_pixel_test(views ${first_pair})
marrow_pixel_test(weights ${first_pair})
