#include <tenon/layout/path.hpp>

#include <charconv>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "layout/nodes.hpp"

namespace tenon {
namespace {

class PathWalk {
 public:
  PathWalk(const BlockLayout& block, std::string_view path, std::vector<OpenIndex>* open)
      : block_(block), path_(path), open_(open), place_{block.type} {}

  Place run() && {
    while (at_ < path_.size()) {
      walked_ = at_;
      if (path_[at_] == '[') {
        index();
      } else {
        member();
      }
    }
    return std::move(place_);
  }

 private:
  [[nodiscard]] std::string here() const { return full_path(block_, path_.substr(0, walked_)); }

  [[noreturn]] void malformed(std::string_view expected) const {
    fail(with_note(error(Id::path_invalid, "the path '{}' needs {} at character {}", path_, expected, at_ + 1),
                   "a path looks like 'lights[2].color'"));
  }

  void member() {
    if (at_ > 0 && path_[at_] != '.') malformed("'.' or '['");
    if (at_ > 0) ++at_;
    const std::size_t start = at_;
    while (at_ < path_.size() && path_[at_] != '.' && path_[at_] != '[') ++at_;
    const std::string_view name = path_.substr(start, at_ - start);
    if (name.empty()) malformed("a name");
    const Type& type = place_.type;
    if (const Member* found = type.find_member(name)) {
      place_.offset += found->offset;
      place_.type = Type{found->type};
      return;
    }
    if (const std::size_t letter = std::string_view{"xyzwrgba"}.find(name[0]);
        name.size() == 1 && letter != std::string_view::npos && type.is_numeric() && !type.is_matrix()) {
      step_into(letter % 4);
      return;
    }
    fail(with_note(error(Id::name_unknown, "'{}' of type {} has no member '{}'", here(), type.name(), name),
                   suggest(name, names_of(type.members()))));
  }

  void index() {
    ++at_;
    std::optional<std::uint64_t> position;
    if (open_ == nullptr || !path_.substr(at_).starts_with(']')) {
      const auto [end, fault] = std::from_chars(path_.data() + at_, path_.data() + path_.size(), position.emplace());
      if (fault != std::errc{}) malformed("an index");
      at_ = static_cast<std::size_t>(end - path_.data());
    }
    if (!path_.substr(at_).starts_with(']')) malformed("']'");
    ++at_;
    step_into(position);
  }

  void step_into(std::optional<std::uint64_t> position) {
    const Type type = place_.type;
    const Shape& shape = type.shape();
    OpenIndex range;
    if (type.is_array()) {
      range = {type.count(), type.stride()};
      place_.type = type.element();
      place_.in_runtime_array |= range.count == 0;
    } else if (type.is_matrix()) {
      range = {shape.columns, shape.column_step};
      place_.type = column_of(type);
    } else if (type.is_numeric() && shape.rows > 1) {
      range = {shape.rows, shape.row_step};
      place_.type = Type::scalar(shape.component);
    } else {
      fail(Id::path_invalid, "'{}' of type {} has no elements", here(), type.name());
    }
    if (!position) {
      open_->push_back(range);
      return;
    }
    if (*position >= (range.count == 0 ? limit::type_bytes : range.count)) {
      fail(Id::index_out_of_range, "the index {} is past the end of '{}', of type {}", *position, here(), type.name());
    }
    place_.offset += *position * range.stride;
  }

  /// A column of a row-major matrix is a vector whose components lie a row apart.
  static Type column_of(const Type& matrix) {
    const Shape& shape = matrix.shape();
    if (matrix.order() == MatrixOrder::column_major) return Type::vector(shape.component, shape.rows);
    const std::uint32_t bytes = byte_size(shape.component);
    return placed_numeric({shape.component, 1, shape.rows, 0, shape.row_step}, MatrixOrder::row_major,
                          {(std::uint64_t{shape.row_step} * (shape.rows - 1)) + bytes, bytes});
  }

  const BlockLayout& block_;
  std::string_view path_;
  std::vector<OpenIndex>* open_;
  Place place_;
  std::size_t at_ = 0;
  std::size_t walked_ = 0;
};

}  // namespace

Place locate(const BlockLayout& block, std::string_view path, std::vector<OpenIndex>* open) {
  require_type(block);
  return PathWalk{block, path, open}.run();
}

Place locate_array(const BlockLayout& block, std::string_view path) {
  Place place = locate(block, path);
  if (const std::span members = place.type.members(); members.size() == 1)
    place = {members[0].type, place.offset + members[0].offset};
  if (!place.type.is_array())
    fail(Id::type_mismatch, "'{}' is {}, not an array", full_path(block, path), place.type.name());
  return place;
}

std::string full_path(const BlockLayout& block, std::string_view path) {
  return fmt::format("{}{}{}", block.name, path.empty() || path.starts_with('[') ? "" : ".", path);
}

}  // namespace tenon
