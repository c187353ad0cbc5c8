#include "config.h"

#include "gl/sst-texels-private.h"

static guint
get_buffer_binding (guint target)
{
  switch (target)
    {
    case GL_ARRAY_BUFFER:
      return GL_ARRAY_BUFFER_BINDING;
    case GL_SHADER_STORAGE_BUFFER:
      return GL_SHADER_STORAGE_BUFFER_BINDING;
    default:
      return target;
    }
}

static double
query (const SstGuardEntry *entry)
{
  float number = 0;

  switch (entry->kind)
    {
    case SST_GUARD_PIXEL_TRANSFER:
      glGetFloatv (entry->name, &number);
      return number;
    case SST_GUARD_ENABLE:
      return glIsEnabled (entry->name);
    case SST_GUARD_ENABLE_FIRST:
      return glIsEnabledi (entry->name, 0);
    case SST_GUARD_BUFFER:
      return (guint) sst_gl_get_int (get_buffer_binding (entry->name));
    case SST_GUARD_FRAMEBUFFER:
      return (guint) sst_gl_get_int (entry->name == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                                                        : GL_DRAW_FRAMEBUFFER_BINDING);
    case SST_GUARD_RENDERBUFFER:
      return (guint) sst_gl_get_int (GL_RENDERBUFFER_BINDING);
    case SST_GUARD_TEXTURE:
      return (guint) sst_gl_get_int (sst_target_find (entry->name)->binding);
    case SST_GUARD_TEXTURE_PARAMETER:
      glGetTexParameterfv (entry->target, entry->name, &number);
      return number;
    default:
      return sst_gl_get_int (entry->name);
    }
}

static void
apply (const SstGuardEntry *entry)
{
  guint value = (guint) (gint64) entry->value;

  switch (entry->kind)
    {
    case SST_GUARD_PIXEL_STORE:
      glPixelStorei (entry->name, value);
      break;
    case SST_GUARD_PIXEL_TRANSFER:
      glPixelTransferf (entry->name, entry->value);
      break;
    case SST_GUARD_CLAMP_COLOR:
      glClampColor (entry->name, value);
      break;
    case SST_GUARD_ENABLE:
      value ? glEnable (entry->name) : glDisable (entry->name);
      break;
    case SST_GUARD_ENABLE_FIRST:
      value ? glEnablei (entry->name, 0) : glDisablei (entry->name, 0);
      break;
    case SST_GUARD_BUFFER:
      glBindBuffer (entry->name, value);
      break;
    case SST_GUARD_FRAMEBUFFER:
      glBindFramebuffer (entry->name, value);
      break;
    case SST_GUARD_RENDERBUFFER:
      glBindRenderbuffer (entry->name, value);
      break;
    case SST_GUARD_READ_BUFFER:
      glReadBuffer (value);
      break;
    case SST_GUARD_ACTIVE_TEXTURE:
      glActiveTexture (value);
      break;
    case SST_GUARD_TEXTURE:
      glBindTexture (entry->name, value);
      break;
    case SST_GUARD_SAMPLER:
      glBindSampler (0, value);
      break;
    case SST_GUARD_TEXTURE_PARAMETER:
      glTexParameterf (entry->target, entry->name, entry->value);
      break;
    case SST_GUARD_OWN_TEXTURE:
      glDeleteTextures (1, &value);
      break;
    case SST_GUARD_OWN_FRAMEBUFFER:
      glDeleteFramebuffers (1, &value);
      break;
    case SST_GUARD_OWN_BUFFER:
      glDeleteBuffers (1, &value);
      break;
    }
}

static void
remember (SstGuard *self, const SstGuardEntry *entry)
{
  g_return_if_fail (self->n_entries < G_N_ELEMENTS (self->entries));
  self->entries[self->n_entries++] = *entry;
}

void
sst_guard_set (SstGuard *self, SstGuardKind kind, guint name, double value)
{
  SstGuardEntry entry = { kind, self->texture_target, name };

  if (kind == SST_GUARD_TEXTURE)
    self->texture_target = name;
  entry.value = query (&entry);
  if (entry.value == value)
    return;
  remember (self, &entry);
  entry.value = value;
  apply (&entry);
}

guint
sst_guard_make (SstGuard *self, SstGuardKind kind)
{
  guint name = 0;

  if (kind == SST_GUARD_OWN_TEXTURE)
    glGenTextures (1, &name);
  else if (kind == SST_GUARD_OWN_FRAMEBUFFER)
    glGenFramebuffers (1, &name);
  else
    glGenBuffers (1, &name);
  remember (self, &(SstGuardEntry){ .kind = kind, .value = name });
  return name;
}

void
sst_guard_undo (SstGuard *self)
{
  if (self->has_store)
    sst_pixel_store_restore (&self->store);
  while (self->n_entries > 0)
    apply (&self->entries[--self->n_entries]);
}

static void
reset_pixel_transfer (SstGuard *self)
{
  static const guint ones[] = { GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE, GL_DEPTH_SCALE };
  static const guint zeros[] = { GL_RED_BIAS,  GL_GREEN_BIAS,  GL_BLUE_BIAS,   GL_ALPHA_BIAS,  GL_DEPTH_BIAS,
                                 GL_MAP_COLOR, GL_MAP_STENCIL, GL_INDEX_SHIFT, GL_INDEX_OFFSET };

  for (guint i = 0; i < G_N_ELEMENTS (ones); i++)
    sst_guard_set (self, SST_GUARD_PIXEL_TRANSFER, ones[i], 1);
  for (guint i = 0; i < G_N_ELEMENTS (zeros); i++)
    sst_guard_set (self, SST_GUARD_PIXEL_TRANSFER, zeros[i], 0);
}

void
sst_guard_plain_transfer (SstGuard *self, gboolean pack)
{
  const SstFeatures *features = self->features;

  self->store = sst_pixel_store_tighten (features, pack ? SST_PACK : SST_UNPACK);
  self->has_store = TRUE;
  if (pack && sst_features_has (features, 0, 0, "ANGLE_pack_reverse_row_order"))
    sst_guard_set (self, SST_GUARD_PIXEL_STORE, GL_PACK_REVERSE_ROW_ORDER_ANGLE, FALSE);
  if (pack && sst_features_has (features, 30, 0, "ARB_color_buffer_float"))
    sst_guard_set (self, SST_GUARD_CLAMP_COLOR, GL_CLAMP_READ_COLOR, GL_FALSE);
  if (features->api == SST_API_COMPAT)
    reset_pixel_transfer (self);
}

void
sst_guard_plain_blit (SstGuard *self)
{
  gboolean indexed = sst_features_has (self->features, 41, 0, "ARB_viewport_array OES_viewport_array");

  sst_guard_set (self, indexed ? SST_GUARD_ENABLE_FIRST : SST_GUARD_ENABLE, GL_SCISSOR_TEST, FALSE);
  if (sst_features_has (self->features, 30, 30, NULL))
    sst_guard_set (self, SST_GUARD_ENABLE, GL_RASTERIZER_DISCARD, FALSE);
  if (sst_features_has (self->features, 30, 0, "EXT_sRGB_write_control"))
    sst_guard_set (self, SST_GUARD_ENABLE, GL_FRAMEBUFFER_SRGB, FALSE);
}

/* The worker leaves out the levels that the frame has yet to generate. */
static gboolean
level_exists (const SstFeatures *features, guint target, guint index)
{
  int width = 1;

  if (sst_features_has (features, 10, 31, NULL))
    glGetTexLevelParameteriv (target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target, index,
                              GL_TEXTURE_WIDTH, &width);
  return width > 0;
}

/* Whether a level is the mipmap of the one before it. */
static gboolean
continues_chain (const SstShape *shape, guint index)
{
  const SstLevel *level = &shape->levels[index], *above = level - 1;

  return level->format == above->format && level->width == MAX (above->width / 2, 1) &&
         level->height ==
             (shape->target == GL_TEXTURE_1D_ARRAY ? above->height : MAX (above->height / 2, 1)) &&
         level->depth == (shape->target == GL_TEXTURE_3D ? MAX (above->depth / 2, 1) : above->depth);
}

guint
sst_guard_complete_texture (SstGuard *self, const SstBox *box)
{
  guint target = box->shape->target, level = box->region.level, base = level, last = level;

  sst_guard_set (self, SST_GUARD_TEXTURE, target, box->name);
  if (target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
    return 0;
  /* The range takes in all that it can, or the driver may move a part of the texture and lose the rest. */
  while (base > 0 && continues_chain (box->shape, base) && level_exists (self->features, target, base - 1))
    base--;
  while (last + 1 < SST_MAX_LEVELS && continues_chain (box->shape, last + 1) &&
         level_exists (self->features, target, last + 1))
    last++;
  sst_guard_set (self, SST_GUARD_TEXTURE_PARAMETER, GL_TEXTURE_MIN_FILTER,
                 base < last ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
  sst_guard_set (self, SST_GUARD_TEXTURE_PARAMETER, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  if (target != GL_TEXTURE_RECTANGLE && target != GL_TEXTURE_EXTERNAL_OES &&
      sst_features_has (self->features, 12, 30, NULL))
    {
      sst_guard_set (self, SST_GUARD_TEXTURE_PARAMETER, GL_TEXTURE_BASE_LEVEL, base);
      sst_guard_set (self, SST_GUARD_TEXTURE_PARAMETER, GL_TEXTURE_MAX_LEVEL, last);
    }
  return level - base;
}

static void
attach (guint target, guint point, const SstBox *box, guint layer)
{
  guint kind = box->shape->target, level = box->region.level;

  if (kind == GL_RENDERBUFFER)
    glFramebufferRenderbuffer (target, point, kind, box->name);
  else if (kind == GL_TEXTURE_CUBE_MAP)
    glFramebufferTexture2D (target, point, GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer, box->name, level);
  else if (sst_target_find (kind)->dimensions == 3)
    glFramebufferTextureLayer (target, point, box->name, level, layer);
  else
    glFramebufferTexture2D (target, point, kind, box->name, level);
}

/* `buffer` is GL_FRONT, or 0 for the one that a context starts with. */
static void
bind_window (SstGuard *self, guint target, guint buffer)
{
  if (sst_features_has (self->features, 30, 20, "ARB_framebuffer_object EXT_framebuffer_object"))
    sst_guard_set (self, SST_GUARD_FRAMEBUFFER, target, 0);
  if (target == GL_DRAW_FRAMEBUFFER || !sst_features_has (self->features, 10, 30, NULL))
    return;
  if (buffer == 0)
    {
      g_auto (SstGuard) guard = { self->features };

      if (target == GL_READ_FRAMEBUFFER)
        sst_guard_set (&guard, SST_GUARD_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, 0);
      buffer = self->features->api == SST_API_ES || sst_gl_get_int (GL_DOUBLEBUFFER) ? GL_BACK : GL_FRONT;
    }
  /* ES has only GL_BACK, though Mesa reports GL_FRONT for a pbuffer. */
  if (self->features->api != SST_API_ES || sst_gl_get_int (GL_READ_BUFFER) == GL_NONE)
    sst_guard_set (self, SST_GUARD_READ_BUFFER, GL_READ_BUFFER, buffer);
}

gboolean
sst_guard_attach (SstGuard *self, guint target, const SstBox *box, guint layer)
{
  SstAspects aspects = sst_format_get_aspects (box->format);

  if (!sst_features_has (self->features, 30, 30, "ARB_framebuffer_object EXT_framebuffer_blit"))
    target = GL_FRAMEBUFFER;
  if (box->shape->target == GL_FRAMEBUFFER_DEFAULT)
    {
      bind_window (self, target, box->name);
      return TRUE;
    }

  /* Only a level within a complete texture's range can be attached. */
  if (sst_shape_is_texture (box->shape))
    sst_guard_complete_texture (self, box);
  sst_guard_set (self, SST_GUARD_FRAMEBUFFER, target, sst_guard_make (self, SST_GUARD_OWN_FRAMEBUFFER));
  if (aspects & SST_ASPECT_COLOR)
    attach (target, GL_COLOR_ATTACHMENT0, box, layer);
  if (aspects & SST_ASPECT_DEPTH)
    attach (target, GL_DEPTH_ATTACHMENT, box, layer);
  if (aspects & SST_ASPECT_STENCIL)
    attach (target, GL_STENCIL_ATTACHMENT, box, layer);

  /* Before GL 4.1, a framebuffer is incomplete if it would draw to or read from a missing attachment. */
  if (aspects != SST_ASPECT_COLOR && !sst_features_has (self->features, 41, 20, "ARB_ES2_compatibility"))
    {
      g_auto (SstGuard) guard = { self->features };
      guint name = (guint) query (&(SstGuardEntry){ SST_GUARD_FRAMEBUFFER, 0, target });

      sst_guard_set (&guard, SST_GUARD_FRAMEBUFFER, GL_READ_FRAMEBUFFER, name);
      sst_guard_set (&guard, SST_GUARD_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, name);
      glDrawBuffer (GL_NONE);
      glReadBuffer (GL_NONE);
    }
  return glCheckFramebufferStatus (target) == GL_FRAMEBUFFER_COMPLETE;
}

void
sst_guard_make_scratch (SstGuard *self,
                        const SstBox *box,
                        const SstFormat *format,
                        guint samples,
                        SstShape *shape,
                        SstBox *scratch)
{
  g_auto (SstGuard) guard = { self->features };

  *shape = (SstShape){
    .target = samples > 0 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D,
    .samples = samples,
    .fixed_sample_locations = TRUE,
    .levels = { { format->internal, box->region.width, box->region.height, 1 } },
  };
  *scratch = (SstBox){ shape, sst_guard_make (self, SST_GUARD_OWN_TEXTURE), format,
                       sst_shape_get_whole_region (shape, 0) };
  sst_guard_set (&guard, SST_GUARD_TEXTURE, shape->target, scratch->name);
  sst_texels_allocate (self->features, shape, 0);
}
