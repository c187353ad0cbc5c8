#pragma once

#include "debugger/sst-debugger.h"
#include "support/sst-test.h"

/* A debugger, and what it has said. */
typedef struct
{
  SstTestFolder *folder;
  SstDebugger *debugger;
  GString *notices, *output;
} Fixture;

/* Freeing stops the program, and waits for the worker to exit. */
Fixture *fixture_new (void);
void fixture_free (Fixture *self);

/* These free `program`. The second also captures its first frame, and lets it end. */
void fixture_start (Fixture *self, GStrv program, const char *variable);
SstSession *fixture_capture (Fixture *self, GStrv program);

gboolean fixture_open (Fixture *self, const char *path, GError **error);
void fixture_save (Fixture *self, const char *path);

/* Clicks on the image on show, and lends the cursor. */
SstCursor *fixture_trace (Fixture *self, guint x, guint y, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Fixture, fixture_free)
