# Wine gets a home of its own, opens no window, and does not offer to download .NET or a browser.
function(marrow_use_wine test)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT WINEPREFIX=${PROJECT_BINARY_DIR}/wine
    WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=d DISPLAY=)
  set_tests_properties(${test} PROPERTIES RESOURCE_LOCK wine)
endfunction()

# Runs a program that needs no cmocka; in a cross build for Windows, under Wine.
function(marrow_portable_test name target)
  add_test(NAME ${name} COMMAND ${target})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
  if(WIN32 AND CMAKE_CROSSCOMPILING)
    marrow_use_wine(${name})
  endif()
endfunction()

# Runs SCRIPT.sh with the given arguments, in an environment that says where everything is.
function(marrow_script_test name script)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh ${ARGN})
  set(environment
    CC=${CMAKE_C_COMPILER} CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND}
    CTEST=${CMAKE_CTEST_COMMAND} CMAKE_GENERATOR=${CMAKE_GENERATOR}
    SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} LIBDIR=${CMAKE_INSTALL_LIBDIR}
    SCRATCH=${PROJECT_BINARY_DIR}/tests/scratch/${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endfunction()

if(MARROW_PLUGIN)
  add_subdirectory(proxy)
  add_subdirectory(server)
endif()
if(WIN32 AND CMAKE_CROSSCOMPILING)
  add_subdirectory(msvc)
  add_subdirectory(windows)
endif()
if(TARGET marrow_metahook AND CMAKE_CROSSCOMPILING)
  add_subdirectory(metahook)
endif()

# The rest need cmocka and POSIX.
if(NOT UNIX)
  return()
endif()

find_path(MARROW_CMOCKA_INCLUDE_DIR cmocka.h)
find_library(MARROW_CMOCKA_LIBRARY cmocka)
if(NOT MARROW_CMOCKA_LIBRARY)
  message(WARNING "Without cmocka (libcmocka-dev), most tests are not built")
  return()
endif()

add_library(marrow_test_support STATIC support/host.c support/shapes.c support/testing.c)
marrow_strict(marrow_test_support)
target_compile_definitions(marrow_test_support PRIVATE
  TEST_SCRATCH_ROOT="${CMAKE_CURRENT_BINARY_DIR}/scratch")
target_include_directories(marrow_test_support PUBLIC .)
target_include_directories(marrow_test_support SYSTEM PUBLIC ${MARROW_CMOCKA_INCLUDE_DIR})
target_link_libraries(marrow_test_support PUBLIC
  marrow::static marrow::mock marrow_samples ${MARROW_CMOCKA_LIBRARY} m)

# For the few tests of a private piece, such as the planner.
add_library(marrow_test_internals INTERFACE)
target_include_directories(marrow_test_internals INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(marrow_test_internals INTERFACE marrow_cglm)

# Builds NAME.c of the calling folder as the target test_FOLDER_NAME, and runs it as FOLDER/NAME.
# It is run once, or once for each of VARIANTS, which it is given as its argument.
function(marrow_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "LIBRARIES;VARIANTS")
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  string(MAKE_C_IDENTIFIER test_${path} target)
  add_executable(${target} ${name}.c)
  marrow_strict(${target})
  target_link_libraries(${target} PRIVATE ${test_LIBRARIES} marrow_test_support)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

  if(NOT test_VARIANTS)
    add_test(NAME ${path} COMMAND ${target})
  endif()
  foreach(variant ${test_VARIANTS})
    add_test(NAME ${path}:${variant} COMMAND ${target} ${variant})
  endforeach()
  get_directory_property(tests TESTS)
  set_tests_properties(${tests} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

# Every other folder with a CMakeLists.txt is a suite. Some use the helpers of `pixel`.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/.*" "")
list(REMOVE_ITEM suites metahook msvc pixel proxy server windows)
if(NOT MARROW_TOOLS)
  list(REMOVE_ITEM suites package tools)
endif()
if(NOT MARROW_PLUGIN)
  list(REMOVE_ITEM suites engine plugin)
endif()
foreach(suite pixel ${suites})
  add_subdirectory(${suite})
endforeach()
