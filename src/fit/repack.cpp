#include <tenon/fit/repack.hpp>

#include <algorithm>
#include <set>

#include "fit/vertex_rules.hpp"

namespace tenon {
namespace {

bool needs_repacking(const MatchedBuffer& matched, const Limits& limits) {
  return std::ranges::any_of(check_vertex_buffer(matched, {.limits = limits}), [](const Diagnostic& found) {
    return found.severity == Severity::error || found.id == Id::vertex_format_unsupported;
  });
}

/// Lays attributes out in records that the target takes.
class Repacker {
 public:
  Repacker(std::span<const BufferLayout> buffers, const Limits& limits) : limits_(limits) {
    for (const BufferLayout& buffer : buffers) names_.insert(buffer.name);
  }

  void keep(const BufferLayout& buffer) { result_.push_back(buffer); }

  /// With `merge`, the attributes join any earlier buffer that steps alike and has room.
  void rebuild(const MatchedBuffer& matched, bool merge) {
    if (!merge) open_.clear();
    const RecordLayout& record = matched.buffer.record;
    for (std::size_t i = 0; i < matched.feeds.size(); ++i) {
      if (matched.feeds[i].input == nullptr) continue;
      RecordLayout::Attribute attribute = record.attributes[i];
      attribute.format = portable_format(attribute.format, limits_.target);
      Open& open = room_for(attribute, matched.buffer);
      const auto offset = static_cast<std::uint32_t>(round_up(open.end, info(attribute.format).align()));
      open.end = offset + attribute.size();
      BufferLayout& buffer = result_[open.index];
      buffer.attributes.push_back({attribute.name, attribute.format, offset});
      buffer.byte_stride = open.constant ? 0 : static_cast<std::uint32_t>(round_up(open.end, 4));
    }
  }

  std::vector<BufferLayout> finish() && { return std::move(result_); }

 private:
  struct Open {
    std::size_t index;
    bool constant;
    std::uint32_t end = 0;
  };

  Open& room_for(const RecordLayout::Attribute& attribute, const VertexBuffer& from) {
    const bool constant = from.record.stride == 0;
    for (Open& open : open_) {
      const std::uint64_t end = round_up(open.end, info(attribute.format).align()) + attribute.size();
      if (open.constant == constant && result_[open.index].step_mode == from.step_mode &&
          round_up(end, 4) <= limits_.vertex_stride) {
        return open;
      }
    }
    result_.push_back({.name = unused_name(from.record.name), .step_mode = from.step_mode});
    return open_.emplace_back(Open{result_.size() - 1, constant});
  }

  /// The first part of a buffer keeps its name.
  std::string unused_name(const std::string& name) {
    if (!std::ranges::contains(result_, name, &BufferLayout::name)) return name;
    for (unsigned part = 2;; ++part) {
      std::string numbered = name + "_" + std::to_string(part);
      if (names_.insert(numbered).second) return numbered;
    }
  }

  const Limits& limits_;
  std::set<std::string> names_;
  std::vector<Open> open_;
  std::vector<BufferLayout> result_;
};

}  // namespace

std::vector<BufferLayout> repack(const EntryPoint& entry, std::span<const BufferLayout> buffers, const Limits& limits) {
  const VertexMatch match = match_vertex_input(entry, buffers, {.limits = limits});
  throw_if_errors(match.diagnostics);
  Diagnostics faults;
  for (const bool merge : {false, true}) {
    Repacker repacker{buffers, limits};
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      if (merge || needs_repacking(match.buffers[i], limits)) {
        repacker.rebuild(match.buffers[i], merge);
      } else {
        repacker.keep(buffers[i]);
      }
    }
    std::vector<BufferLayout> result = std::move(repacker).finish();
    faults = check_vertex_input(entry, result, {.limits = limits});
    if (!has_errors(faults)) return result;
  }
  throw Error(std::move(faults));
}

}  // namespace tenon
