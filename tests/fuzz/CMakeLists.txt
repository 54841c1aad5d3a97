if(NOT MARROW_TOOLS)
  return()
endif()
# Every build has the target, so that the lint knows its flags. Only those with sanitizers build it.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(marrow-fuzz EXCLUDE_FROM_ALL ${sources})
marrow_strict(marrow-fuzz)
target_link_libraries(marrow-fuzz PRIVATE marrow_test_preview marrow_test_internals marrow_bench_parts)
if(NOT CMAKE_C_FLAGS MATCHES "sanitize=address")
  return()
endif()

file(GLOB runtimes /usr/lib/llvm-*/lib/clang/*/lib/linux)
find_library(MARROW_LIBFUZZER clang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR} HINTS ${runtimes})
marrow_require(MARROW_LIBFUZZER libclang-rt-dev)
target_link_libraries(marrow-fuzz PRIVATE ${MARROW_LIBFUZZER} stdc++)
set_target_properties(marrow-fuzz PROPERTIES EXCLUDE_FROM_ALL OFF)

# libFuzzer's runtime links to GCC's objects too. They report no coverage, so outside the `fuzz`
# preset it only mutates the seeds, which is what these short runs are for.
foreach(name models materials manifests edits images wire backdrops scenes archives caches reports skins)
  add_test(NAME fuzz/${name} COMMAND marrow-fuzz ${name} -seed=1 -runs=300 -keep_seed=1 -entropic=0
           -timeout=20 -detect_leaks=0 -close_fd_mask=2 ${CMAKE_CURRENT_BINARY_DIR}/seeds/${name})
endforeach()
