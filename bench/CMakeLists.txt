set(TENON_PEERS ${PROJECT_SOURCE_DIR}/.deps/peers CACHE PATH "The folder that holds the JavaScript peers' node_modules")
if(EMSCRIPTEN)
  add_subdirectory(browser)
  return()
endif()
if(NOT TARGET tenon::glsl OR NOT TARGET tenon::webgpu OR NOT TARGET tenon::gles)
  message(FATAL_ERROR "tenon: the benchmarks need the GLSL reader, WebGPU and OpenGL ES")
endif()
find_package(benchmark REQUIRED)
find_package(glm REQUIRED)
find_package(meshoptimizer REQUIRED)

set(components ${TENON_COMPONENTS})
list(TRANSFORM components PREPEND tenon::)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tenon_bench EXCLUDE_FROM_ALL ${sources})
tenon_configure_target(tenon_bench)
target_compile_definitions(tenon_bench PRIVATE TENON_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TENON_PEERS="${TENON_PEERS}")
target_link_libraries(tenon_bench PRIVATE
  ${components} benchmark::benchmark fmt::fmt glm::glm meshoptimizer::meshoptimizer spirv-cross-core
  Epoxy::Epoxy glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
# `scripts/setup peers` puts SDL there.
file(GLOB sdl CONFIGURE_DEPENDS ${TENON_PEERS}/sdl/lib/libSDL3.so.0)
if(sdl)
  target_sources(tenon_bench PRIVATE sdl/scene_sdl.cpp)
  target_include_directories(tenon_bench SYSTEM PRIVATE ${TENON_PEERS}/sdl/include)
  target_compile_definitions(tenon_bench PRIVATE TENON_HAS_SDL)
  target_link_libraries(tenon_bench PRIVATE ${sdl})
  # SDL's structures are meant to be zero wherever they are not set.
  set_property(SOURCE sdl/scene_sdl.cpp PROPERTY COMPILE_OPTIONS -Wno-missing-field-initializers)
endif()

# Mesa complains where XDG_RUNTIME_DIR is not set.
add_custom_target(bench COMMAND ${CMAKE_COMMAND} -E env XDG_RUNTIME_DIR=${PROJECT_BINARY_DIR} $<TARGET_FILE:tenon_bench>
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR} USES_TERMINAL)
