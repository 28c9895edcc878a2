# Finds an implementation of webgpu.h and defines WebGPU::WebGPU. Set WebGPU_ROOT to choose one.
find_path(WebGPU_INCLUDE_DIR webgpu.h PATH_SUFFIXES include/webgpu webgpu)
find_library(WebGPU_LIBRARY NAMES wgpu_native webgpu_dawn)
mark_as_advanced(WebGPU_INCLUDE_DIR WebGPU_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(WebGPU REQUIRED_VARS WebGPU_LIBRARY WebGPU_INCLUDE_DIR)

if(WebGPU_FOUND AND NOT TARGET WebGPU::WebGPU)
  add_library(WebGPU::WebGPU UNKNOWN IMPORTED)
  set_target_properties(WebGPU::WebGPU PROPERTIES
    IMPORTED_LOCATION "${WebGPU_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${WebGPU_INCLUDE_DIR}")
endif()
