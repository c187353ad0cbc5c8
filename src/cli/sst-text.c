#include "cli/sst-text.h"

#include <stdio.h>

static gboolean
is_directional (gunichar c)
{
  return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

char *
sst_text_escape (const char *text, gboolean keep_newlines)
{
  GString *escaped = g_string_sized_new (strlen (text));

  while (*text != '\0')
    {
      gunichar c = (guchar) *text < 0x80 ? (guchar) *text : g_utf8_get_char_validated (text, -1);
      gboolean is_layout = c == '\t' || (keep_newlines && (c == '\n' || (c == '\r' && text[1] == '\n')));

      if (!g_unichar_validate (c))
        {
          g_string_append_printf (escaped, "\\x%02x", (guchar) *text++);
          continue;
        }

      if (is_layout || !(g_unichar_iscntrl (c) || is_directional (c)))
        g_string_append_unichar (escaped, c);
      else
        g_string_append_printf (escaped, c < 0x80 ? "\\x%02x" : "\\u%04x", c);
      text = g_utf8_next_char (text);
    }
  return g_string_free (escaped, FALSE);
}

G_GNUC_PRINTF (3, 0)
static void
write_line (FILE *stream, const char *prefix, const char *format, va_list arguments)
{
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  g_autofree char *escaped = sst_text_escape (text, stream == stderr);

  fprintf (stream, "%s%s\n", prefix, escaped);
}

void
sst_text_print (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  write_line (stdout, "", format, arguments);
  va_end (arguments);
}

void
sst_text_complain (const char *format, ...)
{
  va_list arguments;

  fflush (stdout);
  va_start (arguments, format);
  write_line (stderr, "shaderstep-cli: ", format, arguments);
  va_end (arguments);
}
