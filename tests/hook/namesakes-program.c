#include <stdio.h>

#include "namesakes.h"

int
main (void)
{
  namesakes_print ();
  printf ("program: %d %g\n", glIsTexture (), glRotated (2.5));
  return 0;
}
