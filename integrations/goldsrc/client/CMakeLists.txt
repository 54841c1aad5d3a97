# What the plugin does. The module that links it supplies platform.h.
add_library(marrow_plugin STATIC
  connection.c console.c diagnostics.c edit_command.c files.c material_commands.c phase_capture.c
  panel_commands.c plugin.c screenshot.c variables.c)
marrow_strict(marrow_plugin)
target_link_libraries(marrow_plugin PUBLIC marrow::goldsrc marrow_engine_abi PRIVATE marrow_gl_loader marrow_panel)
set_target_properties(marrow_plugin PROPERTIES
  OUTPUT_NAME marrow-plugin POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

include(proxy.cmake)
