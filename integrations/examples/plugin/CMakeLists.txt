# A plugin to copy: see docs/plugin/example.md.
cmake_minimum_required(VERSION 3.21)
project(example_plugin LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

set(MARROW_SOURCE "" CACHE PATH "Marrow's source, to build it here in place of an installed one")
if(MARROW_SOURCE)
  include(FetchContent)
  FetchContent_Declare(marrow SOURCE_DIR ${MARROW_SOURCE}) # or GIT_REPOSITORY and GIT_TAG
  FetchContent_MakeAvailable(marrow)
else()
  find_package(marrow 0.1 REQUIRED)
endif()

if(MINGW)
  add_link_options(-static) # a player has no MinGW runtime
endif()

add_library(hooks OBJECT plugin.cpp)
target_link_libraries(hooks PUBLIC marrow::goldsrc)

add_library(plugin MODULE exports.cpp)
set_target_properties(plugin PROPERTIES PREFIX "" OUTPUT_NAME client)
target_link_libraries(plugin PRIVATE hooks ${CMAKE_DL_LIBS})

enable_testing()
add_executable(tests tests.cpp)
target_link_libraries(tests PRIVATE hooks marrow::fake_engine)
add_test(NAME tests COMMAND tests)

# The package for Windows is a DLL, which the tests need beside them.
if(WIN32 AND NOT TARGET marrow::static)
  add_custom_command(TARGET tests POST_BUILD VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:marrow::shared> $<TARGET_FILE_DIR:tests>)
endif()
