#pragma once

#include <tenon/tenon.hpp>

namespace viewer {

/// Loads the viewer's shaders in a device's language, and reloads models whose files have changed.
class Shaders {
 public:
  Shaders(const tenon::Device& device, std::filesystem::path folder)
      : is_wgsl_(device.info().language == tenon::Language::wgsl), folder_(std::move(folder)) {}

  [[nodiscard]] tenon::Shader load(const std::string& name) const {
    if (is_wgsl_) return tenon::load_shader(folder_ / (name + ".wgsl"));
    return tenon::load_shaders({folder_ / (name + ".vert"), folder_ / (name + ".frag")});
  }

  /// The model must stay where it is.
  void watch(tenon::Model& model, std::string name) { watched_.emplace_back(&model, std::move(name)); }

  /// An edit that has a fault leaves the old shader drawing.
  void reload_if_edited() {
    std::filesystem::file_time_type newest = std::filesystem::file_time_type::min();
    std::error_code while_being_saved;
    for (const auto& file : std::filesystem::directory_iterator{folder_})
      newest = std::max(newest, file.last_write_time(while_being_saved));
    if (std::exchange(edited_, newest).value_or(newest) == newest) return;
    fault_.clear();
    try {
      for (const auto& [model, name] : watched_) model->reload(load(name));
    } catch (const tenon::Error& error) {
      fault_ = error.what();
    }
  }

  [[nodiscard]] const std::string& fault() const noexcept { return fault_; }

 private:
  bool is_wgsl_;
  std::filesystem::path folder_;
  std::vector<std::pair<tenon::Model*, std::string>> watched_;
  std::optional<std::filesystem::file_time_type> edited_;
  std::string fault_;
};

}  // namespace viewer
