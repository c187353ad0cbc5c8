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
