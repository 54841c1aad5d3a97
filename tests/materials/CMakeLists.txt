add_library(marrow_test_game_folder STATIC game.c)
marrow_strict(marrow_test_game_folder)
target_link_libraries(marrow_test_game_folder PUBLIC marrow_test_support marrow_test_internals marrow_stb)

foreach(name callbacks choice documents host_materials images manifests replacements syntax)
  marrow_test(${name} LIBRARIES marrow_test_game_folder marrow_test_comma_locale)
endforeach()
