if(NOT TARGET marrow_plugin)
  return()
endif()

# An object library, because the plugin calls back into its half of platform.h.
add_library(marrow_test_play OBJECT client_api.c play.c system.c)
marrow_strict(marrow_test_play)
target_link_libraries(marrow_test_play PUBLIC
  marrow_plugin marrow_test_game marrow_test_comma_locale)
# The canvas tells LeakSanitizer which leaks are OSMesa's own.
target_link_options(marrow_test_play INTERFACE LINKER:--undefined=canvas_open)

foreach(name ab_capture connection drawing dump editing effects materials phase_capture)
  marrow_test(${name} LIBRARIES marrow_test_play)
endforeach()

if(TARGET marrow_imgui)
  marrow_test(panel LIBRARIES marrow_test_play)
  marrow_test(panel_state LIBRARIES marrow_panel marrow_test_canvas
    VARIANTS osmesa-core osmesa-compatibility)
endif()

# The same inside Xash3D, with a server that sends real messages: see docs/contributor/engine-tests.md.
if(NOT TARGET marrow_engine_harness)
  return()
endif()

# Only its name is linked. The test puts the game's server library under that name.
file(CONFIGURE OUTPUT game_server.c CONTENT "int stand_in;\n")
add_library(marrow_game_server SHARED ${CMAKE_CURRENT_BINARY_DIR}/game_server.c)

add_library(marrow_test_server MODULE server.c)
marrow_strict(marrow_test_server)
target_compile_definitions(marrow_test_server PRIVATE _GNU_SOURCE)
target_link_options(marrow_test_server PRIVATE LINKER:--no-as-needed)
target_link_libraries(marrow_test_server PRIVATE
  marrow_game_server marrow_engine_abi marrow::static ${CMAKE_DL_LIBS})
set_target_properties(marrow_test_server PROPERTIES
  C_VISIBILITY_PRESET hidden BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
set_target_properties(marrow_game_server marrow_test_server PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

marrow_test(in_xash3d LIBRARIES marrow_engine_harness)
set_tests_properties(plugin/in_xash3d PROPERTIES LABELS engine)
