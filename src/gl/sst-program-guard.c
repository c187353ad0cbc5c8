#include "gl/sst-program-guard.h"

#include "gl/sst-gl.h"

static void
save_subroutines (SstProgramGuard *self)
{
  guint pipeline = sst_gl_get_int (GL_PROGRAM_PIPELINE_BINDING);

  for (SstStage stage = 0; stage < SST_N_STAGES; stage++)
    {
      guint type = sst_stage_get_gl_type (stage);
      int program = self->program, *n = &self->n_subroutines[stage];

      if (program == 0 && pipeline != 0)
        glGetProgramPipelineiv (pipeline, type, &program);
      /* Only the first of these may be asked of a stage that the program lacks. */
      if (program != 0)
        glGetProgramStageiv (program, type, GL_ACTIVE_SUBROUTINE_UNIFORMS, n);
      if (*n > 0)
        glGetProgramStageiv (program, type, GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS, n);
      *n = MIN (*n, SST_MAX_SUBROUTINES);
      for (int i = 0; i < *n; i++)
        glGetUniformSubroutineuiv (type, i, &self->subroutines[stage][i]);
    }
}

void
sst_program_guard_save (SstProgramGuard *self, const SstFeatures *features)
{
  int deleted = FALSE;

  self->program = sst_gl_get_int (GL_CURRENT_PROGRAM);
  if (self->program != 0)
    glGetProgramiv (self->program, GL_DELETE_STATUS, &deleted);
  /* A deleted program lives only while something uses it. */
  if (deleted)
    {
      glGenProgramPipelines (1, &self->keeper);
      glActiveShaderProgram (self->keeper, self->program);
    }
  if (sst_features_has (features, 40, 0, "ARB_shader_subroutine"))
    save_subroutines (self);
  self->paused_feedback =
      sst_gl_get_int (GL_TRANSFORM_FEEDBACK_ACTIVE) && !sst_gl_get_int (GL_TRANSFORM_FEEDBACK_PAUSED);
  if (self->paused_feedback)
    glPauseTransformFeedback ();
}

void
sst_program_guard_restore (SstProgramGuard *self)
{
  glUseProgram (self->program);
  for (SstStage stage = 0; stage < SST_N_STAGES; stage++)
    if (self->n_subroutines[stage] > 0)
      glUniformSubroutinesuiv (sst_stage_get_gl_type (stage), self->n_subroutines[stage],
                               self->subroutines[stage]);
  if (self->paused_feedback)
    glResumeTransformFeedback ();
  if (self->keeper != 0)
    glDeleteProgramPipelines (1, &self->keeper);
}
