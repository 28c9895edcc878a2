#include "panel.hpp"

#include <imgui.h>

namespace viewer {
namespace {

using enum tenon::VertexFormat;

glm::vec2 size_of(const tenon::RenderTarget& screen) { return {screen.width(), screen.height()}; }

template <class T>
std::span<const T> span_of(const ImVector<T>& list) {
  return {list.begin(), list.end()};
}

}  // namespace

Panel::Panel(const tenon::Device& device, const Shaders& shaders)
    : model_(device,
             {.shader = shaders("panel"),
              .buffer_layout = {{.name = "vertices",
                                 .attributes = {{"position", float32x2}, {"uv", float32x2}, {"color", unorm8x4}}}},
              .blend = tenon::alpha_blend}) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&pixels, &width, &height);
  const tenon::TextureOptions options{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
                                      tenon::TextureFormat::r8unorm};
  const tenon::Texture font{device, options,
                            std::as_bytes(std::span{pixels, std::size_t{options.width} * options.height})};
  model_.set("font", font, tenon::Sampler{device});
}

Panel::~Panel() { ImGui::DestroyContext(); }

void Panel::update(const tenon::RenderTarget& screen, const Mouse& mouse, View& view, const std::string& message) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {size_of(screen).x, size_of(screen).y};
  io.MousePos = {mouse.place.x, mouse.place.y};
  io.MouseDown[0] = mouse.is_down;
  ImGui::NewFrame();
  if (mouse.is_down && !io.WantCaptureMouse) view.drag({io.MouseDelta.x, io.MouseDelta.y});
  ImGui::SetNextWindowPos({10, 10}, ImGuiCond_Once);
  ImGui::SetNextWindowSize({210, message.empty() ? 125.0F : 300.0F});
  ImGui::Begin("tenon viewer");
  ImGui::SliderFloat("distance", &view.distance, 0.5F, 5, "%.1f");
  ImGui::SliderAngle("sun", &view.sun_turn, -180, 180);
  ImGui::SliderFloat("exposure", &view.exposure, 0.1F, 4, "%.1f");
  ImGui::Checkbox("play", &view.plays);
  if (!message.empty()) ImGui::TextWrapped("%s", message.c_str());
  ImGui::End();
  ImGui::Render();
}

void Panel::draw(const tenon::RenderTarget& screen) {
  const ImDrawData& data = *ImGui::GetDrawData();
  const auto inside = [&](float x, float y) { return glm::uvec2{glm::clamp({x, y}, glm::vec2{0}, size_of(screen))}; };
  tenon::Pass pass{screen, {.clear = {}}};
  model_.set("screen_size", size_of(screen));
  for (int i = 0; i < data.CmdListsCount; ++i) {
    const ImDrawList& list = *data.CmdLists[i];
    model_.set_buffer("vertices", std::as_bytes(span_of(list.VtxBuffer)));
    model_.set_indices(span_of(list.IdxBuffer));
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const glm::uvec2 corner = inside(command.ClipRect.x, command.ClipRect.y);
      const glm::uvec2 size = glm::max(inside(command.ClipRect.z, command.ClipRect.w), corner) - corner;
      pass.set_scissor({corner.x, corner.y, size.x, size.y});
      model_.draw(pass, {.index_count = command.ElemCount, .first_index = command.IdxOffset});
    }
  }
  pass.end();
}

}  // namespace viewer
