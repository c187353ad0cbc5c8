#pragma once

#include "gl/sst-features.h"

G_BEGIN_DECLS

#define SST_MAX_SUBROUTINES 1024

/* What using another program for a moment would lose. As a g_auto, it is put back when it leaves scope. */
typedef struct
{
  guint program, keeper;
  gboolean paused_feedback;
  int n_subroutines[SST_N_STAGES];
  guint subroutines[SST_N_STAGES][SST_MAX_SUBROUTINES];
} SstProgramGuard;

/* `self` starts as zeros. Active transform feedback is paused meanwhile. */
void sst_program_guard_save (SstProgramGuard *self, const SstFeatures *features);
void sst_program_guard_restore (SstProgramGuard *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SstProgramGuard, sst_program_guard_restore)

G_END_DECLS
