# Needs no cmocka, so that it also runs the Windows module under Wine.
add_executable(test_server_module host.c module.c ../proxy/check.c)
marrow_strict(test_server_module)
target_include_directories(test_server_module PRIVATE ..)
target_compile_definitions(test_server_module PRIVATE MODULE_PATH="$<TARGET_FILE:marrow_server>")
target_link_libraries(test_server_module PRIVATE marrow::static ${CMAKE_DL_LIBS})
set_target_properties(test_server_module PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(test_server_module marrow_server)
marrow_portable_test(server/module test_server_module)

if(NOT MSVC AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  set(exports AMXX_Attach AMXX_Detach AMXX_PluginsLoaded AMXX_Query
    GiveFnptrsToDll Meta_Attach Meta_Detach Meta_Query)
  list(JOIN exports " " exports)
  add_test(NAME server/binary
    COMMAND ${PROJECT_SOURCE_DIR}/tests/proxy/binary.sh ${CMAKE_OBJDUMP}
            $<TARGET_FILE:marrow_server> ${exports})
endif()
