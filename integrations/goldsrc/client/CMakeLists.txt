# What the plugin does. The module that links it supplies platform.h.
add_library(marrow_plugin STATIC
  ab_capture.c commands.c connection.c console.c edit_command.c engine_gl.c entity_list.c
  game_files.c material_commands.c output_file.c phase_capture.c plugin.c recorders.c reports.c
  screenshot.c test_quad.c variables.c)
marrow_strict(marrow_plugin)
target_link_libraries(marrow_plugin PUBLIC marrow::goldsrc marrow_engine_abi)
set_target_properties(marrow_plugin PROPERTIES
  OUTPUT_NAME marrow-plugin POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

include(proxy.cmake)
