#include "config.h"

#include "app/sst-wording.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "debugger/sst-describe.h"

#define BRIEF_LENGTH 60

static void
append_scalar (GString *text, SstValue *value)
{
  g_autofree char *exact = sst_value_to_string (value);
  SstBase base = sst_value_get_type (value)->base;
  char rounded[G_ASCII_DTOSTR_BUF_SIZE];
  double number;

  if ((base != SST_BASE_FLOAT && base != SST_BASE_DOUBLE) || strlen (exact) <= strlen ("-0.1234"))
    {
      g_string_append (text, exact);
      return;
    }

  number = sst_value_get_double (value);
  g_ascii_formatd (rounded, sizeof rounded, fabs (number) >= 999.5 && fabs (number) < 1e6 ? "%.1f" : "%#.4g",
                   number);
  g_string_append (text, rounded);
}

static void
append_value (GString *text, SstValue *value)
{
  const SstType *type = sst_value_get_type (value);
  const char *brackets = type->base == SST_BASE_STRUCT ? "{}" : type->base == SST_BASE_ARRAY ? "[]" : "()";
  guint n_children = sst_value_get_n_children (value);

  if (n_children == 0)
    {
      append_scalar (text, value);
      return;
    }

  g_string_append_c (text, brackets[0]);
  for (guint i = 0; i < n_children; i++)
    {
      g_autoptr (SstValue) child = sst_value_dup_child (value, i);

      if (i > 0)
        g_string_append (text, ", ");
      if (text->len > BRIEF_LENGTH)
        {
          g_string_append (text, "…");
          break;
        }
      if (type->base == SST_BASE_STRUCT)
        g_string_append_printf (text, "%s: ", sst_value_get_name (child));
      append_value (text, child);
    }
  g_string_append_c (text, brackets[1]);
}

char *
sst_word_value (SstValue *value)
{
  GString *text = g_string_new (NULL);

  append_value (text, value);
  return g_string_free (text, FALSE);
}

char *
sst_word_value_exactly (SstValue *value)
{
  g_autofree char *text = sst_describe_value (value);

  return g_strdup_printf ("%s %s = %s", sst_value_get_type (value)->name, sst_value_get_name (value), text);
}

gboolean
sst_word_color (SstValue *value, GdkRGBA *color)
{
  float rgba[4];

  if (!sst_describe_color (value, rgba))
    return FALSE;
  *color = (GdkRGBA){ rgba[0], rgba[1], rgba[2], rgba[3] };
  return TRUE;
}

const char *
sst_word_stage (SstStage stage)
{
  /* Translators: these are the stages of a graphics pipeline, each with a shader of its own. */
  static const char *const names[SST_N_STAGES] = {
    N_("Vertex"),
        N_("Tessellation Control"),
            N_("Tessellation Evaluation"),
                N_("Geometry"),
                    N_("Fragment"),
                        N_("Compute"),
                    };

  return _(names[stage]);
}

char *
sst_word_replay_check (SstSession *session)
{
  guint n = sst_session_get_n_differing (session);

  switch (sst_session_get_replay_check (session))
    {
    case SST_REPLAY_PENDING:
      return g_strdup (_("The frame is being replayed, to compare it with the program’s own image."));
    case SST_REPLAY_MATCHES:
      return g_strdup (_("The replayed frame equals the program’s own image, bit for bit."));
    case SST_REPLAY_DIFFERS:
      return g_strdup_printf (
          ngettext ("The replay differs from the program’s own image in %u pixel. Traces show the replay’s "
                    "values, which may not be the program’s.",
                    "The replay differs from the program’s own image in %u pixels. Traces show the replay’s "
                    "values, which may not be the program’s.",
                    n),
          n);
    case SST_REPLAY_NO_IMAGE:
      return g_strdup (_("The frame drew no picture, so there is nothing to compare its replay with."));
    case SST_REPLAY_FAILED:
    default:
      return g_strdup (
          _("The replay did not finish, so it has not been compared with the program’s own image."));
    }
}

char *
sst_word_program (const SstLaunch *launch)
{
  return g_filename_display_basename (launch->argv[0]);
}
