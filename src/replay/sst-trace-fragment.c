#include "config.h"

#include "replay/sst-tracer-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "common/sst-error.h"

/* Several fragments of a draw may land on one pixel. The instrumented shader records them all, with the tests
 * off. The untouched shader then draws into a mirror of the target, whose stencil counts its fragments in the
 * order that GL defines: that tells which one won, and singles any of them out to compare its outputs. */

/* How many other fragments of the pixel are compared to check a discard, or to find one among shared samples.
 */
#define MAX_OTHERS 16
#define NO_PASS 255

enum
{
  ID_PRIMITIVE = 2,
  ID_SAMPLE,
};

typedef struct
{
  SstTracer *tracer;
  SstSubject *subject;
  const SstAction *action;
  const SstWhere *where;
  SstMirrorLayout layout;
  guint n_samples;
  /* With early tests, a shader that has side effects must not run for hidden fragments. */
  gboolean keeps_tests;
  SstRecording *recording;
  GArray *order; /* The slots, in the order of the fragments. */
} Job;

static const SstAttachment *
get_target (Job *job, SstRecord record, guint index)
{
  return sst_frame_get_record (job->tracer->frame, job->action, record, index);
}

static const SstFormat *
get_depth_format (Job *job, const SstAttachment *target)
{
  return sst_shape_find_format (sst_frame_get_shape (job->tracer->frame, target->resource), target->level,
                                SST_ASPECT_DEPTH | SST_ASPECT_STENCIL);
}

static void
measure_targets (Job *job)
{
  const SstEmptyTarget *empty =
      sst_frame_get_record (job->tracer->frame, job->action, SST_RECORD_EMPTY_TARGET, 0);
  const SstAttachment *depth = get_target (job, SST_RECORD_DEPTH_TARGET, 0);
  const SstFormat *depth_format = depth != NULL ? get_depth_format (job, depth) : NULL;
  SstMirrorLayout *layout = &job->layout;

  if (empty != NULL)
    *layout = (SstMirrorLayout){ empty->width, empty->height, empty->samples };
  for (guint i = 0; i < SST_MAX_COLOR_TARGETS + 2; i++)
    {
      const SstAttachment *target =
          i < 2 ? get_target (job, i == 0 ? SST_RECORD_DEPTH_TARGET : SST_RECORD_STENCIL_TARGET, 0)
                : get_target (job, SST_RECORD_COLOR_TARGET, i - 2);
      const SstShape *shape =
          target != NULL ? sst_frame_get_shape (job->tracer->frame, target->resource) : NULL;

      if (shape == NULL)
        continue;
      layout->width = MIN (shape->levels[target->level].width, layout->width > 0 ? layout->width : G_MAXUINT);
      layout->height =
          MIN (shape->levels[target->level].height, layout->height > 0 ? layout->height : G_MAXUINT);
      layout->samples = shape->samples;
      layout->flipped = shape->target == GL_FRAMEBUFFER_DEFAULT;
    }
  layout->samples = layout->samples > 1 ? MIN (layout->samples, SST_MAX_SAMPLES) : 0;
  job->n_samples = MAX (layout->samples, 1);
  layout->depth_format =
      job->subject->reflection->writes_depth || (depth_format != NULL && depth_format->bits[0] > 24)
          ? GL_DEPTH32F_STENCIL8
          : GL_DEPTH24_STENCIL8;
}

/* The draw buffer that an output goes to, or -1; `component` gets its first channel there. */
static int
locate_output (Job *job, const char *name, const SstPort *port, int *component)
{
  g_autofree char *translated = sst_code_translate_name (job->subject->code, name);
  guint program = sst_link_get_name (job->subject->link);
  guint index = glGetProgramResourceIndex (program, GL_PROGRAM_OUTPUT, translated);
  int second_source = 0;

  *component = 0;
  if (g_str_has_prefix (name, "gl_"))
    return strcmp (name, "gl_FragColor") == 0 || strcmp (name, "gl_FragData") == 0 ? 0 : -1;
  if (index == GL_INVALID_INDEX)
    return -1;
  if (sst_features_has (job->tracer->features, 44, 0, NULL))
    glGetProgramResourceiv (program, GL_PROGRAM_OUTPUT, index, 1, &(guint){ GL_LOCATION_COMPONENT }, 1, NULL,
                            component);
  if (sst_features_has (job->tracer->features, 33, 0, NULL))
    second_source = glGetFragDataIndex (program, translated) > 0;
  return second_source || port->index > 0 ? -1 : glGetFragDataLocation (program, translated);
}

static void
choose_color_formats (Job *job)
{
  const SstReflection *reflection = job->subject->reflection;

  for (const SstPort *port = reflection->outputs; port < reflection->outputs + reflection->n_outputs; port++)
    {
      gboolean is_array = port->type->base == SST_BASE_ARRAY;
      SstBase base = is_array ? port->type->element->base : port->type->base;
      int component, first = port->used ? locate_output (job, port->name, port, &component) : -1;
      guint length = !is_array ? 1 : port->type->length > 0 ? port->type->length : SST_MAX_COLOR_TARGETS;

      /* Of an array such as gl_FragData, only the first element and those that have a target are worth one.
       */
      for (guint i = 0; first >= 0 && i < length && first + i < SST_MAX_COLOR_TARGETS; i++)
        if (i == 0 || !g_str_has_prefix (port->name, "gl_") ||
            get_target (job, SST_RECORD_COLOR_TARGET, i) != NULL)
          job->layout.color_formats[first + i] = base == SST_BASE_INT    ? GL_RGBA32I
                                                 : base == SST_BASE_UINT ? GL_RGBA32UI
                                                                         : GL_RGBA32F;
    }
}

static gboolean
bind (Job *job, SstLink *link, GError **error)
{
  if (!sst_tracer_bind (job->tracer, link, SST_STAGE_FRAGMENT, error))
    return FALSE;
  /* What one fragment stores, another may read. Otherwise only the pixel's quad matters. */
  if (!job->subject->reflection->has_side_effects)
    sst_tracer_confine (job->tracer, job->action, job->where->x, job->where->y, 1);
  return TRUE;
}

static gboolean
run_instrumented (SstTracer *self, SstSubject *subject, gpointer data, GError **error)
{
  Job *job = data;
  gboolean done;

  if (!bind (job, subject->link, error))
    return FALSE;
  if (job->keeps_tests)
    {
      done = sst_replay_issue (self->replay, NULL, error);
      sst_replay_rewind (self->replay, NULL);
      return done;
    }
  sst_tracer_mask_targets ();
  glDisable (GL_DEPTH_TEST);
  glDisable (GL_STENCIL_TEST);
  return sst_tracer_probe (self, NULL, error);
}

static SstTraceSlot
get_slot (Job *job, guint place)
{
  return sst_recording_get_slot (job->recording, g_array_index (job->order, guint, place));
}

static int
compare_primitives (gconstpointer a, gconstpointer b, gpointer recording)
{
  int first = sst_recording_get_slot (recording, *(const guint *) a).invocation.id[ID_PRIMITIVE];
  int second = sst_recording_get_slot (recording, *(const guint *) b).invocation.id[ID_PRIMITIVE];

  return (first > second) - (first < second);
}

/* A GPU may shade a pixel's fragments in any order. Where primitives have one number each, that settles it.
 */
static void
order_slots (Job *job)
{
  job->order = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < job->recording->n_slots; i++)
    g_array_append_val (job->order, i);
  if (job->action->op == SST_OP_DRAW && job->action->draw.instances <= 1 &&
      !sst_tracer_has_stage (job->tracer, job->action, SST_STAGE_GEOMETRY))
    g_array_sort_with_data (job->order, compare_primitives, job->recording);
}

/* Whether the mirror's stencil counts the fragment at that sample, if it covers it. */
static gboolean
is_counted (Job *job, guint place, guint sample)
{
  SstTraceSlot slot = get_slot (job, place);
  int shaded = slot.invocation.id[ID_SAMPLE];

  return (!slot.discarded || job->subject->reflection->early_fragment_tests) &&
         (shaded == SST_ANY || job->n_samples == 1 || (guint) shaded == sample);
}

static SstMatch
compare_depth (Job *job, const SstLeaf *leaf, const SstSample *sample)
{
  double depth = sst_value_get_double (leaf->value);

  /* It is stored clamped, and not at all after early tests. */
  if (job->subject->reflection->early_fragment_tests)
    return SST_MATCH_EXACT;
  if (depth != sample->depth)
    depth = CLAMP (depth, 0, 1);
  return sst_match_floats (&depth, &sample->depth, 1, sst_value_get_precision (leaf->value));
}

static SstMatch
compare_outputs (Job *job, guint place, const SstSample *sample, gboolean with_depth)
{
  g_autoptr (SstTrace) trace =
      sst_recording_peek (job->recording, g_array_index (job->order, guint, place), NULL);
  g_autoptr (GArray) leaves = NULL;
  SstMatch match = SST_MATCH_EXACT;

  if (trace == NULL || get_slot (job, place).overflowed)
    return SST_MATCH_NONE;
  if (sst_trace_is_discarded (trace))
    return sst_sample_is_cleared (sample) ? SST_MATCH_EXACT : SST_MATCH_NONE;
  leaves = sst_leaves_new (sst_trace_dup_outputs (trace), job->subject->reflection);
  for (guint i = 0; i < leaves->len; i++)
    {
      const SstLeaf *leaf = &g_array_index (leaves, SstLeaf, i);
      int component,
          first = leaf->port != NULL ? locate_output (job, leaf->port->name, leaf->port, &component) : -1;
      guint target = first + leaf->element;

      if (with_depth && g_str_has_prefix (leaf->name, "gl_FragDepth"))
        match = sst_match_both (match, compare_depth (job, leaf, sample));
      else if (first >= 0 && target < SST_MAX_COLOR_TARGETS && job->layout.color_formats[target] != 0)
        match = sst_match_both (match, sst_leaf_compare (leaf, sample->colors[target] + component));
    }
  return match;
}

/* Sets the mirror's depth and stencil from `samples`, and the action's state for drawing into it. */
static gboolean
begin_mirror (Job *job, const SstSample *samples, GError **error)
{
  if (!sst_tracer_prepare_mirror (job->tracer, &job->layout, error) ||
      !sst_tracer_write_mirror (job->tracer, job->where->x, job->where->y, samples, error) ||
      !bind (job, NULL, error))
    return FALSE;
  sst_tracer_bind_mirror (job->tracer);
  return TRUE;
}

static gboolean
end_mirror (Job *job, SstSample *samples, GError **error)
{
  return sst_tracer_probe (job->tracer, NULL, error) &&
         sst_tracer_read_mirror (job->tracer, job->where->x, job->where->y, samples, error);
}

/* Gives the outputs of each sample's fragment number `ordinal`, and in the stencil how many it had. */
static gboolean
single_out (Job *job, guint ordinal, SstSample *samples, GError **error)
{
  memset (samples, 0, job->n_samples * sizeof *samples);
  if (!begin_mirror (job, samples, error))
    return FALSE;
  if (job->tracer->features->api == SST_API_COMPAT)
    glDisable (GL_ALPHA_TEST);
  glDisable (GL_SAMPLE_ALPHA_TO_COVERAGE);
  glEnable (GL_DEPTH_TEST);
  glDepthFunc (GL_ALWAYS);
  glDepthMask (TRUE);
  glEnable (GL_STENCIL_TEST);
  glStencilMask (0xff);
  glStencilFunc (GL_EQUAL, ordinal & 0xff, 0xff);
  glStencilOp (GL_INCR_WRAP, GL_INCR_WRAP, GL_INCR_WRAP);
  return end_mirror (job, samples, error);
}

/* Reads the pixel's depth, or its stencil, as the action finds it. */
static gboolean
read_before (Job *job, SstRecord record, SstSample *samples, GError **error)
{
  const SstAttachment *target = get_target (job, record, 0);
  const SstShape *shape = sst_frame_get_shape (job->tracer->frame, target->resource);
  const SstFormat *format = get_depth_format (job, target);
  SstRegion region = { target->level,
                       job->where->x,
                       job->where->y,
                       target->layer,
                       1,
                       1,
                       1,
                       sst_shape_get_aspects (shape, target->level) & ~SST_ASPECT_COLOR };
  g_autoptr (GBytes) bytes = sst_replay_read (job->tracer->replay, target->resource, &region, error);
  gsize plane, place;

  if (bytes == NULL)
    return FALSE;
  plane = sst_format_get_size (format, region.width, region.height, region.depth);
  place = ((gsize) (target->layer - region.z) * region.height + job->where->y - region.y) * region.width +
          job->where->x - region.x;
  for (guint s = 0; s < job->n_samples; s++)
    {
      const guint8 *texel =
          (const guint8 *) g_bytes_get_data (bytes, NULL) + s * plane % g_bytes_get_size (bytes);
      double channels[4];

      sst_format_unpack (format, texel + place * format->size, channels);
      if (record == SST_RECORD_DEPTH_TARGET)
        samples[s].depth = channels[0];
      else
        samples[s].stencil = channels[1];
    }
  return TRUE;
}

static gboolean
has_test (Job *job, SstRecord record)
{
  return get_target (job, record, 0) != NULL &&
         sst_tracer_get_state (job->tracer, job->action, SST_GROUP_DEPTH_STENCIL,
                               record == SST_RECORD_DEPTH_TARGET ? GL_DEPTH_TEST : GL_STENCIL_TEST);
}

/* Gives the outputs of each sample's last writer. With `counting`, the stencil test is off, and the stencil
 * gets the number of fragments that failed the depth test after that one. */
static gboolean
run_tests (Job *job, gboolean counting, SstSample *samples, GError **error)
{
  gboolean tests_depth = has_test (job, SST_RECORD_DEPTH_TARGET);

  for (guint s = 0; s < job->n_samples; s++)
    samples[s] = (SstSample){ .stencil = NO_PASS };
  if ((tests_depth && !read_before (job, SST_RECORD_DEPTH_TARGET, samples, error)) ||
      (!counting && !read_before (job, SST_RECORD_STENCIL_TARGET, samples, error)) ||
      !begin_mirror (job, samples, error))
    return FALSE;
  if (!tests_depth)
    glDisable (GL_DEPTH_TEST);
  if (counting)
    {
      glEnable (GL_STENCIL_TEST);
      glStencilMask (0xff);
      glStencilFunc (GL_ALWAYS, 0, 0xff);
      glStencilOp (GL_KEEP, GL_INCR, GL_ZERO);
    }
  return end_mirror (job, samples, error);
}

/* The place of the fragment that wrote a sample last, or -1. Fragments that the count misses (they failed the
 * alpha or stencil test, or cover other samples) only put it earlier, so the outputs decide from there on. */
static int
find_sample_writer (Job *job, guint sample, guint n_failed, const SstSample *written)
{
  int fallback = -1;

  for (int place = job->order->len - 1; place >= 0; place--)
    {
      if (!is_counted (job, place, sample))
        continue;
      if (n_failed > 0)
        n_failed--;
      else if (compare_outputs (job, place, written, FALSE) != SST_MATCH_NONE &&
               !get_slot (job, place).discarded)
        return place;
      else if (fallback < 0 && !get_slot (job, place).discarded)
        fallback = place;
    }
  return fallback;
}

static gboolean
is_wanted (Job *job, guint place)
{
  SstInvocation id = get_slot (job, place).invocation;

  return (job->where->primitive == SST_WHERE_ANY || id.id[ID_PRIMITIVE] == job->where->primitive) &&
         (job->where->sample == SST_WHERE_ANY || id.id[ID_SAMPLE] == SST_ANY ||
          id.id[ID_SAMPLE] == job->where->sample);
}

/* Of the samples of one fragment, the first is preferred. */
static gboolean
is_later (Job *job, int place, int other)
{
  return other < 0 || (place > other && (get_slot (job, place).invocation.id[ID_SAMPLE] <=
                                             get_slot (job, other).invocation.id[ID_SAMPLE] ||
                                         get_slot (job, place).invocation.id[ID_PRIMITIVE] !=
                                             get_slot (job, other).invocation.id[ID_PRIMITIVE]));
}

/* Sets `writer` to -1 if no wanted fragment is left in the pixel. */
static gboolean
find_writer (Job *job, int *writer, GError **error)
{
  SstSample counted[SST_MAX_SAMPLES], tested[SST_MAX_SAMPLES];
  gboolean tests_stencil = has_test (job, SST_RECORD_STENCIL_TARGET);

  *writer = -1;
  if (!run_tests (job, TRUE, counted, error) || (tests_stencil && !run_tests (job, FALSE, tested, error)))
    return FALSE;
  for (guint s = 0; s < job->n_samples; s++)
    {
      const SstSample *written = tests_stencil ? &tested[s] : &counted[s];
      gboolean passed = !sst_sample_is_cleared (written) || (!tests_stencil && counted[s].stencil != NO_PASS);
      int place;

      if (!passed || (job->where->sample != SST_WHERE_ANY && (guint) job->where->sample != s))
        continue;
      place = find_sample_writer (
          job, s, tests_stencil && counted[s].stencil == NO_PASS ? 0 : counted[s].stencil, written);
      if (place >= 0 && is_wanted (job, place) && is_later (job, place, *writer))
        *writer = place;
    }
  return TRUE;
}

/* The wanted fragment that wrote last, or else ran last; or -1. */
static int
choose (Job *job, GError **doubt)
{
  guint n_wanted = 0;
  int last = -1, writer = -1;

  for (guint place = 0; place < job->order->len; place++)
    if (is_wanted (job, place))
      {
        n_wanted++;
        last = is_later (job, place, last) ? (int) place : last;
      }
  if (n_wanted > 1 && !job->keeps_tests)
    find_writer (job, &writer, doubt);
  return writer >= 0 ? writer : last;
}

static guint
count_before (Job *job, guint end, guint sample)
{
  guint n = 0;

  for (guint place = 0; place < end; place++)
    n += is_counted (job, place, sample);
  return n;
}

static guint
get_own_sample (Job *job, guint place)
{
  return job->n_samples > 1 ? MAX (get_slot (job, place).invocation.id[ID_SAMPLE], 0) % job->n_samples : 0;
}

static gboolean
shares_samples (Job *job, guint place)
{
  return job->n_samples > 1 && get_slot (job, place).invocation.id[ID_SAMPLE] == SST_ANY;
}

/* A fragment that covers only some samples is not known to have the same number at each. */
static SstMatch
check_survivor (Job *job, guint place, GError **error)
{
  guint own = get_own_sample (job, place), ordinal = count_before (job, place, own);
  gboolean shared = shares_samples (job, place);
  SstMatch match = SST_MATCH_NONE;

  for (guint back = 0; back <= (shared ? MIN (ordinal, MAX_OTHERS) : 0) && match == SST_MATCH_NONE; back++)
    {
      SstSample samples[SST_MAX_SAMPLES];

      if (!single_out (job, ordinal - back, samples, error))
        return SST_MATCH_NONE;
      for (guint s = 0; s < job->n_samples; s++)
        if (shared ? samples[s].stencil > ordinal - back
                   : s == own && samples[s].stencil == (count_before (job, job->order->len, s) & 0xff))
          match = sst_match_either (match, compare_outputs (job, place, &samples[s], TRUE));
    }
  return match;
}

/* The untouched shader discarded it too if all that it left at the pixel are the other fragments. */
static SstMatch
check_discard (Job *job, guint place, GError **error)
{
  guint own = get_own_sample (job, place), n_survivors = count_before (job, job->order->len, own),
        n_checked = 0;
  SstSample samples[SST_MAX_SAMPLES];

  if (!single_out (job, 0, samples, error))
    return SST_MATCH_NONE;
  for (guint s = 0; s < job->n_samples; s++)
    if ((s == own || shares_samples (job, place)) && samples[s].stencil != (n_survivors & 0xff))
      return shares_samples (job, place) && samples[s].stencil < n_survivors
          ? sst_unverified (error, _("Other fragments cover a part of the pixel, which hides whether the "
                                            "untouched shader discards this one."))
                            : SST_MATCH_NONE;
  for (guint other = 0; other < job->order->len && n_checked < MAX_OTHERS; other++)
    if (is_counted (job, other, own) && ++n_checked > 0 &&
        check_survivor (job, other, error) == SST_MATCH_NONE)
      return SST_MATCH_NONE;
  return SST_MATCH_EXACT;
}

static SstMatch
check (Job *job, guint place, GError **error)
{
  const SstReflection *reflection = job->subject->reflection;
  SstMatch match;

  if (get_slot (job, place).overflowed)
    return SST_MATCH_NONE;
  if (job->keeps_tests)
    return sst_unverified (error,
                           _("The shader has side effects after early tests, so its fragments cannot be "
                                    "compared one by one."));
  if (get_slot (job, place).discarded && !reflection->early_fragment_tests)
    match = check_discard (job, place, error);
  else
    match = check_survivor (job, place, error);
  return sst_tracer_add_stores (job->tracer, job->action, job->subject, match, TRUE, error);
}

static gboolean
check_place (Job *job, GError **error)
{
  const SstWhere *where = job->where;

  if (where->x >= job->layout.width || where->y >= job->layout.height)
    g_set_error (error, SST_ERROR, SST_ERROR_BAD_INPUT,
                 _("Pixel %u,%u is outside the image, which is %u × %u."), where->x, where->y,
                    job->layout.width, job->layout.height);
  else if (where->sample != SST_WHERE_ANY && (guint) where->sample >= job->n_samples)
    g_set_error (error, SST_ERROR, SST_ERROR_BAD_INPUT,
                 _("The target has no sample %d. Choose one below %u."), where->sample, job->n_samples);
  else
    return TRUE;
  return FALSE;
}

static void
explain_nothing (Job *job, GError **error)
{
  const SstWhere *where = job->where;

  if (job->order->len > 0 && where->primitive != SST_WHERE_ANY &&
      get_slot (job, 0).invocation.id[ID_PRIMITIVE] == SST_ANY)
    g_set_error (
        error, SST_ERROR, SST_ERROR_NOTHING,
        _("The fragments of action %d cannot tell which primitive they belong to. Leave the primitive out."),
           where->action);
  else if (job->order->len > 0)
    g_set_error (error, SST_ERROR, SST_ERROR_NOTHING,
                 _("That primitive or sample of action %d has no fragment at pixel %u,%u, but others do."),
                    where->action, where->x, where->y);
  else
    g_set_error (error, SST_ERROR, SST_ERROR_NOTHING,
                 _("No fragment of action %d ran at pixel %u,%u. Choose a pixel that it covers."),
                    where->action, where->x, where->y);
}

static SstTrace *
choose_and_check (Job *job, SstWhere *where, GError **error)
{
  g_autoptr (GError) doubt = NULL;
  int place = choose (job, &doubt);
  SstInvocation invocation;
  SstTrace *trace;
  SstMatch match;

  if (place < 0)
    {
      explain_nothing (job, error);
      return NULL;
    }
  trace = sst_tracer_decode (
      job->tracer, job->action, job->recording,
      job->recording->n_matches > job->order->len ? G_MAXUINT : g_array_index (job->order, guint, place),
      error);
  if (trace == NULL)
    return NULL;
  match = doubt == NULL ? check (job, place, &doubt) : SST_MATCH_NONE;
  sst_trace_set_verdict (trace, match, g_steal_pointer (&doubt));
  invocation = get_slot (job, place).invocation;
  where->primitive = invocation.id[ID_PRIMITIVE];
  if (invocation.id[ID_SAMPLE] != SST_ANY && job->n_samples > 1)
    where->sample = invocation.id[ID_SAMPLE];
  return trace;
}

SstTrace *
sst_tracer_trace_fragment (SstTracer *self, SstSubject *subject, SstWhere *where, GError **error)
{
  Job job = { self, subject, sst_frame_get_action (self->frame, where->action), where };
  SstRun run = { .select = { { where->x, where->y, SST_ANY, SST_ANY } } };
  g_autoptr (SstRecording) recording = NULL;
  SstTrace *trace;

  measure_targets (&job);
  if (!check_place (&job, error))
    return NULL;
  choose_color_formats (&job);
  job.keeps_tests = subject->reflection->early_fragment_tests && subject->reflection->has_side_effects &&
                    (has_test (&job, SST_RECORD_DEPTH_TARGET) || has_test (&job, SST_RECORD_STENCIL_TARGET));
  run.target_height = job.layout.height;
  if ((recording = sst_tracer_record (self, subject, &run, G_MAXUINT, run_instrumented, &job, error)) == NULL)
    return NULL;
  job.recording = recording;
  order_slots (&job);
  trace = choose_and_check (&job, where, error);
  g_array_unref (job.order);
  return trace;
}
