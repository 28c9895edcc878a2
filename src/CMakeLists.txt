set(components)

# Defines tenon::NAME from every source file in the given folders.
macro(tenon_add_library name)
  set(patterns ${ARGN})
  list(TRANSFORM patterns APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(tenon_${name} STATIC ${sources})
  add_library(tenon::${name} ALIAS tenon_${name})
  set_target_properties(tenon_${name} PROPERTIES EXPORT_NAME ${name})
  if(NOT EMSCRIPTEN)
    set_target_properties(tenon_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  target_compile_options(tenon_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  tenon_configure_target(tenon_${name})
  tenon_compile_by_folder(tenon_${name})
  target_link_libraries(tenon_${name} PRIVATE fmt::fmt)
  list(APPEND components ${name})
endmacro()

tenon_add_library(core base layout vertex shader pack wgsl wgsl/wesl emit fit)
target_include_directories(tenon_core PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# TENON_FIELDS needs the standard preprocessor.
target_compile_options(tenon_core PUBLIC $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
target_link_libraries(tenon_core PRIVATE hwy::hwy Threads::Threads)
if(EMSCRIPTEN)
  target_compile_options(tenon_core PUBLIC -fwasm-exceptions -msimd128)
  # The readers recurse, and Emscripten's own 64 KiB would overflow unnoticed.
  target_link_options(tenon_core PUBLIC -fwasm-exceptions -sSTACK_SIZE=${TENON_STACK_SIZE})
endif()
# The kernels count on the vectoriser, and on a product and a sum being rounded apart unless they ask otherwise.
set_property(SOURCE pack/vertex_kernels.cpp pack/index_kernels.cpp PROPERTY COMPILE_OPTIONS
  "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-ffp-contract=off;-fno-trapping-math;$<$<NOT:$<CONFIG:Debug>>:-O3>>")

tenon_add_library(load load)
target_link_libraries(tenon_load PUBLIC tenon::core)

if(spirv_cross_core_FOUND)
  tenon_add_library(spirv spirv)
  target_link_libraries(tenon_spirv PUBLIC tenon::core PRIVATE spirv-cross-core)
  target_link_libraries(tenon_load PUBLIC tenon::spirv)
  target_compile_definitions(tenon_load PRIVATE TENON_HAS_SPIRV)
endif()

if(spirv_cross_core_FOUND AND glslang_FOUND)
  tenon_add_library(preprocess preprocess)
  target_link_libraries(tenon_preprocess PUBLIC tenon::core
    PRIVATE glslang::glslang glslang::glslang-default-resource-limits)
  tenon_add_library(glsl glsl)
  target_link_libraries(tenon_glsl PUBLIC tenon::core PRIVATE tenon::preprocess tenon::spirv glslang::SPIRV glslang::glslang)
  tenon_add_library(hlsl hlsl)
  target_link_libraries(tenon_hlsl PUBLIC tenon::core PRIVATE tenon::preprocess glslang::glslang)
  # glslang is built without RTTI, which this check needs.
  if(TENON_SANITIZE)
    foreach(target tenon_preprocess tenon_glsl tenon_hlsl)
      target_compile_options(${target} PRIVATE -fno-sanitize=vptr)
    endforeach()
  endif()
  target_link_libraries(tenon_load PUBLIC tenon::glsl tenon::hlsl)
  target_compile_definitions(tenon_load PRIVATE TENON_HAS_GLSL TENON_HAS_HLSL)
endif()

# What differs between a browser and the rest has a folder for each.
set(platform native)
if(EMSCRIPTEN)
  set(platform browser)
endif()

tenon_add_library(gpu gpu gpu/${platform} verify)
target_link_libraries(tenon_gpu PUBLIC tenon::core)

if(WebGPU_FOUND)
  tenon_add_library(webgpu webgpu webgpu/${platform})
  target_link_libraries(tenon_webgpu PUBLIC tenon::gpu WebGPU::WebGPU)
endif()

if(Epoxy_FOUND OR EMSCRIPTEN)
  tenon_add_library(gles gles gles/${platform})
  target_link_libraries(tenon_gles PUBLIC tenon::gpu)
  if(EMSCRIPTEN)
    target_link_options(tenon_gles INTERFACE -sMAX_WEBGL_VERSION=2)
  else()
    target_link_libraries(tenon_gles PRIVATE Epoxy::Epoxy ${CMAKE_DL_LIBS})
  endif()
endif()

if(VulkanHeaders_FOUND)
  tenon_add_library(vulkan vulkan)
  target_link_libraries(tenon_vulkan PUBLIC tenon::core Vulkan::Headers)
endif()

if(D3D12Headers_FOUND)
  tenon_add_library(d3d12 d3d12)
  target_link_libraries(tenon_d3d12 PUBLIC tenon::core D3D12Headers::D3D12Headers)
endif()

set(TENON_COMPONENTS ${components} PARENT_SCOPE)
