#pragma once

#include "debugger/sst-target.h"
#include "support/sst-test.h"

/* A program under the hook, which is stopped when this is freed. */
typedef struct
{
  SstTarget *target;
  GString *output;
} Fixture;

/* A command line, whose first word may be SCRIPTED or LOADING for a test program. A shell finds the first in
 * $SCRIPTED, and has $TOOLKIT and $ON_WAYLAND too. */
GStrv fixture_parse (const char *command);

Fixture *fixture_launch (const SstLaunch *launch);
Fixture *fixture_new (const char *command);
void fixture_free (Fixture *self);
SstFrame *fixture_capture (Fixture *self, SstCaptureRequest request, GError **error);
void fixture_wait (Fixture *self);

/* Asserts that a frame holds the test programs' `drawing`-th picture, in its calls and its image. */
void fixture_check_frame (const SstFrame *frame, guint drawing);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Fixture, fixture_free)
