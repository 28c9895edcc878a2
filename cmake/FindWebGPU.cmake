# Finds an implementation of webgpu.h and defines WebGPU::WebGPU. Set WebGPU_ROOT to choose one.
# An installed tenon names its own copy in TENON_BUNDLED_WEBGPU.
include(FindPackageHandleStandardArgs)
if(EMSCRIPTEN)
  find_package_handle_standard_args(WebGPU REQUIRED_VARS TENON_WEBGPU_PORT)
  if(WebGPU_FOUND AND NOT TARGET WebGPU::WebGPU)
    add_library(WebGPU::WebGPU INTERFACE IMPORTED)
    target_compile_options(WebGPU::WebGPU INTERFACE --use-port=${TENON_WEBGPU_PORT})
    target_link_options(WebGPU::WebGPU INTERFACE --use-port=${TENON_WEBGPU_PORT})
  endif()
  return()
endif()

find_path(WebGPU_INCLUDE_DIR webgpu.h HINTS ${TENON_BUNDLED_WEBGPU} PATH_SUFFIXES include/webgpu include webgpu)
find_library(WebGPU_LIBRARY NAMES wgpu_native webgpu_dawn HINTS ${TENON_BUNDLED_WEBGPU} PATH_SUFFIXES lib)
mark_as_advanced(WebGPU_INCLUDE_DIR WebGPU_LIBRARY)

find_package_handle_standard_args(WebGPU REQUIRED_VARS WebGPU_LIBRARY WebGPU_INCLUDE_DIR)

if(WebGPU_FOUND AND NOT TARGET WebGPU::WebGPU)
  if(WebGPU_LIBRARY MATCHES "\\.so$")
    # wgpu-native has no SONAME. Linked by its path, it would be looked for only there at run time.
    add_library(WebGPU::WebGPU SHARED IMPORTED)
    set_target_properties(WebGPU::WebGPU PROPERTIES IMPORTED_NO_SONAME ON)
  else()
    add_library(WebGPU::WebGPU UNKNOWN IMPORTED)
  endif()
  set_target_properties(WebGPU::WebGPU PROPERTIES
    IMPORTED_LOCATION "${WebGPU_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${WebGPU_INCLUDE_DIR}")
endif()
