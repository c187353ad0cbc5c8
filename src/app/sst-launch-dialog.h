#pragma once

#include <adwaita.h>

#include "debugger/sst-launch.h"

G_BEGIN_DECLS

/* Asks which program to start, and how. Signal "accepted" (const SstLaunch *launch): a handler that cannot
 * start it calls sst_launch_dialog_refuse (), and otherwise the dialog closes. */
#define SST_TYPE_LAUNCH_DIALOG (sst_launch_dialog_get_type ())
G_DECLARE_FINAL_TYPE (SstLaunchDialog, sst_launch_dialog, SST, LAUNCH_DIALOG, AdwWindow)

/* `launch`, if not NULL, fills in the fields. */
SstLaunchDialog *sst_launch_dialog_new (GtkWindow *parent, const SstLaunch *launch);

void sst_launch_dialog_refuse (SstLaunchDialog *self, const char *reason);

G_END_DECLS
