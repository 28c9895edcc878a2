#pragma once

#include <tenon/tenon.hpp>

namespace viewer {

/// Loads the viewer's shaders in a device's language, and tells when their files have changed.
class ShaderFolder {
 public:
  ShaderFolder(const tenon::Device& device, std::filesystem::path folder)
      : is_wgsl_(device.info().language == tenon::Language::wgsl), folder_(std::move(folder)) {}

  [[nodiscard]] tenon::Shader operator()(const std::string& name) const {
    if (is_wgsl_) return tenon::load_shader(folder_ / (name + ".wgsl"));
    return tenon::load_shaders({folder_ / (name + ".vert"), folder_ / (name + ".frag")});
  }

  /// An edit that has a fault leaves the old shader drawing.
  void if_edited(const std::function<void()>& reload) {
    std::filesystem::file_time_type newest = std::filesystem::file_time_type::min();
    std::error_code while_being_saved;
    for (const auto& file : std::filesystem::directory_iterator{folder_})
      newest = std::max(newest, file.last_write_time(while_being_saved));
    if (std::exchange(edited_, newest).value_or(newest) == newest) return;
    fault_.clear();
    try {
      reload();
    } catch (const tenon::Error& error) {
      fault_ = error.what();
    }
  }

  [[nodiscard]] const std::string& fault() const noexcept { return fault_; }

 private:
  bool is_wgsl_;
  std::filesystem::path folder_;
  std::optional<std::filesystem::file_time_type> edited_;
  std::string fault_;
};

}  // namespace viewer
