find_package(GTest REQUIRED)
find_package(glm REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

set(all_components ${TENON_COMPONENTS})
list(TRANSFORM all_components PREPEND tenon::)

function(tenon_configure_test name label)
  tenon_configure_target(${name})
  tenon_compile_by_folder(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name} PRIVATE TENON_CASES="${PROJECT_SOURCE_DIR}/tests/cases"
    $<$<TARGET_EXISTS:tenon::webgpu>:TENON_HAS_WEBGPU>)
  # Optimising the tests themselves would double the build's time and prove no more.
  target_compile_options(${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  target_link_libraries(${name} PRIVATE ${all_components} GTest::gtest_main glm::glm Eigen3::Eigen fmt::fmt hwy::hwy)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES LABELS ${label} ENVIRONMENT XDG_RUNTIME_DIR=${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# A GoogleTest program made of every *_test.cpp in the given folders.
function(tenon_add_test name label)
  set(patterns ${ARGN})
  list(TRANSFORM patterns APPEND /*_test.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_executable(${name} ${sources})
  tenon_configure_test(${name} ${label})
endfunction()

if(CMAKE_CROSSCOMPILING)
  tenon_add_test(tenon_core_tests cross base layout vertex pack wgsl)
  target_sources(tenon_core_tests PRIVATE support/allocations.cpp)
  if(EMSCRIPTEN)
    add_subdirectory(browser)
  endif()
  return()
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(nlohmann_json REQUIRED)
list(APPEND all_components nlohmann_json::nlohmann_json)

tenon_add_test(tenon_tests sanitize base layout vertex shader pack wgsl spirv glsl hlsl d3d12 load emit fit scheduler)
target_sources(tenon_tests PRIVATE support/allocations.cpp)
tenon_add_test(tenon_device_tests sanitize gpu verify webgpu gles vulkan differential)
set_tests_properties(tenon_device_tests PROPERTIES ENVIRONMENT "XDG_RUNTIME_DIR=${CMAKE_CURRENT_BINARY_DIR};GTEST_FILTER=-Sequences.*")
add_test(NAME sequences COMMAND tenon_device_tests --gtest_brief=1 --gtest_filter=Sequences.*)
set_tests_properties(sequences PROPERTIES LABELS sanitize ENVIRONMENT XDG_RUNTIME_DIR=${CMAKE_CURRENT_BINARY_DIR})
# Mesa reads its version override once, so each older OpenGL ES takes a process of its own.
foreach(version 3.0 3.1)
  add_test(NAME gles_${version} COMMAND tenon_device_tests --gtest_brief=1 --gtest_filter=Sequences.*/gles:EveryGles.*)
  set_tests_properties(gles_${version} PROPERTIES LABELS sanitize
    ENVIRONMENT "XDG_RUNTIME_DIR=${CMAKE_CURRENT_BINARY_DIR};MESA_GLES_VERSION_OVERRIDE=${version}")
endforeach()
tenon_add_test(tenon_thread_tests threads threads)

# What support/command.py needs.
set(command_environment "TENON=$<TARGET_FILE:tenon>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}")

# Tests that are not GoogleTest programs describe themselves.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  if(NOT folder MATCHES /browser$)
    add_subdirectory(${folder})
  endif()
endforeach()

if(TENON_SANITIZE MATCHES address)
  foreach(target tenon tenon_device_tests)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/support/keep_drivers_loaded.cpp)
  endforeach()
endif()
