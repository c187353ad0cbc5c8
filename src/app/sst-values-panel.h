#pragma once

#include "app/sst-panel.h"
#include "glsl/sst-survey.h"

G_BEGIN_DECLS

/* One thing about all invocations of a shader: a picture for fragments, and a table for the other stages. */
G_DECLARE_FINAL_TYPE (SstValuesPanel, sst_values_panel, SST, VALUES_PANEL, SstPanel)

/* Sets the controls to a query from SST_ASK_VALUE to SST_ASK_CONDITION, and asks it. If it lacks its
 * expression, the user is left to type one. */
void sst_values_panel_ask (SstValuesPanel *self, const SstQuery *query);

G_END_DECLS
