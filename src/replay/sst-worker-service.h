#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Answers org.shaderstep.Worker on the thread that exports it, which the GL contexts are then current on. */
GDBusInterfaceSkeleton *sst_worker_service_new (void);

G_END_DECLS
