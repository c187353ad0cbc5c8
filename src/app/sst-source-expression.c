#include "app/sst-source-tools.h"

static gboolean
is_word (char character)
{
  return g_ascii_isalnum (character) || character == '_';
}

/* From one of a pair of brackets to the other, or -1. */
static int
match_bracket (const char *text, int at, const char *pair, int direction)
{
  for (int depth = 0; at >= 0 && text[at] != '\0'; at += direction)
    {
      depth += (text[at] == pair[0]) - (text[at] == pair[1]);
      if (depth == 0)
        return at;
    }
  return -1;
}

static int
find_start (const char *text, int at)
{
  for (int open;; at--)
    {
      while (at > 0 && is_word (text[at - 1]))
        at--;
      if (at < 2 || text[at - 1] != '.')
        return at;
      while (at > 1 && text[at - 2] == ']' && (open = match_bracket (text, at - 2, "[]", -1)) >= 0)
        at = open + 1;
    }
}

static int
find_end (const char *text, int at)
{
  int next, close;

  while (is_word (text[at]))
    at++;
  next = at + strspn (text + at, " \t");
  close = text[next] == '(' ? match_bracket (text, next, "()", 1) : -1;
  return close >= 0 ? close + 1 : at;
}

char *
sst_source_dup_expression (const GtkTextIter *iter)
{
  GtkTextBuffer *buffer = gtk_text_iter_get_buffer (iter);
  int at = gtk_text_iter_get_line_index (iter), start;
  g_autofree char *text = NULL;
  GtkTextIter first, last;

  if (gtk_text_buffer_get_selection_bounds (buffer, &first, &last) &&
      gtk_text_iter_compare (&first, iter) <= 0 && gtk_text_iter_compare (iter, &last) <= 0)
    return g_strdelimit (gtk_text_iter_get_slice (&first, &last), "\r\n", ' ');
  if (gtk_source_buffer_iter_has_context_class (GTK_SOURCE_BUFFER (buffer), iter, "comment"))
    return NULL;

  first = last = *iter;
  gtk_text_iter_set_line_offset (&first, 0);
  gtk_text_iter_forward_line (&last);
  text = gtk_text_iter_get_slice (&first, &last);
  at -= at > 0 && !is_word (text[at]);
  start = find_start (text, at);
  if (!is_word (text[at]) || !is_word (text[start]) || g_ascii_isdigit (text[start]))
    return NULL;
  return g_strndup (text + start, find_end (text, at) - start);
}
