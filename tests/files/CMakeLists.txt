add_library(marrow_test_installation STATIC installation.c)
marrow_strict(marrow_test_installation)
target_link_libraries(marrow_test_installation PUBLIC marrow_test_support)
target_compile_definitions(marrow_test_installation PUBLIC HAS_LIBZIP=$<BOOL:${marrow_libzip_definition}>)

foreach(name archives checksums index_cache loading precedence search_path)
  marrow_test(${name} LIBRARIES marrow_test_installation marrow_test_internals)
endforeach()

# The command line's helpers belong to a later suite, and only linking needs them.
if(MARROW_TOOLS)
  marrow_test(command_line LIBRARIES marrow_test_installation marrow_test_programs)
  if(TARGET marrow-bench-files)
    target_compile_definitions(test_files_command_line PRIVATE
      BENCH_PATH="$<TARGET_FILE:marrow-bench-files>")
    add_dependencies(test_files_command_line marrow-bench-files)
  endif()
endif()
