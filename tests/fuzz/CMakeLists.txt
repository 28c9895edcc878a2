if(NOT TARGET tenon_cli)
  return()
endif()

add_library(tenon_fuzz_entry OBJECT entry.cpp $<$<NOT:$<BOOL:${TENON_BUILD_FUZZERS}>>:replay.cpp>)
tenon_configure_target(tenon_fuzz_entry)
target_link_libraries(tenon_fuzz_entry PUBLIC tenon::core)
target_link_options(tenon_fuzz_entry INTERFACE $<$<BOOL:${TENON_BUILD_FUZZERS}>:-fsanitize=fuzzer>)

# In every build, a target's seeds and past finds are replayed as a test.
function(tenon_add_fuzzer name library)
  add_executable(fuzz_${name} ${name}_fuzz.cpp)
  tenon_configure_target(fuzz_${name})
  target_compile_definitions(fuzz_${name} PRIVATE TENON_CASES="${PROJECT_SOURCE_DIR}/tests/cases")
  target_link_libraries(fuzz_${name} PRIVATE tenon_fuzz_entry ${library})
  add_test(NAME fuzz_${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py $<TARGET_FILE:fuzz_${name}>)
  set_tests_properties(fuzz_${name} PROPERTIES LABELS sanitize)
endfunction()

tenon_add_fuzzer(wgsl tenon::core)
tenon_add_fuzzer(paths tenon::core)
tenon_add_fuzzer(layouts tenon_cli)
tenon_add_fuzzer(values tenon_cli)
tenon_add_fuzzer(scenes tenon_cli)
