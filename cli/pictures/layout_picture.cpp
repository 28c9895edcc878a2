#include "pictures/layout_picture.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include <tenon/layout/sizes.hpp>
#include <tenon/layout/uniform.hpp>

#include "base/report.hpp"
#include "base/text.hpp"
#include "layout/nodes.hpp"

namespace tenon::cli {
namespace {

/// Past this many runs, what is left of each struct and array is folded.
constexpr std::size_t most_runs = 4096;
constexpr std::size_t most_violations = 8;

std::uint64_t data_bytes(const Type& type) {
  if (type.is_array()) return std::max<std::uint64_t>(type.count(), 1) * data_bytes(type.element());
  if (type.is_numeric())
    return std::uint64_t{type.shape().columns} * type.shape().rows * byte_size(type.shape().component);
  return std::transform_reduce(type.members().begin(), type.members().end(), std::uint64_t{0}, std::plus{},
                               [](const Member& member) { return data_bytes(member.type); });
}

std::string size_summary(std::uint64_t size, std::uint64_t data) {
  if (data >= size) return fmt::format("{} bytes, no padding", size);
  return fmt::format("{} bytes, {} of them padding ({}%)", size, size - data,
                     (((size - data) * 100) + (size / 2)) / size);
}

/// Visits every member, outermost first and in declaration order. An array's element is visited once, as `[0]`.
template <class Visit>
void each_member(const Type& type, std::uint64_t base, unsigned depth, const Visit& visit) {
  if (type.is_array() && !type.element().is_numeric()) {
    visit(Member{"[0]", type.element()}, base, depth);
    each_member(type.element(), base, depth + 1, visit);
  }
  for (const Member& member : type.members()) {
    visit(member, base + member.offset, depth);
    each_member(member.type, base + member.offset, depth + 1, visit);
  }
}

template <class Visit>
void each_member(const BlockLayout& block, const Visit& visit) {
  if (!block.type.is_struct()) visit(Member{block.name, block.type}, 0, 0);
  each_member(block.type, 0, block.type.is_struct() ? 0 : 1, visit);
}

class Mapper {
 public:
  explicit Mapper(Picture& picture) : picture_(picture) {}

  /// Bytes that an earlier run covers are left out.
  void add(Run::Kind kind, std::uint64_t end, std::string label, std::string detail) {
    if (end <= end_) return;
    picture_.runs.push_back({kind, end_, end - end_, std::move(label), std::move(detail), group_});
    end_ = end;
  }

  void pad_to(std::uint64_t end, const std::string& reason) {
    if (end <= end_) return;
    const auto [known, is_new] = reason_numbers_.try_emplace(reason, picture_.reasons.size() + 1);
    if (is_new) picture_.reasons.push_back(reason);
    add(Run::Kind::padding, end, std::to_string(known->second), reason);
  }

  void next_group() { ++group_; }

  /// `name` is the member's own, which reasons use so that all elements of an array share them.
  void map(const Type& type, std::uint64_t offset, const std::string& path, const std::string& name) {
    if (type.is_struct()) return map_struct(type, offset, path);
    if (type.is_array()) return map_array(type, offset, path, name);
    if (!type.is_matrix()) {
      add(Run::Kind::data, offset + data_end(type), path, type.name());
      return pad_to(offset + type.size(), fmt::format("'{}' is as large as a vector of four", name));
    }
    const Shape& shape = type.shape();
    const bool by_rows = type.order() == MatrixOrder::row_major;
    const char* const line = by_rows ? "row" : "column";
    const std::uint64_t filled = std::uint64_t{by_rows ? shape.columns : shape.rows} * byte_size(shape.component);
    for (std::uint32_t i = 0; i < (by_rows ? shape.rows : shape.columns); ++i) {
      const std::uint64_t start = offset + (i * type.stride());
      add(Run::Kind::data, start + filled, fmt::format("{}{}[{}]", path, by_rows ? "[]" : "", i),
          fmt::format("{} {} of {}", line, i, type.name()));
      pad_to(std::min(start + type.stride(), offset + type.size()),
             fmt::format("each {} of '{}' fills {} bytes of a stride of {}", line, name, filled, type.stride()));
    }
  }

 private:
  [[nodiscard]] bool is_full() const { return picture_.runs.size() >= most_runs; }

  void map_array(const Type& type, std::uint64_t offset, const std::string& path, const std::string& name) {
    const std::uint64_t count = std::max<std::uint64_t>(type.count(), 1);
    const std::uint64_t stride = type.stride();
    const std::uint64_t shown_first =
        stride >= 2 * bytes_per_row ? 1 : std::max<std::uint64_t>(2, bytes_per_row / stride);
    const bool folds = count > shown_first + 2 && (count - shown_first - 1) * stride > 2 * bytes_per_row;
    for (std::uint64_t i = 0; i < count; ++i) {
      if (is_full() || (folds && i == shown_first)) {
        const std::uint64_t last = is_full() ? count - 1 : count - 2;
        add(Run::Kind::folded, offset + std::min((last + 1) * stride, type.size()),
            fmt::format("{}[{}..{}]", path, i, last),
            fmt::format("{} more of {}", last - i + 1, shown(type.element().name())));
        i = last;
        continue;
      }
      map(type.element(), offset + (i * stride), fmt::format("{}[{}]", path, i), name + "[]");
      pad_to(offset + std::min((i + 1) * stride, type.size()),
             fmt::format("each element of '{}' fills {} bytes of a stride of {}", name, type.element().size(), stride));
    }
  }

  [[nodiscard]] std::string why_at(const Member& member, std::uint64_t base) const {
    const std::string name = shown(member.name);
    const std::uint64_t aligned = round_up(end_ - base, member.align());
    if (member.type.rules() == d3d_constant && aligned != member.offset &&
        StructCursor{d3d_constant}.place_from(aligned, node_of(member.type)->extent) == member.offset)
      return fmt::format("'{}' ({}) must not cross a row of 16 bytes", name, shown(member.type.name()));
    if (aligned != member.offset) return fmt::format("the shader puts '{}' at offset {}", name, member.offset);
    if (member.align() > member.type.align())
      return fmt::format("'{}' is declared with an alignment of {}", name, member.align());
    return fmt::format("'{}' ({}) must start at a multiple of {}", name, shown(member.type.name()),
                       member.type.align());
  }

  void map_struct(const Type& type, std::uint64_t offset, const std::string& path) {
    const std::string prefix = path.empty() ? path : path + ".";
    for (const Member* member : members_by_offset(type)) {
      const std::string name = shown(member->name);
      if (is_full()) return add(Run::Kind::folded, offset + type.size(), prefix + name, "and the members after it");
      pad_to(offset + member->offset, why_at(*member, offset));
      if (path.empty()) next_group();
      map(member->type, offset + member->offset, prefix + name, name);
      if (const auto size = member->declared.size)
        pad_to(offset + member->offset + *size, fmt::format("'{}' is declared with a size of {}", name, *size));
    }
    pad_to(offset + type.size(),
           fmt::format("the {} of '{}' is rounded up to its alignment, {}",
                       type.is_runtime_sized() ? "least size" : "size", shown(type.name()), type.align()));
  }

  Picture& picture_;
  std::map<std::string, std::size_t> reason_numbers_;
  std::uint64_t end_ = 0;
  std::size_t group_ = 0;
};

Picture picture_of_plane(std::uint64_t base, std::uint64_t stride,
                         std::vector<const RecordLayout::Attribute*> attributes) {
  std::ranges::sort(attributes, {}, [](const RecordLayout::Attribute* each) { return std::pair{each->offset, each}; });
  Picture picture{.members = {{"attribute", "format", "offset", "size"}, 2}};
  Mapper mapper{picture};
  std::uint64_t end = 0;
  for (const RecordLayout::Attribute* attribute : attributes) {
    const std::string name = shown(attribute->name);
    const std::uint64_t offset = attribute->offset - base;
    std::string format{to_string(attribute->format)};
    if (attribute->columns > 1) format += fmt::format(" x {}", attribute->columns);
    picture.members.rows.push_back({{name, format, std::to_string(offset), std::to_string(attribute->size())}});
    if (offset < end) picture.notes.push_back(fmt::format("'{}' shares bytes with an attribute before it.", name));
    mapper.pad_to(offset, fmt::format("'{}' is at offset {}", name, offset));
    mapper.next_group();
    mapper.add(Run::Kind::data, offset + attribute->size(), name, format);
    end = std::max(end, offset + attribute->size());
  }
  mapper.pad_to(stride, fmt::format("the stride is {}", stride));
  std::uint64_t data = 0;
  for (const Run& run : picture.runs) data += run.kind == Run::Kind::data ? run.size : 0;
  picture.summary = size_summary(std::max(stride, end), data);
  return picture;
}

/// Each member's "offset+size", then the block's size. Nothing where the rules cannot lay the block out.
std::vector<std::string> column_for(const BlockLayout& block, Rules rules, std::vector<std::string>& notes) {
  std::vector<std::string> cells;
  try {
    const BlockLayout moved{block.name, block.type.under(rules)};
    each_member(moved, [&](const Member& member, std::uint64_t offset, unsigned) {
      cells.push_back(fmt::format("{}+{}", offset, member.type.size()));
    });
    cells.push_back(std::to_string(moved.type.size()));
    if (is_wgsl(rules) && node_of(moved.type)->holds_bool)
      notes.push_back(fmt::format("{} has no bool; it is shown as a u32.", to_string(rules)));
    if (rules != wgsl_uniform) return cells;
    if (moved.type.is_runtime_sized()) notes.emplace_back("wgsl_uniform refuses this: it holds a runtime array.");
    const std::vector<std::string> violations = uniform_violations(moved);
    for (std::size_t i = 0; i < std::min(violations.size(), most_violations); ++i)
      notes.push_back(fmt::format("wgsl_uniform refuses this: {}.", printable(violations[i])));
  } catch (const Error& refusal) {
    notes.push_back(fmt::format("{} refuses this: {}.", to_string(rules), printable(refusal.diagnostics()[0].message)));
  }
  return cells;
}

}  // namespace

std::string shown(std::string_view name) {
  constexpr std::size_t longest = 96;
  std::size_t cut = std::min(name.size(), longest);
  while (cut > 0 && cut < name.size() && is_continuation_byte(name[cut])) --cut;
  std::string text = printable(name.substr(0, cut));
  std::ranges::replace(text, '\n', ' ');
  return cut < name.size() ? text + "~" : text;
}

Picture picture_of(const BlockLayout& block) {
  require_walkable(block);
  Picture picture{.summary = size_summary(block.type.size(), data_bytes(block.type)),
                  .members = {{"member", "type", "offset", "size", "align", "stride"}, 2}};
  each_member(block, [&](const Member& member, std::uint64_t offset, unsigned depth) {
    const Type& type = member.type;
    picture.members.rows.push_back(
        {{shown(member.name), shown(type.name()), std::to_string(offset), std::to_string(type.size()),
          std::to_string(member.align()), type.is_array() || type.is_matrix() ? std::to_string(type.stride()) : ""},
         depth});
  });
  const std::string name = shown(block.name);
  Mapper{picture}.map(block.type, 0, block.type.is_struct() ? "" : name, name);
  if (const auto array = find_runtime_array(block.type)) {
    picture.notes.push_back(fmt::format("The runtime array is shown with one element; n of them end at {} + {} n.",
                                        array->offset, array->stride));
  }
  return picture;
}

std::vector<Picture> pictures_of(const RecordLayout& record, StepMode step_mode) {
  std::map<std::uint64_t, std::vector<const RecordLayout::Attribute*>> planes;
  for (const RecordLayout::Attribute& attribute : record.attributes)
    planes[record.plane_of(attribute)].push_back(&attribute);
  std::vector<Picture> pictures;
  for (const auto& [base, attributes] : planes) {
    pictures.push_back(picture_of_plane(base, record.stride, attributes));
    pictures.back().title =
        fmt::format("{}: vertex buffer, per {}, stride {}{}", shown(record.name), to_string(step_mode), record.stride,
                    base == 0 ? "" : fmt::format(", from byte {}", base));
  }
  return pictures;
}

void compare_rules(Picture& picture, const BlockLayout& block, std::span<const Rules> rules) {
  Table& table = picture.comparison;
  table.headings = {"offset+size"};
  for (const Table::Row& row : picture.members.rows) table.rows.push_back({{row.cells[0]}, row.depth});
  table.rows.push_back({{"(size)"}});
  std::vector<std::string> first;
  for (const Rules each : rules) {
    table.headings.emplace_back(to_string(each));
    const std::vector<std::string> cells = column_for(block, each, picture.comparison_notes);
    if (first.empty()) first = cells;
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      table.rows[i].cells.push_back(cells.empty() ? "-" : cells[i]);
      table.rows[i].marked |= !cells.empty() && cells[i] != first[i];
    }
  }
  const bool differ = std::ranges::any_of(table.rows, &Table::Row::marked);
  if (rules.size() > 1)
    picture.comparison_notes.emplace(picture.comparison_notes.begin(),
                                     differ ? "* marks where the rules differ." : "No offset or size differs.");
}

std::vector<MapRow> map_rows(std::span<const Run> runs) {
  std::vector<MapRow> rows;
  for (const Run& run : runs) {
    const std::uint64_t end = run.offset + run.size;
    for (std::uint64_t at = run.offset; at < end;) {
      std::uint64_t size = std::min(end - at, bytes_per_row - (at % bytes_per_row));
      if (at % bytes_per_row == 0) {
        rows.push_back({at});
        const bool collapses = end - at >= (run.kind == Run::Kind::data ? 3 : 2) * bytes_per_row;
        if (collapses) size = (end - at) / bytes_per_row * bytes_per_row;
      }
      rows.back().cells.push_back({&run, size});
      at += size;
    }
  }
  return rows;
}

}  // namespace tenon::cli
