// What tenon accepts delivers the right values on both backends, and what it refuses breaks one of WebGPU's rules.
#include <iostream>
#include <map>

#include <tenon/base/limits.hpp>
#include <tenon/gles.hpp>
#include <tenon/glsl/read.hpp>
#include <tenon/webgpu.hpp>
#include <tenon/wgsl/read.hpp>

#include "differential/vertex_reference.hpp"
#include "support/expect.hpp"

namespace tenon::differential {
namespace {

/// Each vertex of each instance is a point on a pixel of its own, and each input's bits go to an attachment.
constexpr std::uint32_t side = 8;

std::string wgsl_for(const RandomDraw& made) {
  std::string inputs;
  std::string values;
  for (std::uint32_t i = 0; const Input& input : made.inputs) {
    const std::string vector = input.size > 1 ? fmt::format("vec{}", input.size) : "";
    const auto type = [&](std::string_view each) {
      return vector.empty() ? std::string{each} : fmt::format("{}<{}>", vector, each);
    };
    inputs += fmt::format(", @location({0}) a{0}: {1}", i, type(to_string(input.component)));
    values += fmt::format(", vec4u(bitcast<{}>(a{})", type("u32"), i++);
    for (std::uint32_t n = input.size; n < 4; ++n) values += ", 1u";
    values += ')';
  }
  return fmt::format(R"(
    struct Point {{
      @builtin(position) at: vec4f, @location(0) @interpolate(flat) v0: vec4u,
      @location(1) @interpolate(flat) v1: vec4u, @location(2) @interpolate(flat) v2: vec4u,
    }}
    struct Colors {{ @location(0) c0: vec4u, @location(1) c1: vec4u, @location(2) c2: vec4u }}
    @vertex fn vs(@builtin(vertex_index) x: u32, @builtin(instance_index) y: u32{}) -> Point {{
      return Point(vec4f((f32(x) - 3.5) / 4, (3.5 - f32(y)) / 4, 0, 1){});
    }}
    @fragment fn fs(point: Point) -> Colors {{ return Colors(point.v0, point.v1, point.v2); }})",
                     inputs, values);
}

Shader glsl_for(const RandomDraw& made) {
  std::string vertex = "#version 310 es\n";
  std::string fragment = "#version 310 es\nprecision highp int;\n";
  std::string values;
  for (std::uint32_t i = 0; const Input& input : made.inputs) {
    const std::string scalar = is_float(input.component) ? "float" : is_signed(input.component) ? "int" : "uint";
    const std::string prefix = is_float(input.component) ? "" : scalar.substr(0, 1);
    vertex += fmt::format("layout(location = {0}) in {1} a{0}; flat out uvec4 v{0};\n", i,
                          input.size > 1 ? fmt::format("{}vec{}", prefix, input.size) : scalar);
    fragment += fmt::format("flat in uvec4 v{0}; layout(location = {0}) out uvec4 c{0};\n", i);
    values += fmt::format("v{0} = uvec4({1}(a{0})", i++, is_float(input.component) ? "floatBitsToUint" : "");
    for (std::uint32_t n = input.size; n < 4; ++n) values += ", 1u";
    values += ");\n";
  }
  vertex += "void main() {\n" + values + R"(gl_PointSize = 1.0;
    gl_Position = vec4((float(gl_VertexID) - 3.5) / 4.0, (3.5 - float(gl_InstanceID)) / 4.0, 0, 1); })";
  fragment += "void main() { c0 = v0; c1 = v1; c2 = v2; }";
  return link_shaders(std::array{read_glsl(vertex, "points.vert"), read_glsl(fragment, "points.frag")});
}

std::vector<BufferLayout> layout_of(const RandomDraw& made) {
  std::vector<BufferLayout> layout;
  for (const RandomBuffer& buffer : made.buffers) {
    BufferLayout entry{
        .name = fmt::format("buffer{}", layout.size()), .byte_stride = buffer.stride, .step_mode = buffer.step_mode};
    for (const RandomAttribute& each : buffer.attributes) {
      entry.attributes.push_back(made.by_location
                                     ? AttributeLayout{"", each.format, each.offset, each.location}
                                     : AttributeLayout{fmt::format("a{}", each.location), each.format, each.offset});
    }
    layout.push_back(std::move(entry));
  }
  return layout;
}

bool arrived(double expected, std::uint32_t bits, Scalar component) {
  if (!is_float(component)) return expected == (is_signed(component) ? 1.0 * std::bit_cast<std::int32_t>(bits) : bits);
  const double seen = std::bit_cast<float>(bits);
  // llvmpipe does not clamp the lowest value of a snorm format.
  for (const double highest : {1, 127, 511, 32767}) {
    if (expected == -1 && std::abs(seen + 1 + (1 / highest)) < 1e-6) return true;
  }
  // Nor does it convert a uint32 to a float input as unsigned.
  if (expected >= 0x1p31 && expected < 0x1p32 && std::abs(seen + 0x1p32 - expected) <= 256) return true;
  // A driver may round a normalised value, flush a tiny one and change a NaN.
  return std::isfinite(expected) ? std::abs(seen - expected) <= 1e-37 + (1e-6 * std::abs(expected))
                                 : !std::isfinite(seen);
}

bool uses_format(const RandomDraw& made, std::string_view part) { return describe(made).contains(part); }

template <class Fault>
void expect_no_fault(const RandomDraw& made, const Fault& fault) {
  if (fault(made).empty()) return;
  const RandomDraw small = shrink(made, fault);
  ADD_FAILURE() << "seed " << made.seed << ": " << fault(small) << '\n' << describe(small);
}

class DrawTrial {
 public:
  explicit DrawTrial(const Device& device)
      : device_(device), target_(device, {side, side, std::vector(input_count, TextureFormat::rgba32uint)}) {}

  void run(Seeds seeds) {
    for (std::uint32_t seed = seeds.first; seed < seeds.end && !testing::Test::HasFailure(); ++seed)
      expect_no_fault(random_draw(seed), [&](const RandomDraw& each) { return fault_in(each); });
    std::cout << drawn_ << " of " << seeds.end - seeds.first << " drawn\n";
  }

 private:
  const Shader& shader_for(const RandomDraw& made) {
    const std::string wgsl = wgsl_for(made);
    Shader& shader = shaders_[wgsl];
    if (!shader) shader = device_.info().language == Language::wgsl ? read_wgsl(wgsl) : glsl_for(made);
    return shader;
  }

  /// Nothing for a case that must be drawn.
  [[nodiscard]] std::string_view reason_to_refuse(const Reference& reference) const {
    if (const std::string_view rule = reference.layout_fault(device_.limits()); !rule.empty()) return rule;
    if (reference.bgra_shares_bytes()) return "BGRA shares its bytes";
    if (device_.limits().target == Target::webgpu) {
      if (reference.has_odd_stride()) return "tightly packed records have a stride that WebGPU lacks";
      if (reference.sends_format("snorm10")) return "wgpu-native lacks the format";
    }
    return reference.draw_fault();
  }

  std::string fault_in(const RandomDraw& made) {
    const Reference reference{made};
    const std::string_view reason = reason_to_refuse(reference);
    const Shader& shader = shader_for(made);
    try {
      Model model{device_, {.shader = shader, .buffer_layout = layout_of(made), .primitive = {Topology::point_list}}};
      for (std::size_t i = 0; i < made.buffers.size(); ++i)
        model.set_buffer(fmt::format("buffer{}", i), reference.buffers()[i].bytes);
      if (!made.indices.empty()) model.set_indices(made.indices, made.index_format);
      Pass pass{target_, {.clear = std::array<float, 4>{}}};
      model.draw(pass, made.draw);
      pass.end();
      last_models_.insert_or_assign(&shader, std::move(model));
    } catch (const Error& error) {
      // tenon must refuse before the driver does.
      return !reason.empty() && !error.has(Id::driver_error) ? "" : error.what();
    }
    ++drawn_;
    if (!reason.empty()) return fmt::format("drawn, but {}", reason);
    for (std::uint32_t location = 0; location < input_count; ++location) {
      if (std::string fault = fault_in_picture(made, reference, location); !fault.empty()) return fault;
    }
    return {};
  }

  [[nodiscard]] std::string fault_in_picture(const RandomDraw& made, const Reference& reference,
                                             std::uint32_t location) const {
    std::array<std::array<std::array<std::uint32_t, 4>, side>, side> pixels{};
    std::memcpy(&pixels, target_.read_pixels(location).pixels.data(), sizeof pixels);
    auto stray = pixels;
    const Input& input = made.inputs.at(location);
    for (std::uint32_t y = made.draw.first_instance; y < made.draw.first_instance + *made.draw.instance_count; ++y) {
      for (const std::int64_t x : reference.vertices()) {
        stray.at(y).at(x) = {};
        for (std::uint32_t i = 0; i < input.size; ++i) {
          const double expected = reference.fetch(location, i, x, y);
          if (const std::uint32_t bits = pixels.at(y).at(x).at(i); !arrived(expected, bits, input.component))
            return fmt::format("a{}[{}] of vertex {}, instance {} is {:#x}, not {}", location, i, x, y, bits, expected);
        }
      }
    }
    return stray == decltype(stray){} ? "" : "a vertex was drawn that was not asked for";
  }

  Device device_;
  RenderTarget target_;
  std::map<std::string, Shader> shaders_;
  std::map<const Shader*, Model> last_models_;  ///< They keep each shader compiled.
  std::uint32_t drawn_ = 0;
};

TEST(RandomDraws, ArriveOnWebGpu) { DrawTrial{webgpu::open()}.run(Seeds{60}); }
TEST(RandomDraws, ArriveOnOpenGl) { DrawTrial{gles::open()}.run(Seeds{60}); }

TEST(RandomDraws, AreRefusedForWebGpuExactlyWhenTheyBreakARule) {
  const auto fault = [](const RandomDraw& made) {
    const Shader shader = read_wgsl(wgsl_for(made));
    const Diagnostics found = check_vertex_input(shader.layout().entry_point(Stage::vertex), layout_of(made));
    const std::string_view rule = Reference{made}.layout_fault({});
    if (has_errors(found) != rule.empty()) return std::string{};
    return rule.empty() ? to_string(found) : fmt::format("accepted, but {}", rule);
  };
  const Seeds seeds{1000};
  for (std::uint32_t seed = seeds.first; seed < seeds.end && !HasFailure(); ++seed)
    expect_no_fault(random_draw(seed), fault);
}

/// Asks for the pipeline through webgpu.h alone.
bool native_takes(WGPUDevice device, const RandomDraw& made) {
  std::vector<std::vector<WGPUVertexAttribute>> attributes;
  std::vector<WGPUVertexBufferLayout> buffers;
  for (const RandomBuffer& buffer : made.buffers) {
    std::vector<WGPUVertexAttribute>& list = attributes.emplace_back();
    for (const RandomAttribute& each : buffer.attributes) {
      WGPUVertexAttribute& native = list.emplace_back();
      native.format = webgpu::to_native(each.format);
      native.offset = each.offset.value_or(0);
      native.shaderLocation = each.location;
    }
    WGPUVertexBufferLayout& native = buffers.emplace_back();
    native.stepMode = WGPUVertexStepMode_Vertex;
    native.arrayStride = buffer.stride.value_or(0);
    native.attributeCount = list.size();
    native.attributes = list.data();
  }
  const std::string code = wgsl_for(made);
  WGPUShaderSourceWGSL source{};
  source.chain.sType = WGPUSType_ShaderSourceWGSL;
  source.code = {code.data(), code.size()};
  WGPUShaderModuleDescriptor shader{};
  shader.nextInChain = &source.chain;
  WGPUDepthStencilState depth{};
  depth.format = WGPUTextureFormat_Depth32Float;
  depth.depthWriteEnabled = WGPUOptionalBool_True;
  depth.depthCompare = WGPUCompareFunction_Always;
  WGPURenderPipelineDescriptor pipeline{};
  pipeline.vertex.module = wgpuDeviceCreateShaderModule(device, &shader);
  pipeline.vertex.entryPoint = {"vs", 2};
  pipeline.vertex.bufferCount = buffers.size();
  pipeline.vertex.buffers = buffers.data();
  pipeline.primitive.topology = WGPUPrimitiveTopology_PointList;
  pipeline.depthStencil = &depth;
  pipeline.multisample.count = 1;
  pipeline.multisample.mask = ~0U;

  WGPUErrorType caught = WGPUErrorType_Unknown;
  WGPUPopErrorScopeCallbackInfo pop{};
  pop.mode = WGPUCallbackMode_AllowSpontaneous;
  pop.userdata1 = &caught;
  pop.callback = [](WGPUPopErrorScopeStatus, WGPUErrorType type, WGPUStringView, void* result, void*) {
    *static_cast<WGPUErrorType*>(result) = type;
  };
  wgpuDevicePushErrorScope(device, WGPUErrorFilter_Validation);
  wgpuRenderPipelineRelease(wgpuDeviceCreateRenderPipeline(device, &pipeline));
  wgpuDevicePopErrorScope(device, pop);  // wgpu-native answers at once.
  wgpuShaderModuleRelease(pipeline.vertex.module);
  return caught == WGPUErrorType_NoError;
}

TEST(RandomDraws, AreRefusedExactlyWhenWgpuNativeRefusesThem) {
  const Device device = webgpu::open();
  const auto fault = [&](const RandomDraw& made) {
    const Shader shader = read_wgsl(wgsl_for(made));
    const Diagnostics found =
        check_vertex_input(shader.layout().entry_point(Stage::vertex), layout_of(made), {device.limits()});
    if (has_errors(found) != native_takes(webgpu::native(device), made)) return std::string{};
    return has_errors(found) ? to_string(found) : "only wgpu-native refuses it";
  };
  const Seeds seeds{60};
  std::uint32_t asked = 0;
  for (std::uint32_t seed = seeds.first; seed < seeds.end && !HasFailure(); ++seed) {
    const RandomDraw made = random_draw(seed);
    if (!made.by_location || uses_format(made, "webgl") || uses_format(made, "snorm10") || uses_format(made, "bgra"))
      continue;
    expect_no_fault(made, fault);
    ++asked;
  }
  std::cout << asked << " layouts put to wgpu-native\n";
}

TEST(PastFinds, SwappingBgraDoesNotSpoilAnAttributeOnTheSameBytes) {
  using enum VertexFormat;
  const RandomDraw made{.buffers = {{8, StepMode::vertex, {{0, float32, 0}, {1, unorm8x4_bgra, 0}, {2, float32, 4}}}}};
  Model model{webgpu::open(), {.shader = read_wgsl(wgsl_for(made)), .buffer_layout = layout_of(made)}};
  EXPECT_REFUSED(model.set_buffer("buffer0", std::vector<std::byte>(8)), Id::vertex_format_unsupported, "a1", "a0");
}

TEST(PastFinds, ALongChainIsRefusedBeforeItOverflowsTheDriversStack) {
  const Device device = webgpu::open();
  const auto compile = [&](std::string_view start, std::string_view link, std::size_t links) {
    const std::string body = fmt::format("{}{}", start, fmt::join(std::vector(links, link), ""));
    const std::string code = "@vertex fn vs() -> @builtin(position) vec4f { var x = 1; " + body + "; return vec4f(); }";
    return Model{device, {.shader = read_wgsl(code)}}.diagnostics();
  };
  for (const auto& [start, link] : {std::pair{"x = x", " + x"}, std::pair{"if x == 0 {}", " else if x == 1 {}"}}) {
    EXPECT_FALSE(has_errors(compile(start, link, limit::expression_operators)));
    EXPECT_REFUSED(compile(start, link, limit::expression_operators + 1), Id::limit_exceeded, "chain");
  }
  EXPECT_FALSE(has_errors(compile("x = x", " + x; x = x", limit::expression_operators + 1)));
}

TEST(PastFinds, AModelCanBeMadeAfterTheLastToDrawIsDestroyed) {
  const Device device = gles::open();
  const RenderTarget target{device, {1, 1, std::vector(input_count, TextureFormat::rgba32uint)}};
  for (const std::uint32_t size : {1U, 2U}) {
    const Input input{Scalar::f32, size};
    Model model{device, {.shader = glsl_for({.inputs = {input, input, input}}), .primitive = {Topology::point_list}}};
    for (const char* name : {"a0", "a1", "a2"}) model.set_buffer(name, std::vector<std::byte>(4UL * size));
    Pass pass{target};
    model.draw(pass);
    pass.end();
  }
  EXPECT_EQ(device.statistics().programs_made, 2U);
}

}  // namespace
}  // namespace tenon::differential
