if(NOT TARGET marrow_plugin)
  return()
endif()

# An object library, because the plugin calls back into its half of platform.h.
add_library(marrow_test_play OBJECT client_api.c play.c system.c)
marrow_strict(marrow_test_play)
target_link_libraries(marrow_test_play PUBLIC
  marrow_plugin marrow_test_game marrow_test_comma_locale)

foreach(name ab_capture connection drawing dump phase_capture)
  marrow_test(${name} LIBRARIES marrow_test_play)
endforeach()
