#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* Each run is a process of its own, so that the debugged program gets that run's folder and environment. */
#define SST_TYPE_APPLICATION (sst_application_get_type ())
G_DECLARE_FINAL_TYPE (SstApplication, sst_application, SST, APPLICATION, AdwApplication)

GApplication *sst_application_new (void);

G_END_DECLS
