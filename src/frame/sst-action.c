#include "frame/sst-action.h"

const char *
sst_action_kind_get_name (SstActionKind kind)
{
  static const char *const names[SST_N_ACTION_KINDS] = {
    [SST_ACTION_DRAW] = "draw", [SST_ACTION_CLEAR] = "clear",   [SST_ACTION_BLIT] = "blit",
    [SST_ACTION_COPY] = "copy", [SST_ACTION_MIPMAP] = "mipmap", [SST_ACTION_DISPATCH] = "dispatch",
  };

  return names[kind];
}
