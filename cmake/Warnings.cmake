# Sets the language level, the private include path and the warnings for one of tenon's own targets.
function(tenon_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${TENON_WERROR})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wold-style-cast -Wnon-virtual-dtor
      $<IF:$<CXX_COMPILER_ID:GNU>,-Wshadow=local,-Wshadow>)
    # Offsets are 64 bits wide on every platform, and limits.hpp keeps those of bytes in memory within a size_t.
    target_compile_options(${target} PRIVATE $<$<PLATFORM_ID:Emscripten>:-Wno-shorten-64-to-32>)
  endif()
endfunction()
