# All but main is a library, so that the tests can reach the statistics and the reader of reports.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(marrow_bench_parts STATIC ${sources})
marrow_strict(marrow_bench_parts)
target_include_directories(marrow_bench_parts PUBLIC ${PROJECT_SOURCE_DIR}/integrations INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(marrow_bench_parts PUBLIC marrow_verbs marrow::mock marrow_samples marrow_gl_loader)

add_executable(marrow-bench main.c)
target_link_libraries(marrow-bench PRIVATE marrow_bench_parts)
set_target_properties(marrow-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
marrow_strict(marrow-bench)

add_subdirectory(files)
