cmake_minimum_required(VERSION 3.21)
project(caller LANGUAGES CXX)

find_package(marrow 0.1 REQUIRED)
add_executable(caller caller.cpp)
target_compile_options(caller PRIVATE /W4 /WX)
target_link_libraries(caller PRIVATE marrow::marrow marrow::mock marrow::fake_engine)
