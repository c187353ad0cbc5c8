#include "frame/sst-state-table.h"

#include "registry/sst-enums.h"

/* clang-format off */
#define GET(function, arguments) .getter = { SST_FN_##function, arguments }
#define SET(function, arguments) .setter = { SST_FN_##function, arguments }
#define ROW(pname, kind, n) .name = #pname, .names = { pname }, .type = SST_FIELD_##kind, .count = (n)
#define JOINED(title, kind, n, ...) .name = (title), .names = { __VA_ARGS__ }, .type = SST_FIELD_##kind, .count = (n)
#define EACH(what) .indexing = SST_INDEX_##what
#define IS(...) .defaults = { __VA_ARGS__ }

#define FROM(desktop, embedded) .gl = (desktop), .es = (embedded)
#define ALL FROM (10, 20)
#define OR(list) .extensions = (list)
#define OLD_AND(more) .gl = 10, .flags = SST_ROW_LEGACY | (more)
#define OLD OLD_AND (0)
#define OVERRIDE .flags = SST_ROW_OVERRIDE, .target = 1

#define SWITCH(pname) .name = #pname, .names = { pname }, .type = SST_FIELD_BOOLEAN, .count = 1
#define ENABLE GET (glIsEnabled, "p"), SET (glEnable, "p")
#define ENABLE_NTH GET (glIsEnabled, "P"), SET (glEnable, "P")
#define ENABLE_AT GET (glIsEnabledi, "pi"), SET (glEnablei, "pi")
#define INTS(function, arguments) GET (glGetIntegerv, "pv"), SET (function, arguments)
#define INTS_AT(function) GET (glGetIntegeri_v, "piv"), SET (function, "iv")
#define FLOATS(function, arguments) GET (glGetFloatv, "pv"), SET (function, arguments)
#define HINT INTS (glHint, "pv"), IS (GL_DONT_CARE)
#define BLEND_AT FROM (40, 32), OR ("ARB_draw_buffers_blend OES_draw_buffers_indexed"), EACH (DRAW_BUFFER), OVERRIDE
#define VIEWPORT_AT FROM (41, 0), OR ("ARB_viewport_array OES_viewport_array"), EACH (VIEWPORT), OVERRIDE

static const SstStateRow raster[] = {
  { SWITCH (GL_RASTERIZER_DISCARD), ENABLE, FROM (30, 30) },
  { SWITCH (GL_CULL_FACE), ENABLE, ALL },
  { ROW (GL_CULL_FACE_MODE, ENUM, 1), INTS (glCullFace, "v"), ALL, IS (GL_BACK) },
  { ROW (GL_FRONT_FACE, ENUM, 1), INTS (glFrontFace, "v"), ALL, IS (GL_CCW) },
  { ROW (GL_POLYGON_MODE, ENUM, 1), INTS (glPolygonMode, "tv"), .target = GL_FRONT_AND_BACK, FROM (10, 0), IS (GL_FILL) },
  { ROW (GL_POLYGON_MODE, ENUM, 1), INTS (glPolygonMode, "tv"), .target = GL_BACK, .skip = 1, OLD_AND (SST_ROW_OVERRIDE) },
  { SWITCH (GL_POLYGON_OFFSET_FILL), ENABLE, ALL },
  { SWITCH (GL_POLYGON_OFFSET_LINE), ENABLE, FROM (11, 0) },
  { SWITCH (GL_POLYGON_OFFSET_POINT), ENABLE, FROM (11, 0) },
  { JOINED ("GL_POLYGON_OFFSET", FLOAT, 2, GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS), FLOATS (glPolygonOffset, "v"), ALL },
  { JOINED ("GL_POLYGON_OFFSET_CLAMP", FLOAT, 3, GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS, GL_POLYGON_OFFSET_CLAMP),
    FLOATS (glPolygonOffsetClampEXT, "v"), OVERRIDE, OR ("EXT_polygon_offset_clamp") },
  { SWITCH (GL_POLYGON_SMOOTH), ENABLE, FROM (10, 0) },
  { SWITCH (GL_POLYGON_STIPPLE), ENABLE, OLD },
  { JOINED ("GL_POLYGON_STIPPLE_PATTERN", BITS, 32, GL_POLYGON_STIPPLE), GET (glGetPolygonStipple, "v"), SET (glPolygonStipple, "v"),
    .target = GL_BITMAP, OLD_AND (SST_ROW_IF_ENABLED) },
  { ROW (GL_LINE_WIDTH, FLOAT, 1), FLOATS (glLineWidth, "v"), ALL, IS (1) },
  { SWITCH (GL_LINE_SMOOTH), ENABLE, FROM (10, 0) },
  { SWITCH (GL_LINE_STIPPLE), ENABLE, OLD },
  { JOINED ("GL_LINE_STIPPLE_PATTERN", INT, 2, GL_LINE_STIPPLE_REPEAT, GL_LINE_STIPPLE_PATTERN), INTS (glLineStipple, "v"), OLD, IS (1, 0xffff) },
  { ROW (GL_POINT_SIZE, FLOAT, 1), FLOATS (glPointSize, "v"), FROM (10, 0), IS (1) },
  { SWITCH (GL_PROGRAM_POINT_SIZE), ENABLE, FROM (20, 0) },
  { SWITCH (GL_POINT_SMOOTH), ENABLE, OLD },
  { SWITCH (GL_POINT_SPRITE), ENABLE, OLD },
  { ROW (GL_POINT_SPRITE_COORD_ORIGIN, ENUM, 1), INTS (glPointParameteri, "pv"), FROM (20, 0), IS (GL_UPPER_LEFT) },
  { ROW (GL_POINT_FADE_THRESHOLD_SIZE, FLOAT, 1), FLOATS (glPointParameterf, "pv"), FROM (14, 0), IS (1) },
  { ROW (GL_POINT_SIZE_MIN, FLOAT, 1), FLOATS (glPointParameterf, "pv"), OLD },
  { ROW (GL_POINT_SIZE_MAX, FLOAT, 1), FLOATS (glPointParameterf, "pv"), OLD, IS (255) },
  { ROW (GL_POINT_DISTANCE_ATTENUATION, FLOAT, 3), FLOATS (glPointParameterfv, "pv"), OLD, IS (1, 0, 0) },
  { ROW (GL_SHADE_MODEL, ENUM, 1), INTS (glShadeModel, "v"), OLD, IS (GL_SMOOTH) },
  { ROW (GL_PROVOKING_VERTEX, ENUM, 1), INTS (glProvokingVertex, "v"), FROM (32, 0), OR ("ARB_provoking_vertex"), IS (GL_LAST_VERTEX_CONVENTION) },
  { SWITCH (GL_PRIMITIVE_RESTART), ENABLE, FROM (31, 0) },
  { ROW (GL_PRIMITIVE_RESTART_INDEX, BITS, 1), GET (glGetInteger64v, "pv"), SET (glPrimitiveRestartIndex, "v"), FROM (31, 0) },
  { SWITCH (GL_PRIMITIVE_RESTART_FIXED_INDEX), ENABLE, FROM (43, 30), OR ("ARB_ES3_compatibility") },
  { ROW (GL_PATCH_VERTICES, INT, 1), INTS (glPatchParameteri, "pv"), FROM (40, 32), OR ("ARB_tessellation_shader OES_tessellation_shader"), IS (3) },
  { ROW (GL_PATCH_DEFAULT_OUTER_LEVEL, FLOAT, 4), FLOATS (glPatchParameterfv, "pv"), FROM (40, 0), OR ("ARB_tessellation_shader"), IS (1, 1, 1, 1) },
  { ROW (GL_PATCH_DEFAULT_INNER_LEVEL, FLOAT, 2), FLOATS (glPatchParameterfv, "pv"), FROM (40, 0), OR ("ARB_tessellation_shader"), IS (1, 1) },
  { SWITCH (GL_CLIP_DISTANCE0), ENABLE_NTH, EACH (CLIP_PLANE), FROM (10, 0), OR ("EXT_clip_cull_distance") },
  { ROW (GL_CLIP_PLANE0, FLOAT, 4), GET (glGetClipPlane, "Tv"), SET (glClipPlane, "Tv"), .target = GL_CLIP_PLANE0, EACH (CLIP_PLANE), OLD_AND (SST_ROW_EYE_SPACE) },
  { SWITCH (GL_MULTISAMPLE), ENABLE, FROM (13, 0), IS (1) },
  { SWITCH (GL_SAMPLE_ALPHA_TO_COVERAGE), ENABLE, ALL },
  { SWITCH (GL_SAMPLE_ALPHA_TO_ONE), ENABLE, FROM (13, 0) },
  { SWITCH (GL_SAMPLE_COVERAGE), ENABLE, ALL },
  { JOINED ("GL_SAMPLE_COVERAGE_VALUE", FLOAT, 2, GL_SAMPLE_COVERAGE_VALUE, GL_SAMPLE_COVERAGE_INVERT), FLOATS (glSampleCoverage, "v"), ALL, IS (1, 0) },
  { SWITCH (GL_SAMPLE_MASK), ENABLE, FROM (32, 31) },
  { ROW (GL_SAMPLE_MASK_VALUE, BITS, 1), INTS_AT (glSampleMaski), FROM (32, 31), IS (G_MAXUINT32) },
  { SWITCH (GL_SAMPLE_SHADING), ENABLE, FROM (40, 32), OR ("ARB_sample_shading OES_sample_shading") },
  { ROW (GL_MIN_SAMPLE_SHADING_VALUE, FLOAT, 1), FLOATS (glMinSampleShading, "v"), FROM (40, 32), OR ("ARB_sample_shading OES_sample_shading") },
  { SWITCH (GL_TEXTURE_CUBE_MAP_SEAMLESS), ENABLE, FROM (32, 0), OR ("ARB_seamless_cube_map") },
  { ROW (GL_FRAGMENT_SHADER_DERIVATIVE_HINT, ENUM, 1), HINT, FROM (20, 30) },
  { ROW (GL_PERSPECTIVE_CORRECTION_HINT, ENUM, 1), HINT, OLD },
  { ROW (GL_LINE_SMOOTH_HINT, ENUM, 1), HINT, FROM (10, 0) },
  { ROW (GL_POLYGON_SMOOTH_HINT, ENUM, 1), HINT, FROM (10, 0) },
};

static const SstStateRow viewport[] = {
  { ROW (GL_VIEWPORT, FLOAT, 4), INTS (glViewport, "v"), ALL },
  { ROW (GL_VIEWPORT, FLOAT, 4), GET (glGetFloati_v, "piv"), SET (glViewportIndexedfv, "iv"), VIEWPORT_AT },
  { ROW (GL_DEPTH_RANGE, FLOAT, 2), FLOATS (glDepthRangef, "v"), ALL, IS (0, 1) },
  { ROW (GL_DEPTH_RANGE, FLOAT, 2), GET (glGetFloati_v, "piv"), SET (glDepthRangeIndexed, "iv"), FROM (41, 0), OR ("ARB_viewport_array"), EACH (VIEWPORT), OVERRIDE },
  { SWITCH (GL_SCISSOR_TEST), ENABLE, ALL },
  { SWITCH (GL_SCISSOR_TEST), ENABLE_AT, VIEWPORT_AT },
  { ROW (GL_SCISSOR_BOX, INT, 4), INTS (glScissor, "v"), ALL },
  { ROW (GL_SCISSOR_BOX, INT, 4), INTS_AT (glScissorIndexedv), VIEWPORT_AT },
  { JOINED ("GL_CLIP_CONTROL", ENUM, 2, GL_CLIP_ORIGIN, GL_CLIP_DEPTH_MODE), INTS (glClipControl, "v"), FROM (45, 0),
    OR ("ARB_clip_control EXT_clip_control"), IS (GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE) },
};

#define STENCIL(face, S) \
  { JOINED (#S "_FUNC", BITS, 3, S##_FUNC, S##_REF, S##_VALUE_MASK), INTS (glStencilFuncSeparate, "tv"), .target = (face), ALL, IS (GL_ALWAYS, 0, G_MAXINT32) }, \
  { JOINED (#S "_OP", ENUM, 3, S##_FAIL, S##_PASS_DEPTH_FAIL, S##_PASS_DEPTH_PASS), INTS (glStencilOpSeparate, "tv"), .target = (face), ALL, IS (GL_KEEP, GL_KEEP, GL_KEEP) }, \
  { JOINED (#S "_WRITEMASK", BITS, 1, S##_WRITEMASK), INTS (glStencilMaskSeparate, "tv"), .target = (face), ALL, IS (G_MAXINT32) }

static const SstStateRow depth_stencil[] = {
  { SWITCH (GL_DEPTH_TEST), ENABLE, ALL },
  { ROW (GL_DEPTH_FUNC, ENUM, 1), INTS (glDepthFunc, "v"), ALL, IS (GL_LESS) },
  { ROW (GL_DEPTH_WRITEMASK, BOOLEAN, 1), INTS (glDepthMask, "v"), ALL, IS (1) },
  { SWITCH (GL_DEPTH_CLAMP), ENABLE, FROM (32, 0), OR ("ARB_depth_clamp EXT_depth_clamp") },
  { SWITCH (GL_DEPTH_BOUNDS_TEST_EXT), ENABLE, OR ("EXT_depth_bounds_test") },
  { ROW (GL_DEPTH_BOUNDS_EXT, FLOAT, 2), FLOATS (glDepthBoundsEXT, "v"), OR ("EXT_depth_bounds_test"), IS (0, 1) },
  { ROW (GL_DEPTH_CLEAR_VALUE, FLOAT, 1), FLOATS (glClearDepthf, "v"), ALL, IS (1) },
  { SWITCH (GL_STENCIL_TEST), ENABLE, ALL },
  STENCIL (GL_FRONT, GL_STENCIL),
  STENCIL (GL_BACK, GL_STENCIL_BACK),
  { ROW (GL_STENCIL_CLEAR_VALUE, INT, 1), INTS (glClearStencil, "v"), ALL },
};

#define BLEND_FUNC JOINED ("GL_BLEND_FUNC", ENUM, 4, GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA)
#define BLEND_EQUATION JOINED ("GL_BLEND_EQUATION", ENUM, 2, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA)
#define CLAMP_COLOR INTS (glClampColor, "pv"), .gl = 30, .flags = SST_ROW_LEGACY, OR ("ARB_color_buffer_float")

static const SstStateRow blend[] = {
  { SWITCH (GL_BLEND), ENABLE, ALL },
  { SWITCH (GL_BLEND), ENABLE_AT, FROM (30, 32), OR ("OES_draw_buffers_indexed"), EACH (DRAW_BUFFER), OVERRIDE },
  { BLEND_FUNC, INTS (glBlendFuncSeparate, "v"), ALL, IS (GL_ONE, GL_ZERO, GL_ONE, GL_ZERO) },
  { BLEND_FUNC, INTS_AT (glBlendFuncSeparatei), BLEND_AT },
  { BLEND_EQUATION, INTS (glBlendEquationSeparate, "v"), ALL, IS (GL_FUNC_ADD, GL_FUNC_ADD) },
  { BLEND_EQUATION, INTS_AT (glBlendEquationSeparatei), BLEND_AT },
  { ROW (GL_BLEND_COLOR, FLOAT, 4), FLOATS (glBlendColor, "v"), ALL },
  { ROW (GL_COLOR_WRITEMASK, BOOLEAN, 4), INTS (glColorMask, "v"), ALL, IS (1, 1, 1, 1) },
  { ROW (GL_COLOR_WRITEMASK, BOOLEAN, 4), INTS_AT (glColorMaski), FROM (30, 32), OR ("OES_draw_buffers_indexed"), EACH (DRAW_BUFFER), OVERRIDE },
  { ROW (GL_COLOR_CLEAR_VALUE, FLOAT, 4), FLOATS (glClearColor, "v"), ALL },
  { SWITCH (GL_DITHER), ENABLE, ALL, IS (1) },
  { SWITCH (GL_COLOR_LOGIC_OP), ENABLE, FROM (11, 0) },
  { ROW (GL_LOGIC_OP_MODE, ENUM, 1), INTS (glLogicOp, "v"), FROM (10, 0), IS (GL_COPY) },
  { SWITCH (GL_FRAMEBUFFER_SRGB), ENABLE, FROM (30, 0), OR ("ARB_framebuffer_sRGB EXT_sRGB_write_control") },
  { SWITCH (GL_ALPHA_TEST), ENABLE, OLD },
  { JOINED ("GL_ALPHA_TEST_FUNC", FLOAT, 2, GL_ALPHA_TEST_FUNC, GL_ALPHA_TEST_REF), FLOATS (glAlphaFunc, "v"), OLD, IS (GL_ALWAYS, 0) },
  { ROW (GL_CLAMP_VERTEX_COLOR, ENUM, 1), CLAMP_COLOR, IS (GL_TRUE) },
  { ROW (GL_CLAMP_FRAGMENT_COLOR, ENUM, 1), CLAMP_COLOR, IS (GL_FIXED_ONLY) },
};

#define MATRIX(mode) FLOATS (glMatrixLoadfEXT, "tv"), .target = (mode), OLD

static const SstStateRow transform[] = {
  { ROW (GL_MODELVIEW_MATRIX, FLOAT, 16), MATRIX (GL_MODELVIEW) },
  { ROW (GL_PROJECTION_MATRIX, FLOAT, 16), MATRIX (GL_PROJECTION) },
  { ROW (GL_TEXTURE_MATRIX, FLOAT, 16), MATRIX (GL_TEXTURE), EACH (UNIT) },
  { SWITCH (GL_NORMALIZE), ENABLE, OLD },
  { SWITCH (GL_RESCALE_NORMAL), ENABLE, OLD },
};

#define LIGHT_AND(more) GET (glGetLightfv, "Tpv"), SET (glLightfv, "Tpv"), .target = GL_LIGHT0, EACH (LIGHT), OLD_AND (more)
#define LIGHT LIGHT_AND (0)
#define MATERIAL(face) GET (glGetMaterialfv, "tpv"), SET (glMaterialfv, "tpv"), .target = (face), OLD_AND (SST_ROW_MATERIAL)
#define MATERIALS(face) \
  { ROW (GL_AMBIENT, FLOAT, 4), MATERIAL (face), IS (0.2, 0.2, 0.2, 1) }, \
  { ROW (GL_DIFFUSE, FLOAT, 4), MATERIAL (face), IS (0.8, 0.8, 0.8, 1) }, \
  { ROW (GL_SPECULAR, FLOAT, 4), MATERIAL (face), IS (0, 0, 0, 1) }, \
  { ROW (GL_EMISSION, FLOAT, 4), MATERIAL (face), IS (0, 0, 0, 1) }, \
  { ROW (GL_SHININESS, FLOAT, 1), MATERIAL (face) }

static const SstStateRow lighting[] = {
  { SWITCH (GL_LIGHTING), ENABLE, OLD },
  { SWITCH (GL_LIGHT0), ENABLE_NTH, EACH (LIGHT), OLD },
  { ROW (GL_AMBIENT, FLOAT, 4), LIGHT, IS (0, 0, 0, 1) },
  { ROW (GL_DIFFUSE, FLOAT, 4), LIGHT, IS (0, 0, 0, 1) },
  { ROW (GL_SPECULAR, FLOAT, 4), LIGHT, IS (0, 0, 0, 1) },
  { ROW (GL_POSITION, FLOAT, 4), LIGHT_AND (SST_ROW_EYE_SPACE), IS (0, 0, 1, 0) },
  { ROW (GL_SPOT_DIRECTION, FLOAT, 3), LIGHT_AND (SST_ROW_EYE_SPACE), IS (0, 0, -1) },
  { ROW (GL_SPOT_EXPONENT, FLOAT, 1), LIGHT },
  { ROW (GL_SPOT_CUTOFF, FLOAT, 1), LIGHT, IS (180) },
  { ROW (GL_CONSTANT_ATTENUATION, FLOAT, 1), LIGHT, IS (1) },
  { ROW (GL_LINEAR_ATTENUATION, FLOAT, 1), LIGHT },
  { ROW (GL_QUADRATIC_ATTENUATION, FLOAT, 1), LIGHT },
  { ROW (GL_LIGHT_MODEL_AMBIENT, FLOAT, 4), FLOATS (glLightModelfv, "pv"), OLD, IS (0.2, 0.2, 0.2, 1) },
  { ROW (GL_LIGHT_MODEL_LOCAL_VIEWER, BOOLEAN, 1), INTS (glLightModeli, "pv"), OLD },
  { ROW (GL_LIGHT_MODEL_TWO_SIDE, BOOLEAN, 1), INTS (glLightModeli, "pv"), OLD },
  { ROW (GL_LIGHT_MODEL_COLOR_CONTROL, ENUM, 1), INTS (glLightModeli, "pv"), OLD, IS (GL_SINGLE_COLOR) },
  { SWITCH (GL_VERTEX_PROGRAM_TWO_SIDE), ENABLE, OLD },
  MATERIALS (GL_FRONT),
  MATERIALS (GL_BACK),
  { JOINED ("GL_COLOR_MATERIAL_PARAMETER", ENUM, 2, GL_COLOR_MATERIAL_FACE, GL_COLOR_MATERIAL_PARAMETER), INTS (glColorMaterial, "v"), OLD,
    IS (GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE) },
  { SWITCH (GL_COLOR_MATERIAL), ENABLE, OLD_AND (SST_ROW_MATERIAL) },
  { SWITCH (GL_COLOR_SUM), ENABLE, OLD },
  { SWITCH (GL_FOG), ENABLE, OLD },
  { ROW (GL_FOG_MODE, ENUM, 1), INTS (glFogi, "pv"), OLD, IS (GL_EXP) },
  { ROW (GL_FOG_COLOR, FLOAT, 4), FLOATS (glFogfv, "pv"), OLD },
  { ROW (GL_FOG_DENSITY, FLOAT, 1), FLOATS (glFogf, "pv"), OLD, IS (1) },
  { ROW (GL_FOG_START, FLOAT, 1), FLOATS (glFogf, "pv"), OLD },
  { ROW (GL_FOG_END, FLOAT, 1), FLOATS (glFogf, "pv"), OLD, IS (1) },
  { ROW (GL_FOG_COORD_SRC, ENUM, 1), INTS (glFogi, "pv"), OLD, IS (GL_FRAGMENT_DEPTH) },
  { ROW (GL_FOG_DISTANCE_MODE_NV, ENUM, 1), INTS (glFogi, "pv"), .flags = SST_ROW_LEGACY, OR ("NV_fog_distance"), IS (GL_EYE_PLANE_ABSOLUTE_NV) },
  { ROW (GL_FOG_HINT, ENUM, 1), HINT, OLD },
};

#define UNIT_SWITCH ENABLE, EACH (UNIT), OLD
#define ENV_OF(where) GET (glGetTexEnvfv, "tpv"), SET (glTexEnvfv, "tpv"), .target = (where), EACH (UNIT), OLD
#define ENV ENV_OF (GL_TEXTURE_ENV)
#define COMBINER(C, operand) \
  { ROW (GL_COMBINE_##C, ENUM, 1), ENV, IS (GL_MODULATE) }, \
  { ROW (GL_SRC0_##C, ENUM, 1), ENV, IS (GL_TEXTURE) }, \
  { ROW (GL_SRC1_##C, ENUM, 1), ENV, IS (GL_PREVIOUS) }, \
  { ROW (GL_SRC2_##C, ENUM, 1), ENV, IS (GL_CONSTANT) }, \
  { ROW (GL_OPERAND0_##C, ENUM, 1), ENV, IS (operand) }, \
  { ROW (GL_OPERAND1_##C, ENUM, 1), ENV, IS (operand) }, \
  { ROW (GL_OPERAND2_##C, ENUM, 1), ENV, IS (GL_SRC_ALPHA) }, \
  { ROW (GL_##C##_SCALE, FLOAT, 1), ENV, IS (1) }
#define GEN(C) GET (glGetTexGenfv, "tpv"), SET (glTexGenfv, "tpv"), .target = GL_##C, EACH (UNIT)
#define GENERATOR(C, x, y) \
  { SWITCH (GL_TEXTURE_GEN_##C), UNIT_SWITCH }, \
  { ROW (GL_TEXTURE_GEN_MODE, ENUM, 1), GEN (C), OLD, IS (GL_EYE_LINEAR) }, \
  { ROW (GL_OBJECT_PLANE, FLOAT, 4), GEN (C), OLD, IS (x, y) }, \
  { ROW (GL_EYE_PLANE, FLOAT, 4), GEN (C), OLD_AND (SST_ROW_EYE_SPACE), IS (x, y) }

static const SstStateRow texture_environment[] = {
  { SWITCH (GL_TEXTURE_1D), UNIT_SWITCH },
  { SWITCH (GL_TEXTURE_2D), UNIT_SWITCH },
  { SWITCH (GL_TEXTURE_RECTANGLE), UNIT_SWITCH },
  { SWITCH (GL_TEXTURE_3D), UNIT_SWITCH },
  { SWITCH (GL_TEXTURE_CUBE_MAP), UNIT_SWITCH },
  { ROW (GL_TEXTURE_ENV_MODE, ENUM, 1), ENV, IS (GL_MODULATE) },
  { ROW (GL_TEXTURE_ENV_COLOR, FLOAT, 4), ENV },
  COMBINER (RGB, GL_SRC_COLOR),
  COMBINER (ALPHA, GL_SRC_ALPHA),
  { ROW (GL_TEXTURE_LOD_BIAS, FLOAT, 1), ENV_OF (GL_TEXTURE_FILTER_CONTROL) },
  { ROW (GL_COORD_REPLACE, BOOLEAN, 1), ENV_OF (GL_POINT_SPRITE) },
  GENERATOR (S, 1, 0),
  GENERATOR (T, 0, 1),
  GENERATOR (R, 0, 0),
  GENERATOR (Q, 0, 0),
};

static const SstStateRow current[] = {
  { ROW (GL_CURRENT_COLOR, FLOAT, 4), FLOATS (glColor4fv, "v"), OLD, IS (1, 1, 1, 1) },
  { ROW (GL_CURRENT_SECONDARY_COLOR, FLOAT, 3), FLOATS (glSecondaryColor3fv, "v"), OLD },
  { ROW (GL_CURRENT_NORMAL, FLOAT, 3), FLOATS (glNormal3fv, "v"), OLD, IS (0, 0, 1) },
  { ROW (GL_CURRENT_FOG_COORD, FLOAT, 1), FLOATS (glFogCoordf, "v"), OLD },
  { ROW (GL_EDGE_FLAG, BOOLEAN, 1), INTS (glEdgeFlag, "v"), OLD, IS (1) },
  { ROW (GL_CURRENT_TEXTURE_COORDS, FLOAT, 4), FLOATS (glMultiTexCoord4fv, "Tv"), .target = GL_TEXTURE0, EACH (UNIT), OLD, IS (0, 0, 0, 1) },
};

#define RASTER_POSITION GET (glGetFloatv, "pv"), OLD_AND (SST_ROW_READ_ONLY)
#define TRANSFER(C) \
  { ROW (GL_##C##_SCALE, FLOAT, 1), FLOATS (glPixelTransferf, "pv"), OLD, IS (1) }, \
  { ROW (GL_##C##_BIAS, FLOAT, 1), FLOATS (glPixelTransferf, "pv"), OLD }
#define PIXEL_MAP(M) { ROW (GL_PIXEL_MAP_##M, FLOAT, 0), OLD }

static const SstStateRow pixel[] = {
  { ROW (GL_CURRENT_RASTER_POSITION_VALID, BOOLEAN, 1), RASTER_POSITION, IS (1) },
  { ROW (GL_CURRENT_RASTER_POSITION, FLOAT, 4), RASTER_POSITION, IS (0, 0, 0, 1) },
  { ROW (GL_CURRENT_RASTER_COLOR, FLOAT, 4), RASTER_POSITION, IS (1, 1, 1, 1) },
  { ROW (GL_CURRENT_RASTER_SECONDARY_COLOR, FLOAT, 4), RASTER_POSITION, IS (0, 0, 0, 1) },
  { ROW (GL_CURRENT_RASTER_DISTANCE, FLOAT, 1), RASTER_POSITION },
  { ROW (GL_CURRENT_RASTER_TEXTURE_COORDS, FLOAT, 4), RASTER_POSITION, EACH (UNIT), IS (0, 0, 0, 1) },
  { JOINED ("GL_ZOOM", FLOAT, 2, GL_ZOOM_X, GL_ZOOM_Y), FLOATS (glPixelZoom, "v"), OLD, IS (1, 1) },
  TRANSFER (RED), TRANSFER (GREEN), TRANSFER (BLUE), TRANSFER (ALPHA), TRANSFER (DEPTH),
  { ROW (GL_INDEX_SHIFT, INT, 1), INTS (glPixelTransferi, "pv"), OLD },
  { ROW (GL_INDEX_OFFSET, INT, 1), INTS (glPixelTransferi, "pv"), OLD },
  { ROW (GL_MAP_COLOR, BOOLEAN, 1), INTS (glPixelTransferi, "pv"), OLD },
  { ROW (GL_MAP_STENCIL, BOOLEAN, 1), INTS (glPixelTransferi, "pv"), OLD },
  PIXEL_MAP (I_TO_I), PIXEL_MAP (S_TO_S), PIXEL_MAP (I_TO_R), PIXEL_MAP (I_TO_G), PIXEL_MAP (I_TO_B), PIXEL_MAP (I_TO_A),
  PIXEL_MAP (R_TO_R), PIXEL_MAP (G_TO_G), PIXEL_MAP (B_TO_B), PIXEL_MAP (A_TO_A),
};

#define MAP(M) \
  { SWITCH (M), ENABLE, OLD }, \
  { JOINED (#M, FLOAT, 0, M), .target = GL_COEFF, OLD_AND (SST_ROW_IF_ENABLED) }
#define MAPS(M) \
  MAP (M##_VERTEX_3), MAP (M##_VERTEX_4), MAP (M##_COLOR_4), MAP (M##_NORMAL), MAP (M##_TEXTURE_COORD_1), \
  MAP (M##_TEXTURE_COORD_2), MAP (M##_TEXTURE_COORD_3), MAP (M##_TEXTURE_COORD_4)
#define GRID GET (glGetFloatv, "pv"), OLD_AND (SST_ROW_READ_ONLY)

static const SstStateRow evaluators[] = {
  MAPS (GL_MAP1),
  MAPS (GL_MAP2),
  { SWITCH (GL_AUTO_NORMAL), ENABLE, OLD },
  { ROW (GL_MAP1_GRID_SEGMENTS, INT, 1), GRID, IS (1) },
  { ROW (GL_MAP1_GRID_DOMAIN, FLOAT, 2), GRID, IS (0, 1) },
  { ROW (GL_MAP2_GRID_SEGMENTS, INT, 2), GRID, IS (1, 1) },
  { ROW (GL_MAP2_GRID_DOMAIN, FLOAT, 4), GRID, IS (0, 1, 0, 1) },
};

/* A texture without a sampler object answers the same queries: see sst_state_fetch_object (). */
#define SAMPLER GET (glGetSamplerParameterfv, "opv"), SET (glSamplerParameterfv, "opv")
#define BORDER FROM (10, 32), OR ("OES_texture_border_clamp EXT_texture_border_clamp")

static const SstStateRow sampler[] = {
  { ROW (GL_TEXTURE_MIN_FILTER, ENUM, 1), SAMPLER, ALL, IS (GL_NEAREST_MIPMAP_LINEAR) },
  { ROW (GL_TEXTURE_MAG_FILTER, ENUM, 1), SAMPLER, ALL, IS (GL_LINEAR) },
  { ROW (GL_TEXTURE_WRAP_S, ENUM, 1), SAMPLER, ALL, IS (GL_REPEAT) },
  { ROW (GL_TEXTURE_WRAP_T, ENUM, 1), SAMPLER, ALL, IS (GL_REPEAT) },
  { ROW (GL_TEXTURE_WRAP_R, ENUM, 1), SAMPLER, FROM (12, 30), IS (GL_REPEAT) },
  { ROW (GL_TEXTURE_MIN_LOD, FLOAT, 1), SAMPLER, FROM (12, 30), IS (-1000) },
  { ROW (GL_TEXTURE_MAX_LOD, FLOAT, 1), SAMPLER, FROM (12, 30), IS (1000) },
  { ROW (GL_TEXTURE_LOD_BIAS, FLOAT, 1), SAMPLER, FROM (14, 0) },
  { ROW (GL_TEXTURE_COMPARE_MODE, ENUM, 1), SAMPLER, FROM (14, 30) },
  { ROW (GL_TEXTURE_COMPARE_FUNC, ENUM, 1), SAMPLER, FROM (14, 30), IS (GL_LEQUAL) },
  { ROW (GL_TEXTURE_BORDER_COLOR, FLOAT, 4), SAMPLER, BORDER },
  { ROW (GL_TEXTURE_BORDER_COLOR, INT, 4), GET (glGetSamplerParameterIiv, "opv"), SET (glSamplerParameterIiv, "opv"), BORDER,
    .target = GL_INT, .flags = SST_ROW_INTEGER },
  { ROW (GL_TEXTURE_MAX_ANISOTROPY, FLOAT, 1), SAMPLER, FROM (46, 0), OR ("EXT_texture_filter_anisotropic"), IS (1) },
  { ROW (GL_TEXTURE_SRGB_DECODE_EXT, ENUM, 1), SAMPLER, OR ("EXT_texture_sRGB_decode"), IS (GL_DECODE_EXT) },
  { ROW (GL_TEXTURE_CUBE_MAP_SEAMLESS, BOOLEAN, 1), SAMPLER, .target = GL_SAMPLER, OR ("ARB_seamless_cubemap_per_texture") },
  { ROW (GL_TEXTURE_REDUCTION_MODE_ARB, ENUM, 1), SAMPLER, OR ("ARB_texture_filter_minmax EXT_texture_filter_minmax"), IS (GL_WEIGHTED_AVERAGE_ARB) },
};

#define TEXTURE GET (glGetTexParameteriv, "opv"), SET (glTexParameteriv, "opv")
#define SWIZZLE TEXTURE, FROM (33, 30), OR ("ARB_texture_swizzle EXT_texture_swizzle")

static const SstStateRow texture_object[] = {
  { ROW (GL_TEXTURE_BASE_LEVEL, INT, 1), TEXTURE, FROM (12, 30) },
  { ROW (GL_TEXTURE_MAX_LEVEL, INT, 1), TEXTURE, FROM (12, 30), IS (1000) },
  { ROW (GL_TEXTURE_SWIZZLE_R, ENUM, 1), SWIZZLE, IS (GL_RED) },
  { ROW (GL_TEXTURE_SWIZZLE_G, ENUM, 1), SWIZZLE, IS (GL_GREEN) },
  { ROW (GL_TEXTURE_SWIZZLE_B, ENUM, 1), SWIZZLE, IS (GL_BLUE) },
  { ROW (GL_TEXTURE_SWIZZLE_A, ENUM, 1), SWIZZLE, IS (GL_ALPHA) },
  { ROW (GL_DEPTH_STENCIL_TEXTURE_MODE, ENUM, 1), TEXTURE, FROM (43, 31), OR ("ARB_stencil_texturing"), IS (GL_DEPTH_COMPONENT) },
  { ROW (GL_DEPTH_TEXTURE_MODE, ENUM, 1), TEXTURE, OLD, IS (GL_LUMINANCE) },
};

#define GROUP(name, rows) [SST_GROUP_##name] = { rows, G_N_ELEMENTS (rows) }
/* clang-format on */

static const struct
{
  const SstStateRow *rows;
  guint n_rows;
} groups[SST_N_GROUPS] = {
  GROUP (RASTER, raster),
  GROUP (VIEWPORT, viewport),
  GROUP (DEPTH_STENCIL, depth_stencil),
  GROUP (BLEND, blend),
  GROUP (TRANSFORM, transform),
  GROUP (LIGHTING, lighting),
  GROUP (TEXTURE_ENVIRONMENT, texture_environment),
  GROUP (CURRENT, current),
  GROUP (PIXEL, pixel),
  GROUP (EVALUATORS, evaluators),
  GROUP (SAMPLER, sampler),
  GROUP (TEXTURE_OBJECT, texture_object),
};

const SstStateRow *
sst_group_get_rows (SstGroup group, guint *n_rows)
{
  *n_rows = groups[group].n_rows;
  return groups[group].rows;
}

guint32
sst_state_row_get_key (const SstStateRow *row)
{
  return row->target << 16 | row->names[0];
}

const SstStateRow *
sst_state_find_row (guint32 key, SstGroup *group)
{
  static GHashTable *places; /* From a key to `group << 16 | row`, plus one. */
  guint place;

  if (g_once_init_enter (&places))
    {
      GHashTable *table = g_hash_table_new (NULL, NULL);

      for (guint g = 0; g < SST_N_GROUPS; g++)
        for (guint r = 0; r < groups[g].n_rows; r++)
          g_hash_table_insert (table, GUINT_TO_POINTER (sst_state_row_get_key (&groups[g].rows[r])),
                               GUINT_TO_POINTER ((g << 16 | r) + 1));
      g_once_init_leave (&places, table);
    }

  place = GPOINTER_TO_UINT (g_hash_table_lookup (places, GUINT_TO_POINTER (key)));
  if (place-- == 0)
    return NULL;
  if (group != NULL)
    *group = place >> 16;
  return &groups[place >> 16].rows[place & 0xffff];
}

void
sst_state_row_get_default (const SstStateRow *row, guint32 words[SST_ROW_MAX_VALUES])
{
  for (guint i = 0; i < row->count; i++)
    {
      double value = row->count == 16 ? i % 5 == 0 : i < SST_ROW_MAX_NAMES ? row->defaults[i] : 0;
      float real = value;

      if (row->type == SST_FIELD_FLOAT)
        memcpy (&words[i], &real, sizeof real);
      else
        words[i] = (gint64) value;
    }
}

void
sst_state_get_value (GBytes *group, guint name, guint index, void *words)
{
  const SstStateRow *row = sst_state_find_row (name, NULL);
  const void *found = sst_state_find (group, name, index);
  guint32 defaults[SST_ROW_MAX_VALUES];

  g_return_if_fail (row != NULL);

  sst_state_row_get_default (row, defaults);
  memcpy (words, found != NULL ? found : defaults, row->count * sizeof (guint32));
}
