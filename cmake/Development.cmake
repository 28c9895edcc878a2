# Settings for working on tenon. All are off unless a preset turns them on.
if(TENON_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  find_program(TENON_CCACHE_PROGRAM ccache)
  if(TENON_CCACHE_PROGRAM)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${TENON_CCACHE_PROGRAM})
  endif()
endif()

if(TENON_SANITIZE)
  add_compile_options(-fsanitize=${TENON_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TENON_SANITIZE})
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()

# Parsing these is most of an unoptimised build. The default build does without, so it finds a missing include.
function(tenon_precompile_headers)
  set(standard <algorithm> <array> <filesystem> <functional> <map> <memory> <mutex> <optional> <span> <string>
    <unordered_map> <vector> <fmt/format.h>)
  foreach(target tenon_core tenon_gpu tenon_webgpu tenon_gles tenon_cli tenon_tests tenon_device_tests)
    if(TARGET ${target})
      target_precompile_headers(${target} PRIVATE ${standard})
      if(target MATCHES _tests$)
        target_precompile_headers(${target} PRIVATE <gtest/gtest.h>)
      endif()
    endif()
  endforeach()
  # These have compiler options of their own.
  file(GLOB kernels ${PROJECT_SOURCE_DIR}/src/pack/*_kernels.cpp)
  set_property(SOURCE ${kernels} TARGET_DIRECTORY tenon_core PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endfunction()
