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

# The standard library's headers and templates are most of a build, so a folder takes little longer than a few files.
# The package's test builds the core, WebGPU and the command without it, so it finds a missing include there.
function(tenon_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TENON_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${name})
  endforeach()
endfunction()
