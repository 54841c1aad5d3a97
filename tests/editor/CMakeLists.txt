if(NOT TARGET marrow-editor)
  return()
endif()

# Without them, the test is skipped.
find_program(MARROW_XVFB Xvfb)
find_program(MARROW_XDOTOOL xdotool)

marrow_test(window LIBRARIES marrow_test_programs)
target_sources(test_editor_window PRIVATE desktop.c)
target_compile_definitions(test_editor_window PRIVATE EDITOR_PATH="$<TARGET_FILE:marrow-editor>"
  XVFB_PATH="${MARROW_XVFB}" XDOTOOL_PATH="${MARROW_XDOTOOL}")
add_dependencies(test_editor_window marrow-editor)
