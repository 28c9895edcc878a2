# A sanitizer needs more address space than the cap leaves.
if(TARGET tenon AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT TENON_SANITIZE)
  # The tests share the machine and may be unoptimised, so they allow more than the promised second.
  add_test(NAME oversized COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py $<TARGET_FILE:tenon>
    --seconds $<IF:$<CONFIG:Release>,5,60> --no-device)
endif()
