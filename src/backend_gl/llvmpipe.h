/* The slices that suit llvmpipe, and the mock that imitates it. See mrw_gpu_limits. */
#ifndef MRW_BACKEND_GL_LLVMPIPE_H
#define MRW_BACKEND_GL_LLVMPIPE_H

#define MRW_LLVMPIPE_SLICE_PACKETS 80u
#define MRW_LLVMPIPE_SLICE_TRIANGLES 32768u

#endif
