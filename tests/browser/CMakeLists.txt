target_link_options(tenon_core_tests PRIVATE -O0 -sNODERAWFS -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sEXIT_RUNTIME)

set(node ${CMAKE_CROSSCOMPILING_EMULATOR})
set(environment "TENON=${TENON_EXECUTABLE};NODE_PATH=${PROJECT_SOURCE_DIR}/.deps/web/node_modules")
set(apis gles)
if(TARGET tenon::webgpu)
  list(APPEND apis webgpu)
endif()
add_test(NAME gallery COMMAND ${node} ${CMAKE_CURRENT_SOURCE_DIR}/gallery_test.cjs ${PROJECT_BINARY_DIR}/gallery ${apis})
set_tests_properties(gallery PROPERTIES ENVIRONMENT "${environment}" RESOURCE_LOCK chromium)

# The manual's project, word for word.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/web.md)
set(manual ${PROJECT_BINARY_DIR}/manual)
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND ${Python3_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/tests/docs/pages.py ${PROJECT_SOURCE_DIR}/docs/web.md ${manual})
add_subdirectory(${manual} glow)
set_target_properties(glow PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${manual})

function(tenon_add_page_test name)
  add_executable(${name} ${ARGN})
  set_property(TARGET ${name} PROPERTY CROSSCOMPILING_EMULATOR ${node} ${CMAKE_CURRENT_SOURCE_DIR}/run_in_page.cjs)
  tenon_configure_test(${name} cross)
  target_link_options(${name} PRIVATE -O0 -sALLOW_MEMORY_GROWTH -sENVIRONMENT=web -sEXIT_RUNTIME)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" RESOURCE_LOCK chromium)
endfunction()

# JSPI lets the tests of every backend wait as they do natively.
set(shared draw forgotten formats frame merge mesh order pass texture)
list(TRANSFORM shared REPLACE .+ ../gpu/\\0_test.cpp)
tenon_add_page_test(tenon_page_tests baking.cpp page_test.cpp ${shared})
target_link_options(tenon_page_tests PRIVATE -sJSPI -Wno-experimental)
if(TARGET tenon::webgpu)
  tenon_add_page_test(tenon_no_wait_tests no_wait_test.cpp)
endif()
