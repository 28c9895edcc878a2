# A user's project. It gets tenon from TENON_GIT, from TENON_FOLDER, or else as an installed package.
cmake_minimum_required(VERSION 4.4)
project(game LANGUAGES CXX)

if(TENON_GIT)
  include(from_the_manual.cmake)
elseif(TENON_FOLDER)
  add_subdirectory(${TENON_FOLDER} _deps/tenon-build)
else()
  find_package(tenon 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(pack pack.cpp)
target_link_libraries(pack PRIVATE tenon::core)
tenon_add_shaders(pack SHADERS fill.wgsl ${MORE_SHADERS})

if(TARGET tenon::webgpu)
  add_executable(draw draw.cpp)
  list(TRANSFORM COMPONENTS PREPEND tenon::)
  target_link_libraries(draw PRIVATE tenon::load tenon::webgpu ${COMPONENTS})
  tenon_add_shaders(draw SHADERS fill.wgsl NAMESPACE game::gpu EMBED CHECK webgpu)
endif()
