if(MARROW_TOOLS)
  add_subdirectory(cli)
  add_subdirectory(examples)
endif()
