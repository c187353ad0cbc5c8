/* Links Vulkan and no GL. */

extern int fake_vulkan_status;

int
main (void)
{
  return fake_vulkan_status;
}
