# Everything lands in this folder, where the host looks for it and Windows finds the journal.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cl_dlls)

add_library(test_proxy_journal SHARED journal.c)
marrow_strict(test_proxy_journal)
target_link_libraries(test_proxy_journal INTERFACE marrow_engine_abi)
set_target_properties(test_proxy_journal PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)

add_library(test_proxy_game STATIC calls.c check.c fake_engine.c game.c)
target_link_libraries(test_proxy_game PUBLIC test_proxy_journal ${CMAKE_DL_LIBS})
add_executable(test_proxy_host forwarding.c hooks.c host.c loading.c)
add_executable(test_proxy_no_client no_client.c)
add_dependencies(test_proxy_no_client test_proxy_host)
marrow_strict(test_proxy_game)
foreach(program test_proxy_host test_proxy_no_client)
  marrow_strict(${program})
  target_link_libraries(${program} PRIVATE test_proxy_game)
endforeach()

foreach(kind names mandatory f get-client-api broken)
  string(MAKE_C_IDENTIFIER fake_${kind} name)
  string(TOUPPER ${name} macro)
  add_library(test_proxy_${name} MODULE fake_client.c)
  marrow_client_module(test_proxy_${name} fake-${kind})
  target_compile_definitions(test_proxy_${name} PRIVATE ${macro})
  target_link_libraries(test_proxy_${name} PRIVATE test_proxy_journal)
  add_dependencies(test_proxy_host test_proxy_${name})
endforeach()

add_library(test_proxy_spied MODULE spy_plugin.c)
marrow_client_module(test_proxy_spied spied-client)
target_link_libraries(test_proxy_spied PRIVATE marrow_proxy test_proxy_journal)

set(plugin_copy marrow-client${CMAKE_SHARED_MODULE_SUFFIX})
add_custom_command(OUTPUT ${plugin_copy} DEPENDS marrow_client VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:marrow_client> ${plugin_copy})
target_sources(test_proxy_host PRIVATE ${plugin_copy})
add_dependencies(test_proxy_host test_proxy_spied)

marrow_portable_test(proxy/host test_proxy_host)
marrow_portable_test(proxy/no_client test_proxy_no_client)
set_tests_properties(proxy/no_client PROPERTIES
  PASS_REGULAR_EXPRESSION "Name it client_orig" FAIL_REGULAR_EXPRESSION "went on")
set_property(TEST proxy/host proxy/no_client APPEND PROPERTY RESOURCE_LOCK cl_dlls)

if(NOT MSVC AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  add_test(NAME proxy/binary
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/binary.sh ${CMAKE_OBJDUMP} $<TARGET_FILE:marrow_client>
            ${CMAKE_CURRENT_SOURCE_DIR}/entry_points.h)
endif()
