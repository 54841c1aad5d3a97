add_subdirectory(goldsrc)
if(MARROW_TOOLS)
  add_subdirectory(cli)
  add_subdirectory(examples)
endif()

# The one example that an engine loads, so it is built wherever the plugin is.
if(MARROW_PLUGIN)
  add_library(marrow_corner_player MODULE examples/corner_player.c)
  marrow_client_module(marrow_corner_player marrow-example-corner-player)
  target_link_libraries(marrow_corner_player PRIVATE marrow_headers ${CMAKE_DL_LIBS})
endif()
