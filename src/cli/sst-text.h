#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Output for people, always in UTF-8. Programs and files choose much of it, so whatever a terminal would act
 * on is escaped: control characters other than tabs, changes of writing direction, and bytes that are not
 * UTF-8. */

char *sst_text_escape (const char *text, gboolean keep_newlines);

/* One line on standard output. */
void sst_text_print (const char *format, ...) G_GNUC_PRINTF (1, 2);
/* A message on standard error, after the program's name. */
void sst_text_complain (const char *format, ...) G_GNUC_PRINTF (1, 2);

G_END_DECLS
