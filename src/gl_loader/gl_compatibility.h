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

typedef void(MRW_GL_CALL *PFNGLALPHAFUNCPROC)(GLenum, GLfloat);
typedef void(MRW_GL_CALL *PFNGLBEGINPROC)(GLenum);
typedef void(MRW_GL_CALL *PFNGLCLIPPLANEPROC)(GLenum, const GLdouble *);
typedef void(MRW_GL_CALL *PFNGLCOLOR3UBPROC)(GLubyte, GLubyte, GLubyte);
typedef void(MRW_GL_CALL *PFNGLCOLOR4FPROC)(GLfloat, GLfloat, GLfloat, GLfloat);
typedef void(MRW_GL_CALL *PFNGLCOLOR4UBPROC)(GLubyte, GLubyte, GLubyte, GLubyte);
typedef void(MRW_GL_CALL *PFNGLCOLOR4UBVPROC)(const GLubyte *);
typedef void(MRW_GL_CALL *PFNGLCOLORPOINTERPROC)(GLint, GLenum, GLsizei, const void *);
typedef void(MRW_GL_CALL *PFNGLENABLECLIENTSTATEPROC)(GLenum);
typedef void(MRW_GL_CALL *PFNGLENDPROC)(void);
typedef void(MRW_GL_CALL *PFNGLFOGFPROC)(GLenum, GLfloat);
typedef void(MRW_GL_CALL *PFNGLFOGFVPROC)(GLenum, const GLfloat *);
typedef void(MRW_GL_CALL *PFNGLFOGIPROC)(GLenum, GLint);
typedef void(MRW_GL_CALL *PFNGLGETCLIPPLANEPROC)(GLenum, GLdouble *);
typedef void(MRW_GL_CALL *PFNGLLOADMATRIXFPROC)(const GLfloat *);
typedef void(MRW_GL_CALL *PFNGLMATRIXMODEPROC)(GLenum);
typedef void(MRW_GL_CALL *PFNGLPIXELTRANSFERFPROC)(GLenum, GLfloat);
typedef void(MRW_GL_CALL *PFNGLPIXELTRANSFERIPROC)(GLenum, GLint);
typedef void(MRW_GL_CALL *PFNGLPOLYGONSTIPPLEPROC)(const GLubyte *);
typedef void(MRW_GL_CALL *PFNGLPOPATTRIBPROC)(void);
typedef void(MRW_GL_CALL *PFNGLPOPMATRIXPROC)(void);
typedef void(MRW_GL_CALL *PFNGLPUSHATTRIBPROC)(GLbitfield);
typedef void(MRW_GL_CALL *PFNGLPUSHCLIENTATTRIBPROC)(GLbitfield);
typedef void(MRW_GL_CALL *PFNGLPUSHMATRIXPROC)(void);
typedef void(MRW_GL_CALL *PFNGLSHADEMODELPROC)(GLenum);
typedef void(MRW_GL_CALL *PFNGLTEXCOORD2DPROC)(GLdouble, GLdouble);
typedef void(MRW_GL_CALL *PFNGLTEXCOORD2FVPROC)(const GLfloat *);
typedef void(MRW_GL_CALL *PFNGLTEXCOORD2IPROC)(GLint, GLint);
typedef void(MRW_GL_CALL *PFNGLTEXCOORDPOINTERPROC)(GLint, GLenum, GLsizei, const void *);
typedef void(MRW_GL_CALL *PFNGLVERTEX3FPROC)(GLfloat, GLfloat, GLfloat);
typedef void(MRW_GL_CALL *PFNGLVERTEX3FVPROC)(const GLfloat *);
typedef void(MRW_GL_CALL *PFNGLVERTEXPOINTERPROC)(GLint, GLenum, GLsizei, const void *);

#endif
