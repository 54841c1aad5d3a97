/* What the project uses of the compatibility profile, which Khronos' glcorearb.h leaves out.
 * Include gl_loader.h, not this. */
#ifndef MRW_GL_COMPATIBILITY_H
#define MRW_GL_COMPATIBILITY_H

#define GL_ALPHA_BIAS 0x0D1D
#define GL_ALPHA_SCALE 0x0D1C
#define GL_ALPHA_TEST 0x0BC0
#define GL_BLUE_BIAS 0x0D1B
#define GL_BLUE_SCALE 0x0D1A
#define GL_CLIP_PLANE0 0x3000
#define GL_CLIP_PLANE1 0x3001
#define GL_CLIP_PLANE3 0x3003
#define GL_CLIP_PLANE5 0x3005
#define GL_COLOR_ARRAY 0x8076
#define GL_COLOR_SUM 0x8458
#define GL_CURRENT_BIT 0x00000001
#define GL_CURRENT_COLOR 0x0B00
#define GL_DEPTH_BIAS 0x0D1F
#define GL_DEPTH_SCALE 0x0D1E
#define GL_ENABLE_BIT 0x00002000
#define GL_EXP 0x0800
#define GL_EXP2 0x0801
#define GL_FLAT 0x1D00
#define GL_FOG 0x0B60
#define GL_FOG_BIT 0x00000080
#define GL_FOG_COLOR 0x0B66
#define GL_FOG_DENSITY 0x0B62
#define GL_FOG_END 0x0B64
#define GL_FOG_MODE 0x0B65
#define GL_FOG_START 0x0B63
#define GL_GREEN_BIAS 0x0D19
#define GL_GREEN_SCALE 0x0D18
#define GL_LIGHTING 0x0B50
#define GL_LUMINANCE 0x1909
#define GL_LUMINANCE8 0x8040
#define GL_MAP_COLOR 0x0D10
#define GL_MATRIX_MODE 0x0BA0
#define GL_MODELVIEW 0x1700
#define GL_MODELVIEW_MATRIX 0x0BA6
#define GL_POLYGON_BIT 0x00000008
#define GL_POLYGON_STIPPLE 0x0B42
#define GL_PROJECTION 0x1701
#define GL_PROJECTION_MATRIX 0x0BA7
#define GL_RED_BIAS 0x0D15
#define GL_RED_SCALE 0x0D14
#define GL_SHADE_MODEL 0x0B54
#define GL_SLUMINANCE8 0x8C47
#define GL_SMOOTH 0x1D01
#define GL_TEXTURE_BIT 0x00040000
#define GL_TEXTURE_COORD_ARRAY 0x8078
#define GL_TEXTURE_LUMINANCE_SIZE 0x8060
#define GL_TEXTURE_MAX_ANISOTROPY_EXT 0x84FE
#define GL_TRANSFORM_BIT 0x00001000
#define GL_VIEWPORT_BIT 0x00000800

/* Each function's type, name and parameters. None has a result. */
#define MRW_GL_COMPATIBILITY_FUNCTIONS(X)                                                          \
    X(PFNGLALPHAFUNCPROC, AlphaFunc, GLenum, GLfloat)                                              \
    X(PFNGLBEGINPROC, Begin, GLenum)                                                               \
    X(PFNGLCLIPPLANEPROC, ClipPlane, GLenum, const GLdouble *)                                     \
    X(PFNGLCOLOR3UBPROC, Color3ub, GLubyte, GLubyte, GLubyte)                                      \
    X(PFNGLCOLOR4FPROC, Color4f, GLfloat, GLfloat, GLfloat, GLfloat)                               \
    X(PFNGLCOLOR4UBPROC, Color4ub, GLubyte, GLubyte, GLubyte, GLubyte)                             \
    X(PFNGLCOLOR4UBVPROC, Color4ubv, const GLubyte *)                                              \
    X(PFNGLCOLORPOINTERPROC, ColorPointer, GLint, GLenum, GLsizei, const void *)                   \
    X(PFNGLENABLECLIENTSTATEPROC, EnableClientState, GLenum)                                       \
    X(PFNGLENDPROC, End, void)                                                                     \
    X(PFNGLFOGFPROC, Fogf, GLenum, GLfloat)                                                        \
    X(PFNGLFOGFVPROC, Fogfv, GLenum, const GLfloat *)                                              \
    X(PFNGLFOGIPROC, Fogi, GLenum, GLint)                                                          \
    X(PFNGLGETCLIPPLANEPROC, GetClipPlane, GLenum, GLdouble *)                                     \
    X(PFNGLLOADMATRIXFPROC, LoadMatrixf, const GLfloat *)                                          \
    X(PFNGLMATRIXMODEPROC, MatrixMode, GLenum)                                                     \
    X(PFNGLPIXELTRANSFERFPROC, PixelTransferf, GLenum, GLfloat)                                    \
    X(PFNGLPIXELTRANSFERIPROC, PixelTransferi, GLenum, GLint)                                      \
    X(PFNGLPOLYGONSTIPPLEPROC, PolygonStipple, const GLubyte *)                                    \
    X(PFNGLPOPATTRIBPROC, PopAttrib, void)                                                         \
    X(PFNGLPOPMATRIXPROC, PopMatrix, void)                                                         \
    X(PFNGLPUSHATTRIBPROC, PushAttrib, GLbitfield)                                                 \
    X(PFNGLPUSHCLIENTATTRIBPROC, PushClientAttrib, GLbitfield)                                     \
    X(PFNGLPUSHMATRIXPROC, PushMatrix, void)                                                       \
    X(PFNGLSHADEMODELPROC, ShadeModel, GLenum)                                                     \
    X(PFNGLTEXCOORD2DPROC, TexCoord2d, GLdouble, GLdouble)                                         \
    X(PFNGLTEXCOORD2FVPROC, TexCoord2fv, const GLfloat *)                                          \
    X(PFNGLTEXCOORD2IPROC, TexCoord2i, GLint, GLint)                                               \
    X(PFNGLTEXCOORDPOINTERPROC, TexCoordPointer, GLint, GLenum, GLsizei, const void *)             \
    X(PFNGLVERTEX3FPROC, Vertex3f, GLfloat, GLfloat, GLfloat)                                      \
    X(PFNGLVERTEX3FVPROC, Vertex3fv, const GLfloat *)                                              \
    X(PFNGLVERTEXPOINTERPROC, VertexPointer, GLint, GLenum, GLsizei, const void *)

#define MRW_GL_TYPE(type, name, ...) typedef void(MRW_GL_CALL * type)(__VA_ARGS__);
MRW_GL_COMPATIBILITY_FUNCTIONS(MRW_GL_TYPE)

#endif
