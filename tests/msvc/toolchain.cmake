# The nearest to Visual Studio that Debian has: Clang with Microsoft's command line and ABI, LLVM's
# version of its linker, and Wine's headers and import libraries for the Universal C Runtime.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

find_program(clang clang REQUIRED)
file(REAL_PATH ${clang} llvm)
cmake_path(GET llvm PARENT_PATH llvm)
set(CMAKE_LINKER ${llvm}/lld-link)
set(CMAKE_AR ${llvm}/llvm-lib)
set(CMAKE_RC_COMPILER ${llvm}/llvm-rc)
set(CMAKE_MT ${llvm}/llvm-mt)

set(headers /usr/include/wine/wine)
foreach(language C CXX)
  set(CMAKE_${language}_COMPILER ${llvm}/clang-cl)
  set(CMAKE_${language}_COMPILER_TARGET i686-pc-windows-msvc)
  unset(ENV{CMAKE_${language}_COMPILER_LAUNCHER}) # under ccache, no object file appears
  # Wine has neither Microsoft's static runtime nor its stack checks.
  set(CMAKE_${language}_FLAGS_INIT "/Zl /GS- /imsvc${headers}/msvcrt /imsvc${headers}/windows")
  set(CMAKE_${language}_STANDARD_LIBRARIES
      "libucrtbase.a libkernel32.a libuser32.a libgdi32.a libntdll.a libwinecrt0.a" CACHE STRING "")
endforeach()
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "/manifest:no /safeseh:no /nodefaultlib /libpath:/usr/lib/i386-linux-gnu/wine/i386-windows")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT} /entry:DllMainCRTStartup@12")
set(CMAKE_MODULE_LINKER_FLAGS_INIT ${CMAKE_SHARED_LINKER_FLAGS_INIT})
# Wine's winnt.h defines these, which in C++ are Clang's own.
foreach(name And64 CompareExchangePointer Decrement64 ExchangeAdd64 ExchangePointer Increment64 Or64 Xor64)
  string(APPEND CMAKE_CXX_FLAGS_INIT " /D_Interlocked${name}=wine_${name}")
endforeach()
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# Linux's headers and libraries are of no use.
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
