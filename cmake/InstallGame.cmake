# What goes into a game. scripts/package takes the component `game` from each 32-bit build, and the
# component `content` from the build that has the tools.
set(folder ${CMAKE_INSTALL_LIBDIR}/marrow)
if(NOT WIN32 AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  string(APPEND folder /linux32)
endif()
install(TARGETS marrow_client marrow_server DESTINATION ${folder} COMPONENT game)
if(TARGET marrow_metahook)
  install(TARGETS marrow_metahook DESTINATION ${folder} COMPONENT game)
  install(TARGETS marrow_standalone_view DESTINATION ${folder}/Marrow COMPONENT game)
endif()
install(DIRECTORY integrations/server/game integrations/server/scripting
        DESTINATION ${CMAKE_INSTALL_DATADIR}/marrow/server COMPONENT game)

if(NOT MARROW_TOOLS)
  return()
endif()
set(content COMPONENT content EXCLUDE_FROM_ALL)
set(data ${CMAKE_INSTALL_DATADIR}/marrow)
install(FILES cmake/download-readme.txt DESTINATION . RENAME README.txt ${content})
install(FILES README.md CHANGELOG.md TYPE DOC ${content})
install(DIRECTORY docs TYPE DOC ${content})
install(CODE "
  set(data \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${data}\")
  execute_process(COMMAND \"$<TARGET_FILE:marrow_cli>\" images -o \"\${data}/stock\"
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/integrations/examples/finishes/make_game.sh\"
                          \"$<TARGET_FILE_DIR:marrow_cli>\" \"\${data}/sample\"
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)" ${content})
