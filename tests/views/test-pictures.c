#include <math.h>

#include "debugger/sst-inspector.h"
#include "debugger/sst-thumbnails.h"
#include "views.h"

static guint32
find_labelled (const char *label)
{
  const SstFrame *frame = sst_session_get_frame (session);

  for (guint32 id = 1; id <= frame->resources->len; id++)
    if (strstr (sst_frame_get_string (frame, sst_frame_get_resource (frame, id)->label), label) != NULL)
      return id;
  g_assert_not_reached ();
}

static double
get_channel (const SstImage *image, guint x, guint y, guint channel)
{
  double pixel[4];

  g_assert_nonnull (image);
  sst_image_get_pixel (image, x, y, pixel);
  return pixel[channel];
}

static void
test_texels (void)
{
  static const struct
  {
    const char *label;
    guint action, level, layer, sample, x, y, channel;
    double value; /* NaN if there is no such picture. */
  } cases[] = {
    { "Shadow", DRAW_SHADOW, .x = 2, .value = 0.25 },
    { "Shadow", DRAW_SHADOW, .x = 2, .channel = 1, .value = 9 },
    { "Shadow", DRAW_RIGHT, .x = 12, .channel = 1, .value = 7 },
    { "Shadow", CLEAR_SHADOW, .x = 2, .value = 1 },
    { "Samples", DRAW_SAMPLE, .sample = 2, .value = 1 },
    { "Samples", DRAW_SAMPLE, .sample = 3, .value = 0 },
    { "Samples", DRAW_SAMPLE, .value = 64 / 255.0 },
    { "Samples", DRAW_SAMPLE, .sample = 5, .value = NAN },
    { "Numbers", DRAW_LEFT, .level = 1, .layer = 2, .x = 1, .value = -16777217 },
    { "Numbers", DRAW_LEFT, .level = 2, .value = NAN },
    { "Numbers", DRAW_LEFT, .layer = 3, .value = NAN },
    { "Sky", DRAW_LEFT, .layer = 3, .y = 1, .value = 1234.5678f },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      SstPicture picture = { find_labelled (cases[i].label), cases[i].level, cases[i].layer,
                             .sample = cases[i].sample };
      g_autoptr (GAsyncResult) result = NULL;
      g_autoptr (SstImage) image = NULL;

      sst_session_read_picture_async (session, cases[i].action, &picture, NULL, sst_test_store_result,
                                      &result);
      image = sst_session_read_finish (sst_test_await (&result), NULL, NULL);
      if (isnan (cases[i].value))
        g_assert_null (image);
      else
        g_assert_cmpfloat (get_channel (image, cases[i].x, cases[i].y, cases[i].channel), ==, cases[i].value);
    }
}

static void
test_footprints (void)
{
  static const guint actions[] = { DRAW_SHADOW, DRAW_LEFT, DRAW_RIGHT };
  g_autoptr (GAsyncResult) verified = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      g_autoptr (GAsyncResult) result = NULL;
      g_autoptr (SstImage) mask = NULL;

      sst_session_read_footprint_async (session, actions[i], NULL, sst_test_store_result, &result);
      mask = sst_session_read_finish (sst_test_await (&result), NULL, NULL);
      for (guint x = 0; x < 16; x++)
        g_assert_cmpfloat (get_channel (mask, x, 5, 0), ==, (x >= 8) == (actions[i] == DRAW_RIGHT));
    }

  /* Looking has changed nothing. */
  sst_session_verify_async (session, sst_test_store_result, &verified);
  g_assert_true (sst_session_verify_finish (session, sst_test_await (&verified), NULL));
  g_assert_cmpint (sst_session_get_replay_check (session), ==, SST_REPLAY_MATCHES);
}

static void
note_ready (GString *order, guint action)
{
  g_string_append_printf (order, "%u", action);
}

static void
test_thumbnails (void)
{
  g_autoptr (SstThumbnails) thumbnails = sst_thumbnails_new (sst_session_get_frame (session), 4);
  g_autoptr (GString) order = g_string_new (NULL);

  g_signal_connect_swapped (thumbnails, "ready", G_CALLBACK (note_ready), order);
  for (guint action = N_ACTIONS; action-- > 0;)
    sst_thumbnails_hold (thumbnails, action);
  sst_thumbnails_release (thumbnails, CLEAR_WINDOW);
  sst_test_wait_until (order->len == N_ACTIONS - 1);
  g_assert_cmpstr (order->str, ==, "0123467");
  g_assert_null (sst_thumbnails_get (thumbnails, COMPUTE));
  g_assert_cmpuint (sst_thumbnails_get (thumbnails, DRAW_LEFT)->width, ==, 4);
  g_assert_cmpfloat (get_channel (sst_thumbnails_get (thumbnails, DRAW_LEFT), 3, 0, 0), ==, 0);
  g_assert_cmpfloat (get_channel (sst_thumbnails_get (thumbnails, DRAW_RIGHT), 3, 0, 0), ==, 1);
  g_assert_cmpfloat (get_channel (sst_thumbnails_get (thumbnails, DRAW_SHADOW), 0, 0, 0), ==, 0);
}

static void
test_look (void)
{
  static const float pixels[4][4] = {
    { -2, 50, 0, 1 }, { 6, 0, 0, 1 }, { INFINITY, 0, 0, 1 }, { NAN, 0, 0, 1 }
  };
  static const guint8 expected[] = { 255, 255, 255, 255, 255, 0, 255, 255, 0, 0, 0, 255, 255, 255, 255, 255 };
  g_autoptr (SstImage) image =
      sst_image_new (2, 2, SST_IMAGE_FLOAT, g_bytes_new_static (pixels, sizeof pixels));
  g_autoptr (SstImage) shown = NULL;
  SstLook look = { SST_CHANNELS_RED, .flipped = TRUE };

  sst_look_fit (&look, image);
  g_assert_cmpfloat (look.black, ==, -2);
  g_assert_cmpfloat (look.white, ==, 6);
  shown = sst_look_apply (&look, image);
  g_assert_cmpmem (g_bytes_get_data (shown->pixels, NULL), g_bytes_get_size (shown->pixels), expected,
                   sizeof expected);
}

static void
test_difference (void)
{
  g_autoptr (SstTestRun) run = sst_test_cli ("verify", spoilt_path, "--json");
  g_autoptr (JsonNode) answer = sst_test_run_parse (run);
  g_autofree char *text = json_to_string (answer, FALSE);

  /* The missing triangle has its corners at 8,16 and 16,0 and 16,16. */
  sst_test_run_expect (run, 1, "The difference lies within 8,1 to 15,15. It starts with action 7.");
  g_assert_nonnull (
      strstr (text, "\"differing\":64,\"bounds\":[8,1,8,15],\"first_action\":7,\"last_action\":7"));
}

void
add_picture_tests (void)
{
  g_test_add_func ("/pictures/texels", test_texels);
  g_test_add_func ("/pictures/footprints", test_footprints);
  g_test_add_func ("/pictures/thumbnails", test_thumbnails);
  g_test_add_func ("/pictures/look", test_look);
  g_test_add_func ("/pictures/difference", test_difference);
}
