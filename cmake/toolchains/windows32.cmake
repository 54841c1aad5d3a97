# 32-bit Windows, with MinGW on Linux.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86)
set(CMAKE_C_COMPILER i686-w64-mingw32-gcc)
find_program(CMAKE_CXX_COMPILER i686-w64-mingw32-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# cglm is the same everywhere, but the folder that it lies in also holds Linux's C library.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/borrowed-headers)
file(CREATE_LINK /usr/include/cglm ${CMAKE_BINARY_DIR}/borrowed-headers/cglm SYMBOLIC)
list(APPEND CMAKE_INCLUDE_PATH ${CMAKE_BINARY_DIR}/borrowed-headers /usr/i686-w64-mingw32/include)
