#pragma once

#pragma GCC visibility push(default)

extern int (*glIsTexture) (void);
extern int (*glIsBuffer) (void);
double glRotated (double angle);
void namesakes_print (void);

#pragma GCC visibility pop
