#include <fmt/core.h>

#include <tenon/wgsl/read.hpp>

#include "draw_scene.hpp"
#include "webgpu/objects.hpp"

namespace tenon::bench {
namespace {

using webgpu::own;
using webgpu::Owned;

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

/// A pipeline with one buffer binding, in plain WebGPU calls.
struct HandPipeline {
  HandPipeline(WGPUDevice device, const std::string& text, WGPUBufferBindingType binding, bool dynamic_offset) {
    WGPUShaderSourceWGSL source{};
    source.chain.sType = WGPUSType_ShaderSourceWGSL;
    source.code = webgpu::to_view(text);
    WGPUShaderModuleDescriptor code{};
    code.nextInChain = &source.chain;
    const auto shader = own(wgpuDeviceCreateShaderModule(device, &code));

    WGPUBindGroupLayoutEntry entry{};
    entry.visibility = WGPUShaderStage_Vertex;
    entry.buffer.type = binding;
    entry.buffer.hasDynamicOffset = dynamic_offset ? 1 : 0;
    entry.buffer.minBindingSize = sizeof(DrawnObject);
    WGPUBindGroupLayoutDescriptor group{};
    group.entryCount = 1;
    group.entries = &entry;
    group_layout = own(wgpuDeviceCreateBindGroupLayout(device, &group));
    auto* const only_group = group_layout.get();
    WGPUPipelineLayoutDescriptor groups{};
    groups.bindGroupLayoutCount = 1;
    groups.bindGroupLayouts = &only_group;
    const auto layout = own(wgpuDeviceCreatePipelineLayout(device, &groups));

    WGPUVertexAttribute position{};
    position.format = WGPUVertexFormat_Float32x2;
    WGPUVertexBufferLayout vertices{};
    vertices.stepMode = WGPUVertexStepMode_Vertex;
    vertices.arrayStride = sizeof(triangle[0]);
    vertices.attributeCount = 1;
    vertices.attributes = &position;
    WGPUColorTargetState color{};
    color.format = WGPUTextureFormat_RGBA8Unorm;
    color.writeMask = WGPUColorWriteMask_All;
    WGPUFragmentState fragment{};
    fragment.module = shader.get();
    fragment.entryPoint = webgpu::to_view("fragment");
    fragment.targetCount = 1;
    fragment.targets = &color;
    WGPURenderPipelineDescriptor descriptor{};
    descriptor.layout = layout.get();
    descriptor.vertex.module = shader.get();
    descriptor.vertex.entryPoint = webgpu::to_view("vertex");
    descriptor.vertex.bufferCount = 1;
    descriptor.vertex.buffers = &vertices;
    descriptor.primitive.topology = WGPUPrimitiveTopology_TriangleList;
    descriptor.multisample.count = 1;
    descriptor.multisample.mask = ~0U;
    descriptor.fragment = &fragment;
    pipeline = own(wgpuDeviceCreateRenderPipeline(device, &descriptor));
  }

  Owned<WGPUBindGroupLayout> group_layout;
  Owned<WGPURenderPipeline> pipeline;
};

/// What the baselines share: a pipeline, the triangle, buffers with a bind group each, and the frame around the draws.
class HandRenderer {
 public:
  HandRenderer(const Device& device, const RenderTarget& target, HandPipeline pipeline)
      : device_(device),
        queue_(own(wgpuDeviceGetQueue(webgpu::native(device)))),
        view_(own(wgpuTextureCreateView(webgpu::native(target.color()), nullptr))),
        pipeline_(std::move(pipeline)),
        positions_(make_buffer(WGPUBufferUsage_Vertex, sizeof(triangle))) {
    wgpuQueueWriteBuffer(queue_.get(), positions_.get(), 0, triangle.data(), sizeof(triangle));
  }

  void add_buffer(WGPUBufferUsage usage, std::size_t size, std::size_t bound_size) {
    WGPUBindGroupEntry entry{};
    entry.buffer = buffers_.emplace_back(make_buffer(usage, size)).get();
    entry.size = bound_size;
    WGPUBindGroupDescriptor descriptor{};
    descriptor.layout = pipeline_.group_layout.get();
    descriptor.entryCount = 1;
    descriptor.entries = &entry;
    groups_.push_back(own(wgpuDeviceCreateBindGroup(webgpu::native(device_), &descriptor)));
  }

  void write(std::size_t buffer, const void* data, std::size_t size) const {
    wgpuQueueWriteBuffer(queue_.get(), buffers_[buffer].get(), 0, data, size);
  }
  [[nodiscard]] WGPUBindGroup group(std::size_t buffer) const { return groups_[buffer].get(); }

  template <class Draws>
  void submit_pass(Draws draws) const {
    const auto encoder = own(wgpuDeviceCreateCommandEncoder(webgpu::native(device_), nullptr));
    WGPURenderPassColorAttachment color{};
    color.view = view_.get();
    color.depthSlice = WGPU_DEPTH_SLICE_UNDEFINED;
    color.loadOp = WGPULoadOp_Clear;
    color.storeOp = WGPUStoreOp_Store;
    color.clearValue = {0, 0, 0, 1};
    WGPURenderPassDescriptor descriptor{};
    descriptor.colorAttachmentCount = 1;
    descriptor.colorAttachments = &color;
    auto pass = own(wgpuCommandEncoderBeginRenderPass(encoder.get(), &descriptor));
    wgpuRenderPassEncoderSetPipeline(pass.get(), pipeline_.pipeline.get());
    wgpuRenderPassEncoderSetVertexBuffer(pass.get(), 0, positions_.get(), 0, sizeof(triangle));
    draws(pass.get());
    wgpuRenderPassEncoderEnd(pass.get());
    pass.reset();
    const auto commands = own(wgpuCommandEncoderFinish(encoder.get(), nullptr));
    auto* const handle = commands.get();
    wgpuQueueSubmit(queue_.get(), 1, &handle);
  }

 private:
  [[nodiscard]] Owned<WGPUBuffer> make_buffer(WGPUBufferUsage usage, std::size_t size) const {
    WGPUBufferDescriptor descriptor{};
    descriptor.usage = usage | WGPUBufferUsage_CopyDst;
    descriptor.size = size;
    return own(wgpuDeviceCreateBuffer(webgpu::native(device_), &descriptor));
  }

  Device device_;
  Owned<WGPUQueue> queue_;
  Owned<WGPUTextureView> view_;
  HandPipeline pipeline_;
  Owned<WGPUBuffer> positions_;
  std::vector<Owned<WGPUBuffer>> buffers_;
  std::vector<Owned<WGPUBindGroup>> groups_;
};

Frame buffer_for_each_object(const Device& device, const RenderTarget& target) {
  const auto hand = std::make_shared<HandRenderer>(
      device, target, HandPipeline{webgpu::native(device), uniform_shader(), WGPUBufferBindingType_Uniform, false});
  for (std::uint32_t i = 0; i < object_count; ++i)
    hand->add_buffer(WGPUBufferUsage_Uniform, sizeof(DrawnObject), sizeof(DrawnObject));
  return [hand](Objects objects) {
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
      device, target, HandPipeline{webgpu::native(device), uniform_shader(), WGPUBufferBindingType_Uniform, true});
  AlignedObjects staged{device};
  hand->add_buffer(WGPUBufferUsage_Uniform, staged.size(), sizeof(DrawnObject));
  return [hand, staged](Objects objects) mutable {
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
      device, target,
      HandPipeline{webgpu::native(device), instanced_shader(), WGPUBufferBindingType_ReadOnlyStorage, false});
  hand->add_buffer(WGPUBufferUsage_Storage, object_count * sizeof(DrawnObject), object_count * sizeof(DrawnObject));
  return [hand](Objects objects) {
    hand->write(0, objects.data(), objects.size_bytes());
    hand->submit_pass([&](WGPURenderPassEncoder pass) {
      wgpuRenderPassEncoderSetBindGroup(pass, 0, hand->group(0), 0, nullptr);
      wgpuRenderPassEncoderDraw(pass, triangle.size(), object_count, 0, 0);
    });
  };
}

template <class Send>
Frame one_draw(const std::shared_ptr<Model>& model, const RenderTarget& target, Send send) {
  return [model, target, send = std::move(send)](Objects objects) mutable {
    send(objects);
    Pass pass{target};
    model->draw(pass, {.instance_count = object_count});
    pass.end();
  };
}

void add_draws() {
  const Device device = webgpu::open();
  const RenderTarget target = make_target(device);
  const Shader shader = read_wgsl(uniform_shader());
  const DrawWorkload by_handle{"draw.webgpu", target, draws_by_handle(make_model(device, shader), target)};
  by_handle.against("per-object", 4, buffer_for_each_object(device, target));
  by_handle.against("hand", 0.9, dynamic_offsets(device, target));
  DrawWorkload{"draw.webgpu.by_name", target, draws_by_name(make_model(device, shader), target)}.against(
      "hand", 0, dynamic_offsets(device, target));
}

void add_instances() {
  const Device device = webgpu::open();
  const RenderTarget target = make_target(device);
  const Shader shader = read_wgsl(instanced_shader());

  const auto model = make_model(device, shader);
  const auto set = [model, handle = model->field<Objects>("objects")](Objects objects) { model->set(handle, objects); };
  DrawWorkload{"draw.instanced", target, one_draw(model, target, set)}.against("hand", 0.9,
                                                                               one_draw_by_hand(device, target));

  const auto buffered = make_model(device, shader);
  Buffer buffer{device, object_count * sizeof(DrawnObject)};
  buffered->set("objects", buffer);
  const auto write = [buffer](Objects objects) mutable { buffer.write(0, std::as_bytes(objects)); };
  DrawWorkload{"draw.instanced.buffer", target, one_draw(buffered, target, write)}.against(
      "hand", 0, one_draw_by_hand(device, target));
}

/// From WGSL text to a pipeline, for shaders that all differ. Tenon reads and checks each one as well.
void add_pipelines() {
  constexpr std::size_t count = 16;
  const Device device = webgpu::open();
  const RenderTarget target = make_target(device);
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
  workload.against("hand", 0, [device, texts] {
    for (const std::string& text : texts)
      std::ignore = HandPipeline{webgpu::native(device), text, WGPUBufferBindingType_Uniform, true};
  });
}

const Suite draws{"webgpu", add_draws};
const Suite instances{"instanced", add_instances};
const Suite pipelines{"pipelines", add_pipelines};

}  // namespace
}  // namespace tenon::bench
