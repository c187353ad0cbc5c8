#include "config.h"

#include "frame/sst-where.h"

GVariant *
sst_where_to_variant (const SstWhere *self)
{
  return g_variant_new (SST_WHERE_VARIANT_TYPE, self->stage, self->action, self->follow, self->x, self->y,
                        self->z, self->primitive, self->sample, self->vertex, self->instance,
                        self->invocation);
}

gboolean
sst_where_init_from_variant (SstWhere *self, GVariant *variant)
{
  guint stage;

  if (!g_variant_is_of_type (variant, G_VARIANT_TYPE (SST_WHERE_VARIANT_TYPE)))
    return FALSE;
  g_variant_get (variant, SST_WHERE_VARIANT_TYPE, &stage, &self->action, &self->follow, &self->x, &self->y,
                 &self->z, &self->primitive, &self->sample, &self->vertex, &self->instance,
                 &self->invocation);
  self->stage = stage;
  return stage < SST_N_STAGES;
}

SstWhere
sst_where_from_row (SstStage stage, guint action, const guint32 *id)
{
  SstWhere self = SST_WHERE_INIT (stage);

  self.action = action;
  if (stage == SST_STAGE_FRAGMENT || stage == SST_STAGE_COMPUTE)
    {
      self.x = id[0];
      self.y = id[1];
      self.z = id[2];
    }
  else if (stage == SST_STAGE_VERTEX)
    {
      self.vertex = id[0];
      self.instance = id[1];
    }
  else
    {
      self.primitive = id[0];
      self.invocation = id[1];
      self.instance = id[2];
    }
  return self;
}
