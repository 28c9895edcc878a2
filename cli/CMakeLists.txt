# Everything but the arguments is a library, so that tests and fuzzers can call it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
set(components ${TENON_COMPONENTS})
list(TRANSFORM components PREPEND tenon::)

add_library(tenon_cli STATIC ${sources})
tenon_configure_target(tenon_cli)
tenon_compile_by_folder(tenon_cli)
target_include_directories(tenon_cli PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tenon_cli PUBLIC ${components} fmt::fmt nlohmann_json::nlohmann_json PRIVATE Stb::Stb)
target_compile_definitions(tenon_cli PUBLIC
  $<$<TARGET_EXISTS:tenon::webgpu>:TENON_HAS_WEBGPU> $<$<TARGET_EXISTS:tenon::gles>:TENON_HAS_GLES>)

add_executable(tenon main.cpp)
tenon_configure_target(tenon)
target_link_libraries(tenon PRIVATE tenon_cli CLI11::CLI11)
target_compile_definitions(tenon PRIVATE TENON_VERSION="${PROJECT_VERSION}")
