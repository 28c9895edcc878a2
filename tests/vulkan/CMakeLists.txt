# The library needs only Vulkan's headers. Its tests draw, so they need the loader and a GLSL compiler too.
find_package(Vulkan REQUIRED)
target_link_libraries(tenon_device_tests PRIVATE
  Vulkan::Vulkan glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
if(TENON_SANITIZE)
  # glslang is built without RTTI, which this check needs.
  set_source_files_properties(vulkan_test.cpp hlsl_test.cpp TARGET_DIRECTORY tenon_device_tests
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()
