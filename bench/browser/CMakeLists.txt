add_executable(tenon_page_bench EXCLUDE_FROM_ALL objects.cpp ../draw_scene.cpp)
tenon_configure_target(tenon_page_bench)
tenon_add_shaders(tenon_page_bench SHADERS ../object.vert ../object.frag HEADER shaders.hpp EMBED)
target_link_libraries(tenon_page_bench PRIVATE tenon::gles glm::glm)
target_link_options(tenon_page_bench PRIVATE
  -sENVIRONMENT=web -sALLOW_MEMORY_GROWTH -sEXPORT_ES6 -sEXPORTED_RUNTIME_METHODS=HEAPF32)

add_custom_target(bench USES_TERMINAL
  COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${PROJECT_SOURCE_DIR}/.deps/web/node_modules:${TENON_PEERS}/node_modules
    ${CMAKE_CROSSCOMPILING_EMULATOR} ${CMAKE_CURRENT_SOURCE_DIR}/run.cjs $<TARGET_FILE_DIR:tenon_page_bench>)
add_dependencies(bench tenon_page_bench)
