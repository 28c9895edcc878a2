#include "pack/matcher.hpp"

#include <algorithm>

#include "base/report.hpp"
#include "base/text.hpp"
#include "base/to_size.hpp"
#include "layout/nodes.hpp"
#include "pack/steps.hpp"

namespace tenon::detail {
namespace {

using HostKind = HostType::Kind;

std::string spelling(const HostType& host) {
  switch (host.kind) {
    case HostKind::numeric: return placed_numeric(host.shape, {}, {}).name();
    case HostKind::array: return fmt::format("array<{}, {}>", spelling(*host.element), host.count);
    case HostKind::range: return fmt::format("a list of {}", spelling(*host.element));
    default: return fmt::format("the struct {}", host.name);
  }
}

/// Floats go with floats, and integers and bools with each other.
bool converts(Scalar host, Scalar gpu) { return is_float(host) == is_float(gpu); }

/// A shader with no 64-bit integers takes an address as two words, the low one first.
bool is_address_in_words(const HostType& host, const Shape& wanted) {
  return host.kind == HostKind::numeric && host.shape == shape_of<std::uint64_t> && wanted.component == Scalar::u32 &&
         wanted.columns == 1 && wanted.rows == 2;
}

/// How a list of numbers, or of columns, reads as the wanted vector or matrix, and how long it must be.
std::optional<std::pair<Shape, std::size_t>> as_list(const HostType& element, const Shape& wanted) {
  const auto step = static_cast<std::uint32_t>(element.size);
  if (element.kind == HostKind::numeric && element.shape.rows == 1) {
    return {{{element.shape.component, wanted.columns, wanted.rows, step * wanted.rows, step},
             wanted.columns * wanted.rows}};
  }
  const bool nested =
      element.kind == HostKind::array && element.element->kind == HostKind::numeric && element.element->shape.rows == 1;
  if (!nested && (element.kind != HostKind::numeric || element.shape.columns > 1)) return std::nullopt;
  const Shape column = nested ? element.element->shape : element.shape;
  return {{{column.component, wanted.columns, nested ? static_cast<std::uint32_t>(element.count) : column.rows, step,
            column.row_step},
           wanted.columns}};
}

struct Offsets {
  std::size_t host;
  std::size_t gpu;
};

class Matcher {
 public:
  explicit Matcher(Matching mode) : mode_(mode) {}

  Match run(const HostType& host, const BlockLayout& block) && {
    pair(block.name, host, block.type, {0, 0});
    return std::move(match_);
  }

 private:
  template <class... Args>
  void fault(Id id, fmt::format_string<Args...> format, Args&&... args) {
    match_.faults.push_back(error(id, format, std::forward<Args>(args)...));
  }

  void mistyped(const std::string& path, const HostType& host, const Type& type) {
    fault(Id::type_mismatch, "'{}' is {} in the shader, but {} in C++", path, type.name(), spelling(host));
    if (host.kind == HostKind::structure && type.is_numeric()) {
      match_.faults.back().notes.push_back(fmt::format(
          "to use {0} as a vector or matrix, specialise tenon::MathTraits<{0}> in place of TENON_FIELDS", host.name));
    }
  }

  void expect_same(const std::string& path, std::string_view what, std::size_t host, std::size_t gpu) {
    if (mode_ == Matching::offsets && host != gpu)
      fault(Id::offset_mismatch, "'{}' has {} {} in the shader, but {} in C++", path, what, gpu, host);
  }

  std::uint32_t label(const std::string& path) {
    if (match_.labels.empty() || match_.labels.back() != path) match_.labels.push_back(path);
    return static_cast<std::uint32_t>(match_.labels.size() - 1);
  }

  /// Joins the step to the one before where both sides run on.
  void emit(const Step& step) {
    std::vector<Step>& steps = match_.steps;
    if (steps.size() > sealed_ && steps.back().kind == step.kind && step.kind != Step::Kind::convert) {
      Step& last = steps.back();
      if (last.gpu + last.size == step.gpu && (step.kind == Step::Kind::zero || last.host + last.size == step.host)) {
        last.size += step.size;
        return;
      }
    }
    steps.push_back(step);
  }

  void pad(std::size_t from, std::size_t to) {
    if (to > from) emit({.kind = Step::Kind::zero, .gpu = from, .size = to - from});
  }

  /// Emits a step that governs those that `body` emits. Returns its index.
  template <class Body>
  std::size_t nest(const Step& head, const Body& body) {
    const std::size_t index = match_.steps.size();
    match_.steps.push_back(head);
    sealed_ = index + 1;
    body();
    sealed_ = match_.steps.size();
    match_.steps[index].body = static_cast<std::uint32_t>(sealed_ - index - 1);
    return index;
  }

  void pair(const std::string& path, const HostType& host, const Type& type, Offsets at, bool zero_filled = false) {
    if (const Member* only = lone_member_for(host, type)) {
      pad(at.gpu, at.gpu + only->offset);
      pair(fmt::format("{}.{}", path, only->name), host, only->type, {at.host, to_size(at.gpu + only->offset)},
           zero_filled);
      if (!type.is_runtime_sized()) pad(at.gpu + only->offset + only->type.size(), at.gpu + type.size());
    } else if (type.is_numeric()) {
      pair_numeric(path, host, type, at);
    } else if (type.is_array() && host.element != nullptr) {
      pair_array(path, host, type, at, (zero_filled || host.zero_filled) && type.count() > 0);
    } else if (type.is_struct() && host.kind == HostKind::structure) {
      pair_struct(path, host, type, at);
    } else {
      mistyped(path, host, type);
    }
  }

  void pair_numeric(const std::string& path, const HostType& host, const Type& type, Offsets at) {
    const Shape& wanted = type.shape();
    auto given =
        std::optional{std::pair{is_address_in_words(host, wanted) ? shape_of<vec2u> : host.shape, std::size_t{0}}};
    if (host.kind != HostKind::numeric) given = host.element != nullptr ? as_list(*host.element, wanted) : std::nullopt;
    if (!given || !converts(given->first.component, wanted.component) || given->first.columns != wanted.columns ||
        given->first.rows != wanted.rows || (host.kind == HostKind::array && host.count != given->second)) {
      mistyped(path, host, type);
    } else if (host.kind == HostKind::range) {
      open(path, {.host = at.host, .count = given->second, .range = &host},
           [&] { move_components(path, given->first, type, {0, at.gpu}); });
    } else {
      move_components(path, given->first, type, at);
    }
  }

  template <class Body>
  void open(const std::string& path, Step step, const Body& body) {
    if (mode_ == Matching::offsets)
      fault(Id::offset_mismatch, "'{}' is a vector or span in C++, so its elements lie elsewhere", path);
    step.kind = Step::Kind::open;
    step.label = label(path);
    nest(step, body);
  }

  void move_components(const std::string& path, Shape host, const Type& type, Offsets at) {
    Shape gpu = type.shape();
    const bool same = host.component == gpu.component && host.component != Scalar::boolean;
    if (mode_ == Matching::offsets) expect_same_shape(path, host, type);
    if (gpu.columns > 1 && gpu.column_step < gpu.row_step) {
      for (Shape* shape : {&host, &gpu})
        *shape = {shape->component, shape->rows, shape->columns, shape->row_step, shape->column_step};
    }
    const std::size_t bytes = byte_size(gpu.component);
    std::size_t end = at.gpu;
    for (std::size_t line = 0; line < gpu.columns; ++line) {
      for (std::size_t i = 0; i < gpu.rows; ++i) {
        const Offsets to{at.host + (line * host.column_step) + (i * host.row_step),
                         at.gpu + (line * gpu.column_step) + (i * gpu.row_step)};
        // The gaps in one column of a row-major matrix belong to the other columns.
        if (gpu.columns > 1) pad(end, to.gpu);
        emit({.kind = same ? Step::Kind::copy : Step::Kind::convert,
              .host_scalar = host.component,
              .gpu_scalar = gpu.component,
              .host = to.host,
              .gpu = to.gpu,
              .size = bytes,
              .label = same ? 0 : label(path)});
        end = to.gpu + bytes;
      }
    }
    pad(end, at.gpu + type.size());
  }

  void expect_same_shape(const std::string& path, const Shape& host, const Type& type) {
    const Shape& gpu = type.shape();
    const bool holds_bool =
        gpu.component == Scalar::boolean && is_integer(host.component) && byte_size(host.component) == 4;
    if (host.component == Scalar::boolean || (host.component != gpu.component && !holds_bool)) {
      fault(Id::type_mismatch, "'{}' is {} in the shader, which the bytes of a C++ {} are not", path, type.name(),
            to_string(host.component));
    } else if (gpu.columns > 1) {
      expect_same(path, "a column stride of", host.column_step, gpu.column_step);
      expect_same(path, "a row stride of", host.row_step, gpu.row_step);
    }
  }

  void pair_array(const std::string& path, const HostType& host, const Type& type, Offsets at, bool zero_filled) {
    const bool runtime = type.count() == 0;
    if (runtime) {
      match_.tail = &host;
      match_.tail_offset = at.host;
    }
    if (host.kind == HostKind::range) {
      open(path,
           {.takes_elements = true,
            .zero_filled = zero_filled,
            .host = at.host,
            .count = to_size(type.count()),
            .range = &host},
           [&] { repeat(path, *host.element, type, {0, at.gpu}, type.count(), zero_filled); });
    } else if (host.count > 0 && (runtime || host.count == type.count())) {
      repeat(path, *host.element, type, at, host.count);
    } else if (zero_filled && host.count > 0 && host.count < type.count() && mode_ != Matching::offsets) {
      const Type front =
          placed_array(type.element(), host.count, {host.count * type.stride(), type.align(), type.stride()});
      repeat(path, *host.element, front, at, host.count);
      pad(at.gpu + front.size(), at.gpu + type.size());
    } else {
      fault(Id::count_mismatch, "'{}' has {} elements in the shader, but {} in C++", path, type.count(), host.count);
      if (host.count < type.count() && mode_ != Matching::offsets)
        match_.faults.back().notes.emplace_back(how_to_zero_fill);
    }
  }

  void repeat(const std::string& path, const HostType& element, const Type& array, Offsets at, std::size_t count,
              bool zero_filled = false) {
    const bool pads_last = array.count() == 0 || array.size() >= array.count() * array.stride();
    const std::size_t unsealed = sealed_;
    if (array.stride() < array.element().size()) fault(Id::type_invalid, "the elements of '{}' overlap", path);
    expect_same(path, "a stride of", element.size, array.stride());
    const std::size_t index = nest({.kind = Step::Kind::repeat,
                                    .pads_last = pads_last,
                                    .zero_filled = zero_filled,
                                    .host = at.host,
                                    .gpu = at.gpu,
                                    .size = to_size(array.element().size()),
                                    .count = count,
                                    .host_stride = element.size,
                                    .gpu_stride = to_size(array.stride())},
                                   [&] { pair(path + "[]", element, array.element(), {0, 0}); });
    const Step& last = match_.steps.back();
    const bool one_copy = match_.steps[index].body == 1 && last.kind == Step::Kind::copy && last.size == element.size &&
                          last.size == array.stride();
    if (one_copy && count > 0 && !zero_filled) {
      match_.steps.resize(index);
      sealed_ = unsealed;
      emit({.host = at.host, .gpu = at.gpu, .size = count * element.size});
    } else if (mode_ == Matching::transfers && pads_last && !one_copy && !has_errors(match_.faults)) {
      match_.steps[index].each = find_transfer(element, array.element(), array.stride());
    }
  }

  void pair_struct(const std::string& path, const HostType& host, const Type& type, Offsets at) {
    std::vector<std::string> extra;
    for (const HostMember& member : host.members) {
      if (type.find_member(member.name) == nullptr && !is_padding_name(member.name)) extra.emplace_back(member.name);
    }
    std::size_t end = at.gpu;
    for (const Member* member : members_by_offset(type)) {
      const HostMember* given = find_named(host.members, member->name);
      if (given == nullptr && member->is_filler()) continue;
      const std::string inner = fmt::format("{}.{}", path, member->name);
      if (given == nullptr) {
        fault(Id::member_missing, "{} has no field for '{}', of type {}", spelling(host), inner, member->type.name());
        if (const auto likely = closest(member->name, extra))
          match_.faults.back().notes.push_back(fmt::format("it has '{}'; did you mean '{}'?", *likely, member->name));
        if (is_padding_name(member->name))
          match_.faults.back().notes.emplace_back("it is named like padding, but the shader reads it");
        continue;
      }
      expect_same(inner, "the offset", given->offset, member->offset);
      pad(end, at.gpu + member->offset);
      pair(inner, *given->type, member->type, {at.host + given->offset, to_size(at.gpu + member->offset)},
           given->zero_filled);
      end = at.gpu + member->offset + member->type.size();
    }
    if (!type.is_runtime_sized()) pad(end, at.gpu + type.size());
    // Every member of the shader's is fed, so one struct can serve shaders that each declare a part of it.
    for (const std::string& name : extra) {
      fault(Id::member_extra, "'{}' has no member for the field '{}' of {}", path, name, spelling(host));
      match_.faults.back().severity = Severity::note;
    }
  }

  Matching mode_;
  Match match_;
  std::size_t sealed_ = 0;  ///< Steps before this belong to another element, and cannot be joined.
};

}  // namespace

const Member* lone_member_for(const HostType& host, const Type& type) {
  const auto has_field = [&](std::string_view name) { return find_named(host.members, name) != nullptr; };
  return host.kind == HostKind::structure ? lone_member(type, has_field) : lone_member(type);
}

Match match(const HostType& host, const BlockLayout& block, Matching mode) {
  require_walkable(block);
  return Matcher{mode}.run(host, block);
}

}  // namespace tenon::detail
