add_custom_command(OUTPUT garden.glb DEPENDS garden.py VERBATIM
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/garden.py garden.glb)
set(garden ${CMAKE_CURRENT_BINARY_DIR}/garden.glb)

if(EMSCRIPTEN)
  file(GLOB shaders CONFIGURE_DEPENDS shaders/*.wgsl shaders/*.vert shaders/*.frag)
  tenon_add_example(viewer SOURCE browser.cpp SHADERS ${shaders} FILE ${garden})
else()
  tenon_add_example(viewer SOURCE main.cpp panel.cpp LIBRARIES tenon::load CLI11::CLI11 glfw ImGui::ImGui)
  target_compile_definitions(example_viewer PRIVATE GARDEN="${garden}")
endif()
target_sources(example_viewer PRIVATE gltf.cpp renderer.cpp scene.cpp sky.cpp ${garden})
target_link_libraries(example_viewer PRIVATE TinyGLTF::TinyGLTF)
