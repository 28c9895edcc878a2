#include "files/scene_attributes.hpp"

#include <algorithm>
#include <cmath>

#include "base/report.hpp"
#include "base/text.hpp"

namespace tenon::cli {
namespace {

std::uint32_t numbers_in(const RecordLayout::Attribute& attribute) {
  return info(attribute.format).components * attribute.columns;
}

/// A list of numbers, or a list with one such list for each vertex.
std::vector<double> read_numbers(const JsonNode& list, std::size_t each) {
  std::vector<double> numbers;
  if (list.size() == 0 || !list[0].is_array()) {
    numbers = list.numbers();
  } else {
    for (std::size_t i = 0; i < list.size(); ++i) std::ranges::copy(list[i].numbers(each), std::back_inserter(numbers));
  }
  if (numbers.size() % each != 0)
    list.refuse(Id::count_mismatch,
                fmt::format("a vertex takes {} numbers, and {} is not a multiple of that", each, numbers.size()));
  return numbers;
}

/// Clamping 255 to 1 may hide a mistake, and a number that becomes infinite is one.
void check_values(Diagnostics& warnings, const JsonNode& list, const RecordLayout::Attribute& attribute,
                  std::span<const double> numbers, std::size_t first, std::size_t each) {
  const Encoding encoding = info(attribute.format).encoding;
  if (is_integer(encoding)) return;
  const double widest = encoding == Encoding::float16 ? 65519 : std::numeric_limits<float>::max();
  const double most = is_normalized(encoding) ? 1 : widest;
  const double least = is_normalized(encoding) && !is_signed(storage_of(encoding)) ? 0 : -most;
  const double slack = is_normalized(encoding) ? 1e-3 : 0;  // For a unit vector that was rounded.
  for (std::size_t start = first; start < numbers.size(); start += each) {
    for (const double value : numbers.subspan(start, numbers_in(attribute))) {
      if (value >= least - slack && value <= most + slack) continue;
      const Diagnostic fault =
          list.locate(error(Id::value_out_of_range, "'{}' is {}, which holds {:g} to {:g}, but vertex {} has {}",
                            attribute.name, to_string(attribute.format), least, most, start / each, value));
      if (!is_normalized(encoding)) fail(fault);
      warnings.push_back(with_note(with_severity(fault, Severity::warning), "it is clamped"));
      return;
    }
  }
}

/// Adds one list of numbers, which holds these attributes of each vertex in turn.
void add_list(SceneAttributes& buffer, const JsonNode& list, std::span<const RecordLayout::Attribute> attributes) {
  std::size_t each = 0;
  for (const RecordLayout::Attribute& attribute : attributes) each += numbers_in(attribute);
  const std::vector<double>& numbers = buffer.numbers.emplace_back(read_numbers(list, each));
  std::size_t first = 0;
  for (const RecordLayout::Attribute& attribute : attributes) {
    check_values(buffer.warnings, list, attribute, numbers, first, each);
    VertexView view{Strided<const double>{numbers.empty() ? nullptr : &numbers[first], numbers.size() / each,
                                          each * sizeof(double)}};
    view.components = info(attribute.format).components;
    view.columns = attribute.columns;
    view.column_step = view.components * static_cast<std::uint32_t>(sizeof(double));
    buffer.views.push_back({buffer.layout.attributes.emplace_back(attribute).name, view});
    first += numbers_in(attribute);
  }
}

}  // namespace

std::vector<SceneAttributes> attributes_from_json(const JsonNode& object, const VertexInput& input) {
  std::vector<SceneAttributes> buffers;
  std::vector<std::string> known;
  for (const VertexBuffer& declared : input.buffers) {
    const RecordLayout& record = declared.record;
    known.push_back(record.name);
    std::ranges::copy(names_of(record.attributes), std::back_inserter(known));
    // A key that names both the buffer and one of its attributes is the attribute's if a sibling has a key too.
    const bool by_attribute = std::ranges::any_of(record.attributes, [&](const RecordLayout::Attribute& each) {
      return each.name != record.name && object.find(each.name);
    });
    const std::optional<JsonNode> records = object.find(record.name);
    if (!records && !by_attribute) continue;
    if (records && by_attribute && find_named(record.attributes, record.name) == nullptr) {
      records->refuse(Id::vertex_duplicate, "the buffer is given both as records and by its attributes");
    }
    SceneAttributes& buffer = buffers.emplace_back(by_attribute ? object : *records);
    buffer.layout = {record.name, record.stride};
    buffer.layout.attributes.reserve(record.attributes.size());
    if (!by_attribute) add_list(buffer, *records, record.attributes);
    for (const RecordLayout::Attribute& attribute : record.attributes) {
      if (const auto list = object.find(attribute.name); list && by_attribute) add_list(buffer, *list, {&attribute, 1});
    }
    std::ignore = buffer.source.blame([&] { return count_vertices(buffer.layout, buffer.views); });
  }
  std::ranges::sort(known);
  known.erase(std::unique(known.begin(), known.end()), known.end());
  for (const std::string& key : object.keys()) {
    if (!std::ranges::binary_search(known, key))
      object.refuse(Id::name_unknown, fmt::format("there is no attribute or buffer '{}'", key), suggest(key, known));
  }
  return buffers;
}

}  // namespace tenon::cli
