/* Linked statically, which keeps the hook out. */

int
main (void)
{
  return 0;
}
