find_package(glfw3 REQUIRED)
find_package(X11 REQUIRED)
find_program(XVFB_RUN xvfb-run REQUIRED)

add_executable(tenon_window_tests glx_test.cpp surface_test.cpp)
tenon_configure_target(tenon_window_tests)
target_include_directories(tenon_window_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(tenon_window_tests PRIVATE TENON_CASES="${PROJECT_SOURCE_DIR}/tests/cases" TENON_HAS_WEBGPU)
target_link_libraries(tenon_window_tests PRIVATE ${all_components} GTest::gtest_main glfw Epoxy::Epoxy X11::X11)
# A server that resets when its last client leaves would turn the next one away.
add_test(NAME window COMMAND ${XVFB_RUN} -a -s "-screen 0 640x480x24 -noreset"
  $<TARGET_FILE:tenon_window_tests> --gtest_brief=1)
set_tests_properties(window PROPERTIES RESOURCE_LOCK xvfb ENVIRONMENT XDG_RUNTIME_DIR=${CMAKE_CURRENT_BINARY_DIR})
