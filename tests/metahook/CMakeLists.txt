find_program(MARROW_CLANG clang)
marrow_require(MARROW_CLANG clang)

# As Microsoft's compiler would lay them out. clang-tidy reads the same file of flags.
foreach(name caller loader)
  add_custom_command(OUTPUT ${name}.obj DEPENDS ${name}.cpp msvc_side.h compile_flags.txt VERBATIM
    COMMAND ${MARROW_CLANG} @${CMAKE_CURRENT_SOURCE_DIR}/compile_flags.txt -O2
            -c ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp -o ${name}.obj)
endforeach()

set(plugins valve/metahook/plugins)
add_custom_command(OUTPUT ${plugins}/Marrow.dll DEPENDS marrow_metahook marrow_standalone_view VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy_directory $<TARGET_FILE_DIR:marrow_standalone_view> ${plugins}/Marrow
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:marrow_metahook> ${plugins})

add_executable(test_metahook_host game.c host.c caller.obj loader.obj ${plugins}/Marrow.dll
  ../proxy/check.c ../proxy/fake_engine.c)
marrow_strict(test_metahook_host)
target_compile_definitions(test_metahook_host PRIVATE PROXY_PATH="$<TARGET_FILE:marrow_client>")
target_link_libraries(test_metahook_host PRIVATE
  marrow::static marrow_engine_abi marrow_samples opengl32 gdi32)
# Code of that ABI names this symbol of Microsoft's runtime wherever it uses a float.
target_link_options(test_metahook_host PRIVATE LINKER:--defsym=__fltused=0)
add_dependencies(test_metahook_host marrow_client)
marrow_portable_test(metahook/host test_metahook_host)

add_test(NAME metahook/binaries COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/binaries.sh ${CMAKE_OBJDUMP}
  $<TARGET_FILE:marrow_metahook> $<TARGET_FILE:marrow_standalone_view>)
