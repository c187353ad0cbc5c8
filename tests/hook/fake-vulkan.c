/* Stands in for the Vulkan loader, which is known by its name. */

__attribute__ ((visibility ("default"))) int fake_vulkan_status;
