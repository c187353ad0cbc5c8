/* A loader's variables and an unrelated function, all with names of GL's. */

#include <stdio.h>

#include "namesakes.h"

static int
answer (void)
{
  return 42;
}

int (*glIsTexture) (void) = answer;
int (*glIsBuffer) (void);

double
glRotated (double angle)
{
  return angle * 2;
}

__attribute__ ((constructor)) static void
load (void)
{
  glIsBuffer = answer;
}

void
namesakes_print (void)
{
  printf ("library: %d %d %g\n", glIsTexture (), glIsBuffer (), glRotated (1.5));
}
