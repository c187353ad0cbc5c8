/* A debugger for a test to kill. It pauses the program in its arguments, says so, and waits. */

#include <stdio.h>
#include <unistd.h>

#include "debugger/sst-target.h"

int
main (int argc, char **argv)
{
  SstLaunch launch = { (const char *const *) argv + 1, .capture_output = TRUE };
  g_autoptr (SstTarget) target = NULL;

  /* The test kills this whole process group. */
  setsid ();
  target = sst_target_launch (&launch, NULL);
  sst_target_pause (target);
  while (sst_target_get_state (target) != SST_TARGET_PAUSED)
    g_main_context_iteration (NULL, TRUE);

  puts ("paused");
  fflush (stdout);
  while (sst_target_get_state (target) != SST_TARGET_EXITED)
    g_main_context_iteration (NULL, TRUE);
  return 1;
}
