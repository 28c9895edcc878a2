#include <fmt/format.h>

#include <tenon/wgsl/read.hpp>

#include "frames.hpp"
#include "hand_webgpu.hpp"

namespace tenon::bench {
namespace {

std::string shader_text(std::string_view declaration, std::string_view object) {
  return fmt::format(R"(
      struct Object {{ matrix: mat4x4f, color: vec4f }}
      struct Varyings {{ @builtin(position) position: vec4f, @location(0) @interpolate(flat) color: vec4f }}
      @group(0) @binding(0) {0};
      @vertex fn vertex(@location(0) position: vec2f, @builtin(instance_index) instance: u32) -> Varyings {{
        return Varyings({1}.matrix * vec4f(position, 0, 1), {1}.color);
      }}
      @fragment fn fragment(in: Varyings) -> @location(0) vec4f {{ return in.color; }})",
                     declaration, object);
}

std::string uniform_shader() { return shader_text("var<uniform> object: Object", "object"); }
std::string instanced_shader() { return shader_text("var<storage> objects: array<Object>", "objects[instance]"); }

HandPipeline triangle_pipeline(const Device& device, const std::string& text, WGPUBufferBindingType binding,
                               bool dynamic_offset) {
  const WGPUVertexAttribute position = hand_attribute(WGPUVertexFormat_Float32x2, 0, 0);
  return {device,
          text,
          {{buffer_entry(0, WGPUShaderStage_Vertex, sizeof(DrawnObject), dynamic_offset, binding)}},
          {hand_buffer(sizeof(triangle[0]), {&position, 1})},
          false};
}

/// What the baselines share: a pipeline, the triangle, and buffers with a bind group each.
class HandRenderer {
 public:
  HandRenderer(const Device& device, const RenderTarget& target, HandPipeline pipeline)
      : hand_(device, target, std::move(pipeline)),
        positions_(hand_.add_buffer(WGPUBufferUsage_Vertex, std::as_bytes(std::span{triangle}))) {}

  void add_buffer(WGPUBufferUsage usage, std::size_t size, std::size_t bound_size) {
    groups_.push_back(
        hand_.add_group(0, {bound_buffer(buffers_.emplace_back(hand_.add_buffer(usage, Bytes(size))), bound_size)}));
  }

  void write(std::size_t buffer, const void* data, std::size_t size) const {
    hand_.write(buffers_[buffer], data, size);
  }
  [[nodiscard]] WGPUBindGroup group(std::size_t buffer) const { return groups_[buffer]; }

  template <class Draws>
  void submit_pass(const Draws& draws) const {
    hand_.submit_pass([&](WGPURenderPassEncoder pass) {
      wgpuRenderPassEncoderSetVertexBuffer(pass, 0, positions_, 0, sizeof(triangle));
      draws(pass);
    });
  }

 private:
  HandWebGpu hand_;
  WGPUBuffer positions_;
  std::vector<WGPUBuffer> buffers_;
  std::vector<WGPUBindGroup> groups_;
};

Frame buffer_for_each_object(const Device& device, const RenderTarget& target) {
  const auto hand = std::make_shared<HandRenderer>(
      device, target, triangle_pipeline(device, uniform_shader(), WGPUBufferBindingType_Uniform, false));
  for (std::uint32_t i = 0; i < object_count; ++i)
    hand->add_buffer(WGPUBufferUsage_Uniform, sizeof(DrawnObject), sizeof(DrawnObject));
  return [hand](unsigned number) {
    const Objects objects = objects_of_frame(number);
    hand->submit_pass([&](WGPURenderPassEncoder pass) {
      for (std::size_t i = 0; i < objects.size(); ++i) {
        hand->write(i, &objects[i], sizeof(DrawnObject));
        wgpuRenderPassEncoderSetBindGroup(pass, 0, hand->group(i), 0, nullptr);
        wgpuRenderPassEncoderDraw(pass, triangle.size(), 1, 0, 0);
      }
    });
  };
}

Frame dynamic_offsets(const Device& device, const RenderTarget& target) {
  const auto hand = std::make_shared<HandRenderer>(
      device, target, triangle_pipeline(device, uniform_shader(), WGPUBufferBindingType_Uniform, true));
  AlignedObjects staged{device};
  hand->add_buffer(WGPUBufferUsage_Uniform, staged.size(), sizeof(DrawnObject));
  return [hand, staged](unsigned number) mutable {
    const Objects objects = objects_of_frame(number);
    hand->write(0, staged.fill(objects), staged.size());
    hand->submit_pass([&, group = hand->group(0)](WGPURenderPassEncoder pass) {
      for (std::size_t i = 0; i < objects.size(); ++i) {
        const auto offset = static_cast<std::uint32_t>(i * staged.stride());
        wgpuRenderPassEncoderSetBindGroup(pass, 0, group, 1, &offset);
        wgpuRenderPassEncoderDraw(pass, triangle.size(), 1, 0, 0);
      }
    });
  };
}

Frame one_draw_by_hand(const Device& device, const RenderTarget& target) {
  const auto hand = std::make_shared<HandRenderer>(
      device, target, triangle_pipeline(device, instanced_shader(), WGPUBufferBindingType_ReadOnlyStorage, false));
  hand->add_buffer(WGPUBufferUsage_Storage, object_count * sizeof(DrawnObject), object_count * sizeof(DrawnObject));
  return [hand](unsigned number) {
    const Objects objects = objects_of_frame(number);
    hand->write(0, objects.data(), objects.size_bytes());
    hand->submit_pass([&](WGPURenderPassEncoder pass) {
      wgpuRenderPassEncoderSetBindGroup(pass, 0, hand->group(0), 0, nullptr);
      wgpuRenderPassEncoderDraw(pass, triangle.size(), object_count, 0, 0);
    });
  };
}

template <class Send>
Frame one_draw(const std::shared_ptr<Model>& model, const RenderTarget& target, Send send) {
  return [model, target, send = std::move(send)](unsigned number) mutable {
    const Objects objects = objects_of_frame(number);
    send(objects);
    Pass pass{target};
    model->draw(pass, {.instance_count = object_count});
    pass.end();
  };
}

void add_draws() {
  const Device device = webgpu::open();
  const RenderTarget target = make_target(device, {picture_side, picture_side});
  const Shader shader = read_wgsl(uniform_shader());
  const DrawWorkload by_handle{"draw.webgpu", object_count, target,
                               draws_by_handle(make_model(device, shader), target)};
  by_handle.against("per-object", 4, buffer_for_each_object(device, target));
  by_handle.against("hand", 5, dynamic_offsets(device, target));
  by_handle.against("instanced", 0, one_draw_by_hand(device, target));
  DrawWorkload{"draw.webgpu.by_name", object_count, target, draws_by_name(make_model(device, shader), target)}.against(
      "hand", 0, dynamic_offsets(device, target));
}

void add_instances() {
  const Device device = webgpu::open();
  const RenderTarget target = make_target(device, {picture_side, picture_side});
  const Shader shader = read_wgsl(instanced_shader());

  const auto model = make_model(device, shader);
  const auto set = [model, handle = model->field<Objects>("objects")](Objects objects) { model->set(handle, objects); };
  DrawWorkload{"draw.instanced", object_count, target, one_draw(model, target, set)}.against(
      "hand", 0.9, one_draw_by_hand(device, target));

  const auto buffered = make_model(device, shader);
  Buffer buffer{device, object_count * sizeof(DrawnObject)};
  buffered->set("objects", buffer);
  const auto write = [buffer](Objects objects) mutable { buffer.write(0, std::as_bytes(objects)); };
  DrawWorkload{"draw.instanced.buffer", object_count, target, one_draw(buffered, target, write)}.against(
      "hand", 0, one_draw_by_hand(device, target));
}

/// From WGSL text to a pipeline, for shaders that all differ. Tenon reads and checks each one as well.
void add_pipelines() {
  constexpr std::size_t count = 16;
  const Device device = webgpu::open();
  const RenderTarget target = make_target(device, {picture_side, picture_side});
  std::vector<std::string> texts;
  texts.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    texts.push_back(shader_text(fmt::format("var<uniform> object{}: Object", i), fmt::format("object{}", i)));

  const auto make_models = [device, target, texts] {
    const std::uint64_t before = device.statistics().pipelines_made;
    Pass pass{target};
    // A model makes its pipeline at its first draw, even an empty one.
    for (const std::string& text : texts) make_model(device, read_wgsl(text))->draw(pass, {.instance_count = 0});
    pass.end();
    require_same_work(device.statistics().pipelines_made == before + count, "pipelines.webgpu");
  };
  const Workload workload{"pipelines.webgpu", count, make_models, [target] { std::ignore = target.read_pixels(); }};
  workload.against("hand", 0.9, [device, texts] {
    for (const std::string& text : texts)
      std::ignore = triangle_pipeline(device, text, WGPUBufferBindingType_Uniform, true);
  });
}

const Suite draws{"webgpu", add_draws};
const Suite instances{"instanced", add_instances};
const Suite pipelines{"pipelines", add_pipelines};

}  // namespace
}  // namespace tenon::bench
