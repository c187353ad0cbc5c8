/* A session file is a header and one zstd frame, with a checksum, around the frame's flat form. */

#include "config.h"

#include "frame/sst-frame-io.h"

#include <glib/gi18n-lib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "common/sst-error.h"
#include "frame/sst-frame-private.h"

#define MAGIC "\211shaderstep\n"
#define FORMAT_VERSION 1
#define MAX_CONTENT_SIZE (G_GUINT64_CONSTANT (16) << 30)

typedef struct
{
  char magic[sizeof MAGIC - 1];
  guint32 version;
} Header;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ZSTD_CCtx, ZSTD_freeCCtx)

static gboolean
check_size (guint64 size, const char *name, GError **error)
{
  g_autofree char *limit = NULL;

  if (size <= MAX_CONTENT_SIZE)
    return TRUE;
  limit = g_format_size_full (MAX_CONTENT_SIZE, G_FORMAT_SIZE_IEC_UNITS);
  g_set_error (error, SST_ERROR, SST_ERROR_BAD_INPUT,
               _("The frame in “%s” is over the limit of %s."), name, limit);
  return FALSE;
}

static void *
allocate (gsize size, const char *name, GError **error)
{
  void *memory = g_try_malloc (MAX (size, 1));

  if (memory == NULL)
    g_set_error (error, SST_ERROR, SST_ERROR_FAILED,
                 _("There is not enough memory for the frame in “%s”."), name);
  return memory;
}

static gboolean
compress_piece (
    ZSTD_CCtx *zstd, ZSTD_outBuffer *output, GBytes *piece, ZSTD_EndDirective directive, GError **error)
{
  ZSTD_inBuffer input = { g_bytes_get_data (piece, NULL), g_bytes_get_size (piece), 0 };
  gsize left;

  do
    left = ZSTD_compressStream2 (zstd, output, &input, directive);
  while (!ZSTD_isError (left) && (directive == ZSTD_e_end ? left > 0 : input.pos < input.size));

  if (ZSTD_isError (left))
    g_set_error (error, SST_ERROR, SST_ERROR_FAILED,
                 _("The frame could not be compressed: %s"), ZSTD_getErrorName (left));
  return !ZSTD_isError (left);
}

static GBytes *
compress (GPtrArray *pieces, const char *name, GCancellable *cancellable, GError **error)
{
  const Header header = { MAGIC, FORMAT_VERSION };
  g_autoptr (ZSTD_CCtx) zstd = ZSTD_createCCtx ();
  g_autofree char *data = NULL;
  ZSTD_outBuffer output = { .pos = sizeof header };
  gsize size = 0;

  for (guint i = 0; i < pieces->len; i++)
    size += g_bytes_get_size (g_ptr_array_index (pieces, i));
  output.size = sizeof header + ZSTD_compressBound (size);
  if (!check_size (size, name, error))
    return NULL;
  output.dst = data = allocate (output.size, name, error);
  if (data == NULL)
    return NULL;

  memcpy (data, &header, sizeof header);
  ZSTD_CCtx_setPledgedSrcSize (zstd, size);
  ZSTD_CCtx_setParameter (zstd, ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setParameter (zstd, ZSTD_c_nbWorkers, g_get_num_processors ());
  for (guint i = 0; i < pieces->len; i++)
    if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
        !compress_piece (zstd, &output, g_ptr_array_index (pieces, i),
                         i + 1 < pieces->len ? ZSTD_e_continue : ZSTD_e_end, error))
      return NULL;
  return g_bytes_new_take (g_steal_pointer (&data), output.pos);
}

gboolean
sst_session_file_save (
    GFile *file, const SstFrame *frame, GVariant *user_state, GCancellable *cancellable, GError **error)
{
  g_autofree char *name = g_file_get_parse_name (file);
  GFileType type = g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, cancellable);
  g_autoptr (GPtrArray) pieces = sst_frame_flatten (frame, user_state);
  g_autoptr (GBytes) contents = NULL;

  /* The file is replaced by a rename, which must not hit a device or a pipe. */
  if (g_file_peek_path (file) == NULL || (type != G_FILE_TYPE_UNKNOWN && type != G_FILE_TYPE_REGULAR))
    {
      g_set_error (error, SST_ERROR, SST_ERROR_BAD_INPUT,
                   _("“%s” is not an ordinary file. Choose another name."), name);
      return FALSE;
    }

  contents = compress (pieces, name, cancellable, error);
  return contents != NULL &&
         g_file_set_contents_full (g_file_peek_path (file), g_bytes_get_data (contents, NULL),
                                   g_bytes_get_size (contents), G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

static gboolean
fail_cut_off (const char *name, GError **error)
{
  g_set_error (error, SST_ERROR, SST_ERROR_BAD_INPUT,
               _("The session “%s” is cut off. Get a whole copy of it."), name);
  return FALSE;
}

/* The header is read first, so that a large file of another kind is refused at once. */
static gboolean
check_header (GFile *file, const char *name, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFileInputStream) stream = NULL;
  g_autoptr (GError) cause = NULL;
  Header header;
  gsize size;

  stream = g_file_read (file, cancellable, &cause);
  if (stream == NULL ||
      !g_input_stream_read_all (G_INPUT_STREAM (stream), &header, sizeof header, &size, cancellable, &cause))
    {
      if (!g_cancellable_set_error_if_cancelled (cancellable, error))
        g_set_error_literal (error, SST_ERROR, SST_ERROR_BAD_INPUT, cause->message);
      return FALSE;
    }

  if (size == 0 || memcmp (header.magic, MAGIC, MIN (size, sizeof header.magic)) != 0)
    {
      g_set_error (error, SST_ERROR, SST_ERROR_BAD_INPUT,
                   _("“%s” is not a shaderstep session. Make one by capturing a frame and saving it."),
                      name);
      return FALSE;
    }
  if (size < sizeof header)
    return fail_cut_off (name, error);
  if (header.version > FORMAT_VERSION)
    {
      g_set_error (error, SST_ERROR, SST_ERROR_BAD_INPUT,
                   _("The session “%s” has the newer format %u. Update shaderstep to open it."), name,
                      header.version);
      return FALSE;
    }
  return TRUE;
}

static GBytes *
decompress (GBytes *contents, const char *name, GError **error)
{
  gsize packed_size = g_bytes_get_size (contents) - MIN (g_bytes_get_size (contents), sizeof (Header));
  const char *packed = g_bytes_get_region (contents, 1, sizeof (Header), packed_size);
  gsize result = ZSTD_findFrameCompressedSize (packed, packed_size);
  g_autofree char *data = NULL;

  if (ZSTD_getErrorCode (result) == ZSTD_error_srcSize_wrong)
    {
      fail_cut_off (name, error);
      return NULL;
    }

  if (!ZSTD_isError (result))
    {
      guint64 size = ZSTD_getFrameContentSize (packed, packed_size);

      data = check_size (size, name, error) ? allocate (size, name, error) : NULL;
      if (data == NULL)
        return NULL;
      result = ZSTD_decompress (data, size, packed, packed_size);
    }

  if (ZSTD_isError (result))
    {
      g_set_error (error, SST_ERROR, SST_ERROR_BAD_INPUT,
                   _("The session “%s” is corrupt (%s). Get another copy of it."), name,
                      ZSTD_getErrorName (result));
      return NULL;
    }
  return g_bytes_new_take (g_steal_pointer (&data), result);
}

SstFrame *
sst_session_file_load (GFile *file, GVariant **user_state, GCancellable *cancellable, GError **error)
{
  g_autofree char *name = g_file_get_parse_name (file);
  g_autoptr (GBytes) contents = NULL;
  g_autoptr (GBytes) flat = NULL;

  if (!check_header (file, name, cancellable, error))
    return NULL;
  contents = g_file_load_bytes (file, cancellable, NULL, error);
  flat = contents != NULL ? decompress (contents, name, error) : NULL;
  return flat != NULL ? sst_frame_new_from_flat (flat, user_state, error) : NULL;
}
