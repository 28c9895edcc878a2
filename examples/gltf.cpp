// The first primitive of a glTF file, with each accessor as a buffer layout. Nothing is converted.

#include <tiny_gltf.h>

#include <glm/gtc/matrix_transform.hpp>
#include <iostream>

#include "shaders.hpp"
#include "support.hpp"

namespace {

tenon::VertexFormat format_of(const tinygltf::Accessor& accessor) {
  using enum tenon::Encoding;
  // glTF numbers its component types from GL_BYTE on.
  constexpr std::array plain{sint8, uint8, sint16, uint16, sint32, uint32, float32};
  constexpr std::array normalized{snorm8, unorm8, snorm16, unorm16};
  const auto type = static_cast<std::size_t>(accessor.componentType - TINYGLTF_COMPONENT_TYPE_BYTE);
  return tenon::find_vertex_format(accessor.normalized ? normalized.at(type) : plain.at(type),
                                   tinygltf::GetNumComponentsInType(accessor.type))
      .value();
}

std::uint32_t stride_of(const tinygltf::Model& file, const tinygltf::Accessor& accessor) {
  return static_cast<std::uint32_t>(accessor.ByteStride(file.bufferViews.at(accessor.bufferView)));
}

std::span<const std::byte> bytes_of(const tinygltf::Model& file, const tinygltf::Accessor& accessor) {
  const tinygltf::BufferView& view = file.bufferViews.at(accessor.bufferView);
  const std::span buffer = std::as_bytes(std::span{file.buffers.at(view.buffer).data});
  const std::size_t start = view.byteOffset + accessor.byteOffset;
  const std::size_t size = ((accessor.count - 1) * stride_of(file, accessor)) + info(format_of(accessor)).size;
  if (start > buffer.size() || size > buffer.size() - start)
    throw std::runtime_error("an accessor reaches past its buffer");
  return buffer.subspan(start, size);
}

tenon::ModelOptions options_for(const tenon::Device& device, const tinygltf::Model& file) {
  tenon::ModelOptions options{.shader =
                                  example::shader_for(device, shaders::gltf::shader(), shaders::gltf_vert::shader(),
                                                      shaders::shade_frag::shader())};
  for (const auto& [name, index] : file.meshes.at(0).primitives.at(0).attributes) {
    options.buffer_layout.push_back(
        {name, format_of(file.accessors.at(index)), stride_of(file, file.accessors.at(index))});
  }
  return options;
}

struct Mesh {
  Mesh(const tenon::Device& device, const tinygltf::Model& file) : model{device, options_for(device, file)} {
    const tinygltf::Primitive& primitive = file.meshes[0].primitives[0];
    for (const auto& [name, index] : primitive.attributes)
      model.set_buffer(name, bytes_of(file, file.accessors.at(index)));
    if (!primitive.attributes.contains("COLOR_0")) model.set_constant("COLOR_0", glm::vec4{1});
    if (primitive.indices >= 0) {
      const tinygltf::Accessor& indices = file.accessors.at(primitive.indices);
      model.set_indices({bytes_of(file, indices).data(), indices.count, stride_of(file, indices)});
    }
  }

  void draw(const tenon::RenderTarget& target, float seconds) {
    const glm::mat4 camera = glm::perspectiveRH_ZO(0.7F, example::aspect_of(target), 0.1F, 100.0F) *
                             glm::lookAt(glm::vec3{1.2, 1.4, 3}, {0, 0, 0}, {0, 1, 0});
    model.set("transform", glm::rotate(camera, seconds, {0, 1, 0}));
    tenon::Pass pass{target};
    model.draw(pass);
    pass.end();
  }

  tenon::Model model;
};

}  // namespace

int main(int argc, char** argv) {
  tinygltf::Model file;
  if (std::string fault; !tinygltf::TinyGLTF{}.LoadASCIIFromFile(
          &file, &fault, &fault, argc > 1 ? argv[1] : example::file("gem.gltf").string())) {
    std::cerr << fault << '\n';
    return 1;
  }
  example::run<Mesh>("gltf", example::solid, file);
}
