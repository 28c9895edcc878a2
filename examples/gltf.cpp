// The first primitive of a glTF file, with each accessor as a buffer layout. Nothing is converted.

#include <tiny_gltf.h>

#include <glm/gtc/matrix_transform.hpp>
#include <iostream>

#include <tenon/webgpu.hpp>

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

}  // namespace

int main(int argc, char** argv) {
  tinygltf::Model file;
  if (std::string fault; !tinygltf::TinyGLTF{}.LoadASCIIFromFile(
          &file, &fault, &fault, argc > 1 ? argv[1] : example::file("gem.gltf").string())) {
    std::cerr << fault << '\n';
    return 1;
  }
  const tinygltf::Primitive& primitive = file.meshes.at(0).primitives.at(0);

  tenon::ModelOptions options{.shader = tenon::load_shader(example::file("shaders/gltf.wgsl"))};
  for (const auto& [name, index] : primitive.attributes) {
    options.buffer_layout.push_back(
        {name, format_of(file.accessors.at(index)), stride_of(file, file.accessors.at(index))});
  }
  const tenon::Device device = tenon::webgpu::open();
  tenon::Model mesh{device, options};
  for (const auto& [name, index] : primitive.attributes)
    mesh.set_buffer(name, bytes_of(file, file.accessors.at(index)));
  if (!primitive.attributes.contains("COLOR_0")) mesh.set_constant("COLOR_0", glm::vec4{1});
  if (primitive.indices >= 0) {
    const tinygltf::Accessor& indices = file.accessors.at(primitive.indices);
    mesh.set_indices({bytes_of(file, indices).data(), indices.count, stride_of(file, indices)});
  }
  mesh.set("transform",
           glm::perspectiveRH_ZO(0.7F, 1.0F, 0.1F, 100.0F) * glm::lookAt(glm::vec3{1.2, 1.4, 3}, {0, 0, 0}, {0, 1, 0}));

  const tenon::RenderTarget target{device, {.depth = tenon::TextureFormat::depth24plus, .samples = 4}};
  tenon::Pass pass{target};
  mesh.draw(pass);
  pass.end();
  example::save_png(target.read_pixels(), "gltf.png");
}
