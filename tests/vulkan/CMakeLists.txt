# The library needs only Vulkan's headers. Its tests draw, so they need the loader and a GLSL compiler too.
find_package(Vulkan REQUIRED)
target_link_libraries(tenon_device_tests PRIVATE
  Vulkan::Vulkan glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
