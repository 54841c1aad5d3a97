add_subdirectory(goldsrc)
if(MARROW_TOOLS)
  add_library(marrow_find_game STATIC common/find_game.c)
  marrow_strict(marrow_find_game)
  target_include_directories(marrow_find_game PUBLIC common)

  add_subdirectory(cli)
  add_subdirectory(examples)
  if(MARROW_EDITOR)
    add_subdirectory(editor)
  endif()
endif()

# The one example that an engine loads, so it is built wherever the plugin is.
if(MARROW_PLUGIN)
  add_library(marrow_corner_player MODULE examples/corner_player.c)
  marrow_client_module(marrow_corner_player marrow-example-corner-player)
  target_link_libraries(marrow_corner_player PRIVATE marrow_headers ${CMAKE_DL_LIBS})
endif()
