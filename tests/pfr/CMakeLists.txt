find_path(Pfr_INCLUDE_DIR boost/pfr/core_name.hpp HINTS ${PROJECT_SOURCE_DIR}/.deps/pfr)
if(NOT Pfr_INCLUDE_DIR)
  message(WARNING "tenon: Boost.PFR 1.84 or later was not found, so <tenon/pfr.hpp> is not tested")
  return()
endif()

add_executable(tenon_pfr_tests pfr_test.cpp)
tenon_configure_test(tenon_pfr_tests sanitize)
target_include_directories(tenon_pfr_tests SYSTEM PRIVATE ${Pfr_INCLUDE_DIR})

foreach(case c_array with_base)
  add_test(NAME compile_fail.pfr_${case} COMMAND ${CMAKE_CXX_COMPILER} -fsyntax-only -std=c++23 -D${case} -DTENON_CASES=""
    -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/tests -I${Pfr_INCLUDE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/pfr_test.cpp)
  set_tests_properties(compile_fail.pfr_${case} PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*PFR cannot see[^\n]*TENON_FIELDS")
endforeach()
