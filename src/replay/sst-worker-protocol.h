#pragma once

/* The proxy and the skeleton, generated from org.shaderstep.Worker.xml. */
#include "replay/sst-worker-dbus.h"

#define SST_WORKER_SOCKET 3
#define SST_WORKER_PATH "/org/shaderstep/Worker"
