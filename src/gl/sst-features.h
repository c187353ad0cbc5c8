#pragma once

#include "frame/sst-frame.h"

G_BEGIN_DECLS

/* What one context offers. */
typedef struct
{
  SstApi api;
  guint version;    /* 45 for 4.5. */
  char *extensions; /* Separated by spaces. */
  GHashTable *extension_set;
} SstFeatures;

/* Asks the current context. */
SstFeatures *sst_features_new (void);
void sst_features_free (SstFeatures *self);

/* TRUE from desktop version `gl` or ES version `es` on (0 is never), or with one of `extensions`, which are
 * separated by spaces, lack their "GL_", and may be NULL. */
gboolean sst_features_has (const SstFeatures *self, guint gl, guint es, const char *extensions);

/* glGetIntegerv of one value. */
int sst_gl_get_int (guint name);

/* Empties the driver's error flags, and returns how many were set. A lost context would report errors for
 * ever. */
#define SST_MAX_ERRORS 8
guint sst_gl_take_errors (guint errors[SST_MAX_ERRORS]);
void sst_gl_drop_errors (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SstFeatures, sst_features_free)

G_END_DECLS
