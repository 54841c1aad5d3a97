# What code needs to live in a 32-bit engine. Microsoft's ABI aligns the stack where needed.
include(CheckSymbolExists)
check_symbol_exists(__i386__ "" MARROW_TARGET_IS_I386)
if(MARROW_TARGET_IS_I386 AND MSVC)
  # Only clang-cl gets here, and unlike MSVC it may not assume this.
  add_compile_options(/arch:SSE2)
elseif(MARROW_TARGET_IS_I386)
  # The x87 rounds as the engine last set it, and keeps excess precision.
  add_compile_options(-msse2 -mfpmath=sse)
  # The engines align the stack to 4 bytes; SSE code, ours or the driver's, counts on 16.
  add_compile_options(-mstackrealign)
endif()
