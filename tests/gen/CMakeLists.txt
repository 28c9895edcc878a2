if(NOT TARGET tenon OR MSVC)
  return()
endif()

# Generated headers are held to this build's compiler and, where it is installed, to the other one.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  find_program(TENON_OTHER_COMPILER NAMES clang++-22 clang++)
else()
  find_program(TENON_OTHER_COMPILER NAMES g++)
endif()
set(compilers ${CMAKE_CXX_COMPILER})
if(TENON_OTHER_COMPILER)
  list(APPEND compilers ${TENON_OTHER_COMPILER})
endif()
add_test(NAME generated_headers
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/gen_test.py ${compilers})
set_tests_properties(generated_headers PROPERTIES LABELS sanitize ENVIRONMENT "${command_environment}")
