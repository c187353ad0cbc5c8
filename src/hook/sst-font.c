/* glXUseXFont fills its display lists inside the driver, where capture cannot copy them. So the same lists
 * are compiled here first, from the same glyphs, and the driver then replaces them with its own. */

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include "gl/sst-gl.h"
#include "hook/sst-hook-private.h"

static const XCharStruct *
find_glyph (const XFontStruct *font, guint code)
{
  guint row = code >> 8, column = code & 0xff;
  guint n_columns = font->max_char_or_byte2 - font->min_char_or_byte2 + 1;

  if (row < font->min_byte1 || row > font->max_byte1 || column < font->min_char_or_byte2 ||
      column > font->max_char_or_byte2)
    return NULL;
  if (font->per_char == NULL)
    return &font->min_bounds;
  return &font->per_char[(row - font->min_byte1) * n_columns + column - font->min_char_or_byte2];
}

/* Rows of whole bytes from the bottom up, with the leftmost pixel in the highest bit. */
static guint8 *
read_glyph (Display *display, Font font, guint code, const XCharStruct *glyph, int width, int height)
{
  Pixmap pixmap = SST_FIND (XCreatePixmap) (display, DefaultRootWindow (display), width, height, 1);
  GC gc = SST_FIND (XCreateGC) (display, pixmap, GCFont | GCForeground, &(XGCValues){ .font = font });
  gsize stride = (width + 7) / 8;
  guint8 *bits = g_malloc0_n (height, stride);
  XImage *image;

  SST_FIND (XFillRectangle) (display, pixmap, gc, 0, 0, width, height);
  SST_FIND (XSetForeground) (display, gc, 1);
  SST_FIND (XDrawString16)
  (display, pixmap, gc, -glyph->lbearing, glyph->ascent, &(XChar2b){ code >> 8, code }, 1);
  image = SST_FIND (XGetImage) (display, pixmap, 0, 0, width, height, 1, XYPixmap);
  for (int y = 0; image != NULL && y < height; y++)
    for (int x = 0; x < width; x++)
      bits[y * stride + x / 8] |= (XGetPixel (image, x, height - 1 - y) != 0) << (7 - x % 8);

  if (image != NULL)
    XDestroyImage (image);
  SST_FIND (XFreeGC) (display, gc);
  SST_FIND (XFreePixmap) (display, pixmap);
  return bits;
}

static void
compile_glyph (SstContext *context, Display *display, const XFontStruct *font, guint code, guint list)
{
  const XCharStruct *glyph = find_glyph (font, code), *box = glyph ?: &font->max_bounds;
  int width = box->rbearing - box->lbearing, height = box->ascent + box->descent;
  gboolean has_ink = glyph != NULL && width > 0 && height > 0;
  g_autofree guint8 *bits = has_ink ? read_glyph (display, font->fid, code, glyph, width, height) : NULL;
  SstCall calls[] = {
    { SST_FN_glNewList, .arguments = { { .u = list }, { .u = GL_COMPILE } } },
    { SST_FN_glBitmap, .arguments = { { .i = has_ink ? width : 0 },
                                      { .i = has_ink ? height : 0 },
                                      { .f = -box->lbearing },
                                      { .f = box->descent - 1 },
                                      { .f = box->width },
                                      { .f = 0 },
                                      { .p = bits } } },
    { SST_FN_glEndList },
  };

  for (guint i = 0; i < G_N_ELEMENTS (calls); i++)
    sst_context_call (context, NULL, &calls[i], 0);
}

void
sst_font_copy_lists (SstContext *context, void *display, const SstCall *call)
{
  static const GLenum zeroed[] = { GL_UNPACK_LSB_FIRST, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS,
                                   GL_UNPACK_SKIP_ROWS };
  const SstArgument *arguments = call->arguments;
  XFontStruct *font = SST_FIND (XQueryFont) (display, arguments[0].u);

  if (font == NULL)
    return;

  glPushClientAttrib (GL_CLIENT_PIXEL_STORE_BIT);
  glPixelStorei (GL_UNPACK_ALIGNMENT, 1);
  for (guint i = 0; i < G_N_ELEMENTS (zeroed); i++)
    glPixelStorei (zeroed[i], 0);
  for (gint64 i = 0; i < arguments[2].i; i++)
    compile_glyph (context, display, font, arguments[1].i + i, arguments[3].i + i);
  glPopClientAttrib ();
  SST_FIND (XFreeFontInfo) (NULL, font, 1);
}
