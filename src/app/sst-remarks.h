#pragma once

#include "app/sst-panel.h"
#include "editor/sst-source-view.h"

G_BEGIN_DECLS

/* What the source panel shows besides values: folds and macros, a step's origin, and undefined behaviour. */
typedef struct _SstRemarks SstRemarks;

/* It belongs to the panel, and adds its commands there. `views` has one for each of the scene's shaders. */
SstRemarks *sst_remarks_new (SstPanel *panel, GPtrArray *views);

/* Call it once the views are those of the scene. */
void sst_remarks_update (SstRemarks *self, SstChanges changes);

/* Adds its notes for those lines, in no order. */
void sst_remarks_add_notes (SstRemarks *self, SstSourceView *view, guint first, guint last, GArray *notes);

G_END_DECLS
