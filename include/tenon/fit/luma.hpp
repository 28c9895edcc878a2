#pragma once

#include <map>

#include <tenon/shader/shader_layout.hpp>

// luma.gl's five layout functions. They describe a layout and know no target; `resolve_vertex_input` checks one.
// `entry_point` may be left out when the shader has one vertex entry point. An input that states no location gets the
// lowest that is free.

namespace tenon {

struct AttributeInfo {
  std::string attribute_name{};
  std::string buffer_name{};
  std::uint32_t location = 0;
  StepMode step_mode = StepMode::vertex;
  std::uint64_t byte_offset = 0;
  std::uint64_t byte_stride = 0;

  Type shader_type{};
  Scalar primitive_type = Scalar::f32;
  std::uint32_t shader_components = 1;
  bool integer = false;  ///< Of the input, not of the format.

  VertexFormat vertex_format = VertexFormat::float32;
  Encoding buffer_data_type = Encoding::float32;
  std::uint32_t buffer_components = 1;
  bool normalized = false;
};

/// As listed, or the buffer's own name if it has a `format`.
[[nodiscard]] std::vector<std::string> get_buffer_layout_attribute_names(const BufferLayout& buffer);

/// Nothing if the shader reads none of the buffer's attributes.
[[nodiscard]] std::optional<std::uint32_t> get_buffer_layout_min_attribute_location(const BufferLayout& buffer,
                                                                                    const ShaderLayout& shader,
                                                                                    std::string_view entry_point = {});

/// Buffers count from 0 in the layout's order. Inputs that it does not list follow, in the shader's order.
[[nodiscard]] std::map<std::string, std::uint32_t> get_logical_buffer_slots(const ShaderLayout& shader,
                                                                            std::span<const BufferLayout> buffers,
                                                                            std::string_view entry_point = {});

[[nodiscard]] std::map<std::string, std::uint32_t> get_shader_attribute_location_map(const ShaderLayout& shader,
                                                                                     std::string_view entry_point = {});

/// One for each input, in location order. A matrix or an array that is fed column by column has one for each column.
[[nodiscard]] std::vector<AttributeInfo> get_attribute_infos_from_layouts(const ShaderLayout& shader,
                                                                          std::span<const BufferLayout> buffers,
                                                                          std::string_view entry_point = {});

}  // namespace tenon
