#include "values.hpp"

#include <tenon/base/limits.hpp>
#include <tenon/layout/sizes.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "json_writer.hpp"
#include "layout/nodes.hpp"
#include "scalar_json.hpp"

namespace tenon::cli {
namespace {

std::size_t component_count(const Shape& shape) { return std::size_t{shape.columns} * shape.rows; }

/// `index` counts in column-major order.
std::size_t component_offset(const Shape& shape, std::size_t index) {
  return (index / shape.rows * shape.column_step) + (index % shape.rows * shape.row_step);
}

class ValueReader {
 public:
  std::vector<std::byte> read_block(const Type& type, const JsonNode& node) && {
    const auto array = find_runtime_array(type);
    resize(array ? array->offset : type.size(), node);
    // GLSL must wrap in a block what WGSL may declare bare.
    if (type.members().size() == 1 && !node.is_object()) {
      read(type.members()[0].type, type.members()[0].offset, node);
    } else {
      read(type, 0, node);
    }
    return std::move(bytes_);
  }

 private:
  void resize(std::uint64_t size, const JsonNode& node) {
    if (size > limit::data_file_bytes) {
      node.refuse(Id::limit_exceeded, fmt::format("the block would take {} bytes, past the limit of {} MiB", size,
                                                  limit::data_file_bytes >> 20U));
    }
    bytes_.resize(size);
  }

  /// A compiled shader states its own offsets, so they are not trusted.
  void put(Scalar kind, std::size_t offset, const JsonNode& node) {
    if (offset + byte_size(kind) > bytes_.size()) node.refuse(Id::type_invalid, "the member lies outside its block");
    store_scalar(bytes_.data() + offset, kind, node);
  }

  static void expect_size(const JsonNode& list, std::uint64_t wanted, const Type& type, std::string_view items) {
    if (list.size() != wanted)
      list.refuse(Id::count_mismatch, fmt::format("{} takes {} {}, not {}", type.name(), wanted, items, list.size()));
  }

  void read(const Type& type, std::size_t offset, const JsonNode& node) {
    switch (type.kind()) {
      case TypeKind::numeric: return read_numeric(type, offset, node);
      case TypeKind::array: return read_array(type, offset, node);
      case TypeKind::structure: return read_struct(type, offset, node);
    }
  }

  void read_numeric(const Type& type, std::size_t offset, const JsonNode& node) {
    const Shape& shape = type.shape();
    if (component_count(shape) == 1) return put(shape.component, offset, node);
    const bool by_columns = type.is_matrix() && node.size() > 0 && node[0].is_array();
    expect_size(node, by_columns ? shape.columns : component_count(shape), type, by_columns ? "columns" : "values");
    for (std::size_t i = 0; i < component_count(shape); ++i) {
      if (by_columns) expect_size(node[i / shape.rows], shape.rows, type, "values in a column");
      put(shape.component, offset + component_offset(shape, i),
          by_columns ? node[i / shape.rows][i % shape.rows] : node[i]);
    }
  }

  /// An array of vectors or matrices may also be one flat list of their components.
  void read_array(const Type& type, std::size_t offset, const JsonNode& node) {
    const Type& element = type.element();
    const bool flat = element.is_numeric() && node.size() > 0 && !node[0].is_array();
    const std::size_t width = flat ? component_count(element.shape()) : 1;
    const std::size_t count = type.count() != 0 ? type.count() : (node.size() + width - 1) / width;
    expect_size(node, count * width, type, flat ? "values" : "elements");
    if (type.count() == 0) resize(offset + (count * type.stride()), node);
    for (std::size_t i = 0; i < node.size(); ++i) {
      const std::size_t start = offset + (i / width * type.stride());
      if (flat) {
        put(element.shape().component, start + component_offset(element.shape(), i % width), node[i]);
      } else {
        read(element, start, node[i]);
      }
    }
  }

  void read_struct(const Type& type, std::size_t offset, const JsonNode& node) {
    for (const std::string& key : node.keys()) {
      if (type.find_member(key) != nullptr) continue;
      node.refuse(Id::member_extra, fmt::format("{} has no member '{}'", type.name(), key),
                  suggest(key, names_of(type.members())));
    }
    std::vector<std::string> missing;
    for (const Member& member : type.members()) {
      if (const auto value = node.find(member.name)) {
        read(member.type, offset + member.offset, *value);
      } else if (!is_padding_name(member.name)) {
        missing.push_back(fmt::format("'{}'", member.name));
      }
    }
    if (!missing.empty())
      node.refuse(Id::member_missing, fmt::format("{} needs a value for {}", type.name(), join(missing)));
  }

  std::vector<std::byte> bytes_;
};

void write_value(JsonWriter& out, const Type& type, std::span<const std::byte> bytes, std::size_t offset) {
  using enum JsonWriter::Flow;
  if (type.is_struct()) {
    out.begin_object();
    for (const Member& member : type.members())
      write_value(out.key(member.name), member.type, bytes, offset + member.offset);
    out.end();
  } else if (type.is_array()) {
    const Type& element = type.element();
    const std::uint64_t count =
        type.count() != 0 ? type.count() : RuntimeArray{offset, type.stride()}.length_in(bytes.size());
    out.begin_array(element.is_numeric() && component_count(element.shape()) == 1 ? one_line : lines);
    for (std::size_t i = 0; i < count; ++i) write_value(out, element, bytes, offset + (i * type.stride()));
    out.end();
  } else {
    const Shape& shape = type.shape();
    if (offset + data_end(type) > bytes.size()) fail(Id::type_invalid, "a member lies outside its block");
    if (component_count(shape) > 1) out.begin_array(one_line);
    for (std::size_t i = 0; i < component_count(shape); ++i)
      out.raw(scalar_to_json(bytes.data() + offset + component_offset(shape, i), shape.component));
    if (component_count(shape) > 1) out.end();
  }
}

}  // namespace

std::vector<std::byte> bytes_from_json(const BlockLayout& block, const JsonNode& values) {
  require_walkable(block);
  return ValueReader{}.read_block(block.type, values);
}

std::string bytes_to_json(const BlockLayout& block, std::span<const std::byte> bytes) {
  require_walkable(block);
  const auto array = find_runtime_array(block.type);
  if (const std::uint64_t least = array ? array->offset : data_end(block.type); bytes.size() < least)
    fail(Id::span_too_short, "'{}' needs at least {} bytes, and there are {}", block.name, least, bytes.size());
  JsonWriter out;
  write_value(out, block.type, bytes, 0);
  return std::move(out).finish();
}

}  // namespace tenon::cli
