#pragma once

#include <filesystem>

#include <tenon/glm.hpp>
#include <tenon/tenon.hpp>

namespace example {

/// A file that comes with the examples.
std::filesystem::path file(const std::filesystem::path& name);

/// Writes an rgba8unorm picture, and says so.
void save_png(const tenon::Image& image, const std::string& name);

}  // namespace example
