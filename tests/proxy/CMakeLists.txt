# Everything lands in this folder, where the host looks for it and Windows finds the journal.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cl_dlls)

add_library(test_proxy_journal SHARED journal.c)
marrow_strict(test_proxy_journal)
target_link_libraries(test_proxy_journal INTERFACE marrow_engine_abi)
set_target_properties(test_proxy_journal PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)

add_executable(test_proxy_host
  calls.c check.c fake_engine.c forwarding.c game.c hooks.c host.c loading.c)
marrow_strict(test_proxy_host)
target_link_libraries(test_proxy_host PRIVATE test_proxy_journal ${CMAKE_DL_LIBS})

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

if(NOT MSVC AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  add_test(NAME proxy/binary
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/binary.sh ${CMAKE_OBJDUMP} $<TARGET_FILE:marrow_client>
            ${CMAKE_CURRENT_SOURCE_DIR}/entry_points.h $<$<BOOL:${marrow_shared_cjson}>:libcjson>
    COMMAND_EXPAND_LISTS)
endif()
