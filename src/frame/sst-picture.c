#include "frame/sst-picture.h"

#include "registry/sst-enums.h"

gboolean
sst_frame_get_target (const SstFrame *self, const SstAction *action, SstPicture *target)
{
  const SstAttachment *depth = sst_frame_get_record (self, action, SST_RECORD_DEPTH_TARGET, 0);
  SstAttachment color;

  if (depth == NULL)
    depth = sst_frame_get_record (self, action, SST_RECORD_STENCIL_TARGET, 0);
  if (sst_frame_get_color_target (self, action, &color))
    *target = (SstPicture){ color.resource, color.level, color.layer };
  else if (depth != NULL)
    *target = (SstPicture){ depth->resource, depth->level, depth->layer,
                            sst_frame_get_resource (self, depth->resource)->kind == SST_RESOURCE_WINDOW };
  else
    *target = (SstPicture){ 0 };
  return target->resource != 0;
}

guint
sst_shape_count_layers (const SstShape *self, guint level)
{
  return MAX (self->target == GL_TEXTURE_1D_ARRAY ? self->levels[level].height : self->levels[level].depth,
              1);
}
