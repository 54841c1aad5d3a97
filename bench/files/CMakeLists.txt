# PhysicsFS is the baseline, and nothing else uses it.
find_path(MARROW_PHYSFS_INCLUDE_DIR physfs.h)
find_library(MARROW_PHYSFS_LIBRARY physfs)
if(NOT MARROW_PHYSFS_INCLUDE_DIR OR NOT MARROW_PHYSFS_LIBRARY OR NOT marrow_libzip_definition)
  message(STATUS "Without PhysicsFS (libphysfs-dev) and libzip, marrow-bench-files is not built")
  return()
endif()

add_executable(marrow-bench-files main.c)
target_include_directories(marrow-bench-files SYSTEM PRIVATE ${MARROW_PHYSFS_INCLUDE_DIR})
target_link_libraries(marrow-bench-files PRIVATE marrow_bench_parts ${MARROW_PHYSFS_LIBRARY})
set_target_properties(marrow-bench-files PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
marrow_strict(marrow-bench-files)
