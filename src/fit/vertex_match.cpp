#include "fit/vertex_match.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "base/text.hpp"

namespace tenon {
namespace {

StepMode step_mode_by_name(std::string_view name) {
  return lower_case(name).contains("instance") ? StepMode::instance : StepMode::vertex;
}

const Type& innermost(const Variable& input) noexcept {
  const Type* type = &input.type;
  while (*type && type->is_array()) type = &type->element();
  return *type;
}

/// The locations that one column takes: two, for three or four doubles.
std::uint32_t column_width(const Variable& input) {
  const Shape shape = *input_shape(input);
  return shape.rows * byte_size(shape.component) > 16 ? 2 : 1;
}

std::uint64_t column_count(const Variable& input) { return location_count(input.type) / column_width(input); }

VertexFormat default_format(const Shape& shape) {
  if (shape.component == Scalar::f64) return *find_vertex_format(Encoding::float64, shape.rows);
  if (shape.component == Scalar::f16) return shape.rows <= 2 ? VertexFormat::float16x2 : VertexFormat::float16x4;
  const Encoding whole = is_signed(shape.component) ? Encoding::sint32 : Encoding::uint32;
  return *find_vertex_format(is_float(shape.component) ? Encoding::float32 : whole, shape.rows);
}

/// Faults that leave nothing to match.
Diagnostics check_form(const EntryPoint& entry, std::span<const BufferLayout> buffers) {
  Diagnostics found;
  if (entry.stage != Stage::vertex)
    return {error(entry.source, Id::entry_point, "'{}' is not a vertex entry point", entry.name)};
  std::uint64_t locations = 0;
  for (const Variable& input : entry.inputs) {
    const std::optional<Shape> shape = input_shape(input);
    if (!shape || shape->component == Scalar::boolean ||
        (byte_size(shape->component) == 8 && !is_float(shape->component))) {
      found.push_back(error(input.source, Id::vertex_format_type, "no vertex format feeds the input '{}', which is {}",
                            input.name, input.type ? input.type.name() : "without a type"));
    } else {
      locations += location_count(input.type);
    }
  }
  std::size_t attributes = 0;
  for (const BufferLayout& buffer : buffers) {
    found.append_range(check_buffer_layout(buffer));
    attributes += std::max<std::size_t>(buffer.attributes.size(), 1);
  }
  if (std::max<std::uint64_t>(locations, attributes) > limit::vertex_attributes) {
    return {error(entry.source, Id::limit_exceeded, "the {} has more than {} vertex attributes",
                  locations > attributes ? "shader" : "layout", limit::vertex_attributes)};
  }
  return found;
}

class Matcher {
 public:
  Matcher(const EntryPoint& entry, Target target) : entry_(entry) {
    const std::vector<std::uint64_t> locations = input_locations(entry);
    for (std::size_t i = 0; i < locations.size(); ++i) {
      const Variable& input = entry.inputs[i];
      const std::uint64_t count = column_count(input);
      const std::uint32_t step = is_gl(target) ? 1 : column_width(input);  // OpenGL numbers doubles as it does floats.
      for (std::uint32_t column = 0; column < count; ++column) {
        const std::string name = count == 1 ? input.name : fmt::format("{}[{}]", input.name, column);
        columns_.push_back({name, &input, column, static_cast<std::uint32_t>(locations[i]) + (column * step), step});
      }
    }
  }

  void add(const BufferLayout& buffer) {
    if (!buffer_names_.insert(buffer.name).second)
      report(error(Id::vertex_duplicate, "two buffers are named '{}'", buffer.name));
    MatchedBuffer matched{.stride_stated = buffer.byte_stride.has_value()};
    BufferLayout named = buffer;
    named.attributes = attributes_of(buffer);
    named.format.reset();
    std::vector<std::uint32_t> widths;
    for (AttributeLayout& attribute : named.attributes) {
      const std::span<Column> fed = columns_fed_by(attribute);
      Feed feed{.location = attribute.location, .by_location = attribute.location.has_value()};
      if (!fed.empty()) {
        feed = {fed[0].input, fed[0].column, fed[0].location, feed.by_location, fed[0].step};
        if (feed.by_location) attribute.attribute = fed[0].name;
        if (fed.size() > 1) settle_order(attribute, *feed.input);
        claim_sharers(fed, attribute, buffer.name);
      }
      claim(fed, attribute, buffer.name);
      matched.feeds.push_back(feed);
      widths.push_back(std::max(1U, static_cast<std::uint32_t>(fed.size())));
    }
    matched.buffer.record = place_attributes(named, widths);
    matched.buffer.step_mode = buffer.step_mode ? *buffer.step_mode : infer_step_mode(matched);
    match_.buffers.push_back(std::move(matched));
  }

  VertexMatch finish(bool buffers_for_unlisted_inputs) && {
    for (const Variable& input : entry_.inputs) {
      std::vector<std::string> missing;
      for (const Column& column : columns_of(&input)) {
        if (column.buffer.empty()) missing.push_back(fmt::format("'{}' (location {})", column.name, column.location));
      }
      if (missing.empty()) continue;
      const bool wholly = missing.size() == column_count(input);
      Diagnostic unfed = error(input.source, Id::vertex_input_unfed, "no attribute feeds the input {}",
                               wholly ? fmt::format("'{}'", input.name) : join(missing));
      unfed = with_note(unfed, misspelling_of(input));
      if (wholly && buffers_for_unlisted_inputs && !buffer_names_.contains(input.name)) {
        if (!unfed.notes.empty()) report(with_severity(unfed, Severity::warning));
        add({.name = input.name, .format = default_format(*input_shape(input))});
      } else {
        report(unfed.notes.empty() && wholly ? with_note(unfed, how_to_feed(input)) : unfed);
      }
    }
    return std::move(match_);
  }

 private:
  /// One location of an input.
  struct Column {
    std::string name;
    const Variable* input;
    std::uint32_t column;
    std::uint32_t location;
    std::uint32_t step;
    std::string buffer{};  ///< The one that feeds it, once that is known.
  };

  void report(Diagnostic diagnostic) { match_.diagnostics.push_back(std::move(diagnostic)); }

  std::span<Column> columns_of(const Variable* input) {
    const auto first = std::ranges::find(columns_, input, &Column::input);
    if (first == columns_.end()) return {};
    return {first, static_cast<std::size_t>(column_count(*input))};
  }

  std::span<Column> columns_fed_by(const AttributeLayout& attribute) {
    const std::string_view name = attribute.attribute;
    const Variable* input = attribute.location ? nullptr : find_variable(entry_.inputs, name);
    if (input != nullptr) return columns_of(input);
    const std::size_t bracket = std::min(name.rfind('['), name.size());
    input = find_variable(entry_.inputs, name.substr(0, bracket));
    const auto one = std::ranges::find_if(columns_, [&](const Column& c) {
      return attribute.location ? c.input->location && c.location == *attribute.location
                                : c.input == input && c.name.substr(input->name.size()) == name.substr(bracket);
    });
    return {one, one == columns_.end() ? 0U : 1U};
  }

  /// The GPU reads a matrix input as it lies, so one that is stored the other way would arrive transposed.
  void settle_order(AttributeLayout& attribute, const Variable& input) {
    const MatrixOrder order = innermost(input).shape().order();
    if (attribute.order.value_or(order) != order) {
      const bool by_rows = order == MatrixOrder::row_major;
      report(with_note(
          error(input.source, Id::vertex_format_type, "the input '{}' takes a matrix {}, but the buffer stores it {}",
                input.name, by_rows ? "row by row" : "column by column", by_rows ? "by columns" : "by rows"),
          "store it in the input's order, or make each of its vectors an input"));
    }
    attribute.order = order;
  }

  /// With GLSL's `component`, inputs share a location, and one attribute feeds them all from its first component on.
  void claim_sharers(std::span<const Column> fed, const AttributeLayout& attribute, const std::string& buffer) {
    const Variable& input = *fed[0].input;
    std::uint32_t needed = input.component == 0 ? 0 : input.component + input_shape(input)->rows;
    for (Column& other : columns_) {
      if (other.input == &input || !std::ranges::contains(fed, other.location, &Column::location)) continue;
      needed = std::max(needed, other.input->component + input_shape(*other.input)->rows);
      other.buffer = buffer;
    }
    if (attribute.location || (input.component == 0 && info(attribute.format).components >= needed)) return;
    report(with_note(
        error(input.source, Id::vertex_layout_invalid,
              "'{}' is only a part of location {}, so no attribute can feed it alone", input.name, fed[0].location),
        fmt::format("give one attribute of {} or more components at that location", needed)));
  }

  void claim(std::span<Column> fed, const AttributeLayout& attribute, const std::string& buffer) {
    const auto twice = [&](const SourceSpan& source, std::string_view what, const std::string& first) {
      report(error(source, Id::vertex_duplicate, "{} is supplied twice: by the buffer '{}' and by the buffer '{}'",
                   what, first, buffer));
    };
    if (fed.empty() && attribute.location) {
      const auto [known, fresh] = unread_locations_.try_emplace(*attribute.location, buffer);
      if (!fresh) twice({}, fmt::format("location {}", *attribute.location), known->second);
    } else if (fed.empty()) {
      const auto [known, fresh] = unread_names_.try_emplace(attribute.attribute, buffer);
      if (!fresh) twice({}, fmt::format("the attribute '{}'", attribute.attribute), known->second);
    }
    const auto taken = std::ranges::find_if(fed, [](const Column& column) { return !column.buffer.empty(); });
    if (taken != fed.end()) twice(taken->input->source, fmt::format("the input '{}'", taken->name), taken->buffer);
    for (Column& column : fed) column.buffer = buffer;
  }

  StepMode infer_step_mode(const MatchedBuffer& matched) {
    const RecordLayout& record = matched.buffer.record;
    std::map<StepMode, const Variable*> votes;
    for (const Feed& feed : matched.feeds) {
      if (feed.input != nullptr)
        votes.try_emplace(feed.input->step_mode.value_or(step_mode_by_name(feed.input->name)), feed.input);
    }
    if (votes.empty()) return step_mode_by_name(record.attributes[0].name);
    const auto [mode, input] = *votes.rbegin();
    if (votes.size() > 1) {
      report(with_note(error(input->source, Id::vertex_step_mode,
                             "in the buffer '{}', '{}' would step per vertex and '{}' per instance", record.name,
                             votes.begin()->second->name, input->name),
                       "a buffer has one step mode: give its stepMode, or split it"));
    } else if (mode == StepMode::instance && !input->step_mode) {
      report(with_severity(error(input->source, Id::vertex_step_inferred,
                                 "the buffer '{}' has no stepMode, and steps per instance because of the name '{}'",
                                 record.name, input->name),
                           Severity::note));
    }
    return mode;
  }

  [[nodiscard]] std::string misspelling_of(const Variable& input) const {
    std::vector<std::string> unread;
    unread.reserve(unread_names_.size());
    for (const auto& [name, buffer] : unread_names_) unread.push_back(name);
    const auto typed = closest(input.name, unread);
    if (!typed) return {};
    return fmt::format("the buffer '{}' has an attribute '{}' that the shader does not read; did you mean '{}'?",
                       unread_names_.at(*typed), *typed, input.name);
  }

  [[nodiscard]] static std::string how_to_feed(const Variable& input) {
    const std::string_view format = to_string(default_format(*input_shape(input)));
    if (!input.location)
      return fmt::format("add a {} attribute of that name; the shader states no location for it", format);
    return fmt::format("add a {} attribute of that name, or at location {}", format, *input.location);
  }

  const EntryPoint& entry_;
  std::vector<Column> columns_;
  std::set<std::string> buffer_names_;
  std::map<std::string, std::string> unread_names_;
  std::map<std::uint32_t, std::string> unread_locations_;
  VertexMatch match_;
};

}  // namespace

bool MatchedBuffer::is_bound() const noexcept { return std::ranges::any_of(feeds, &Feed::is_bound); }

std::optional<Shape> input_shape(const Variable& input) noexcept {
  const Type& type = innermost(input);
  return type && type.is_numeric() ? std::optional{type.shape().as_stored()} : std::nullopt;
}

std::vector<std::uint64_t> input_locations(const EntryPoint& entry) {
  std::map<std::uint64_t, std::uint64_t> taken;  // The start and the end of each stated run.
  for (const Variable& input : entry.inputs) {
    if (input.location) taken[*input.location] = *input.location + location_count(input.type);
  }
  std::vector<std::uint64_t> locations;
  for (const Variable& input : entry.inputs) {
    std::uint64_t start = input.location.value_or(0);
    if (!input.location) {
      const std::uint64_t count = location_count(input.type);
      for (auto run = taken.begin(); run != taken.end() && run->first < start + count; ++run) start = run->second;
      taken[start] = start + count;
    }
    locations.push_back(start);
  }
  return locations;
}

VertexMatch match_vertex_input(const EntryPoint& entry, std::span<const BufferLayout> buffers,
                               const VertexInputOptions& options) {
  if (Diagnostics faults = check_form(entry, buffers); !faults.empty()) return {.diagnostics = std::move(faults)};
  Matcher matcher{entry, options.limits.target};
  for (const BufferLayout& buffer : buffers) matcher.add(buffer);
  return std::move(matcher).finish(options.buffers_for_unlisted_inputs);
}

}  // namespace tenon
