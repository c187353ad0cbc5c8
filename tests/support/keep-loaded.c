/* Preloaded in sanitized tests. LeakSanitizer reports what an unloaded driver had kept for itself, under no
 * name that leaks.supp could tell from ours. */

#include <dlfcn.h>

__attribute__ ((visibility ("default"))) int
dlclose (void *handle)
{
  return 0;
}
