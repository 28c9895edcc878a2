#include "files/json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include <tenon/base/limits.hpp>

#include "base/file.hpp"
#include "base/report.hpp"
#include "base/scalar_io.hpp"
#include "base/text.hpp"
#include "files/json_parser.hpp"

namespace tenon::cli {

using Json = nlohmann::json;

struct JsonNode::Document {
  Json root;
  std::string name;
};

JsonNode JsonNode::parse(std::string text, std::string name) {
  const auto file = make_source(std::move(name), std::move(text), limit::json_bytes);
  const auto document = std::make_shared<Document>(Document{parse_json(file), file->name()});
  return {document, document->root};
}

JsonNode JsonNode::load(const std::filesystem::path& file) {
  return parse(read_file(file, limit::json_bytes), path_text(file));
}

bool JsonNode::is_null() const noexcept { return value_->is_null(); }
bool JsonNode::is_boolean() const noexcept { return value_->is_boolean(); }
bool JsonNode::is_number() const noexcept { return value_->is_number(); }
bool JsonNode::is_string() const noexcept { return value_->is_string(); }
bool JsonNode::is_array() const noexcept { return value_->is_array(); }
bool JsonNode::is_object() const noexcept { return value_->is_object(); }

std::vector<std::string> JsonNode::keys() const {
  expect(is_object(), "an object");
  std::vector<std::string> names;
  for (const auto& entry : value_->get_ref<const Json::object_t&>()) names.push_back(entry.first);
  return names;
}

void JsonNode::allow_keys(std::initializer_list<std::string_view> known) const {
  for (const std::string& key : keys()) {
    if (std::ranges::contains(known, key)) continue;
    const std::vector<std::string> names(known.begin(), known.end());
    JsonNode{document_, value_->at(key)}.refuse(Id::json_value, fmt::format("unknown key '{}'", key),
                                                suggest(key, names));
  }
}

std::optional<JsonNode> JsonNode::find(std::string_view key) const {
  expect(is_object(), "an object");
  const auto found = value_->find(std::string{key});
  if (found == value_->end() || found->is_null()) return std::nullopt;
  return JsonNode{document_, *found};
}

JsonNode JsonNode::at(std::string_view key) const {
  if (auto found = find(key)) return *std::move(found);
  refuse(Id::json_value, fmt::format("'{}' is required", key));
}

std::size_t JsonNode::size() const {
  expect(is_array(), "a list");
  return value_->size();
}

JsonNode JsonNode::operator[](std::size_t index) const { return {document_, value_->at(index)}; }

bool JsonNode::boolean() const {
  expect(is_boolean(), "true or false");
  return value_->get<bool>();
}

const std::string& JsonNode::string() const {
  expect(is_string(), "a string");
  return value_->get_ref<const std::string&>();
}

JsonNumber JsonNode::exact_number() const {
  expect(is_number(), "a number");
  if (value_->is_number_unsigned()) return value_->get<std::uint64_t>();
  if (value_->is_number_integer()) return value_->get<std::int64_t>();
  return value_->get<double>();
}

double JsonNode::number() const {
  expect(is_number(), "a number");
  return value_->get<double>();
}

std::vector<double> JsonNode::numbers(std::optional<std::size_t> count) const {
  std::vector<double> values(size());
  if (count && *count != values.size())
    refuse(Id::count_mismatch, fmt::format("expected {} numbers, found {}", *count, values.size()));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = (*this)[i].number();
  return values;
}

std::int64_t JsonNode::integer(std::int64_t least, std::int64_t most) const {
  const auto narrow = [](auto value) {
    return fits<std::int64_t>(value) ? std::optional{static_cast<std::int64_t>(value)} : std::nullopt;
  };
  const std::optional<std::int64_t> value = std::visit(narrow, exact_number());
  if (!value || *value < least || *value > most) {
    refuse(Id::value_out_of_range,
           fmt::format("expected a whole number from {} to {}, found {}", least, most, describe()));
  }
  return *value;
}

std::size_t JsonNode::choice(const std::vector<std::string>& names) const {
  const auto found = std::ranges::find(names, string());
  if (found == names.end()) refuse(Id::json_value, "unknown value " + describe(), suggest(string(), names));
  return static_cast<std::size_t>(found - names.begin());
}

std::string JsonNode::describe() const {
  if (is_array()) return fmt::format("a list of {}", value_->size());
  if (is_object()) return "an object";
  return is_string() ? json_string(std::string_view{string()}.substr(0, 80)) : value_->dump();
}

Diagnostic JsonNode::locate(Diagnostic diagnostic) const {
  if (const std::string where = json_path(document_->root, *value_); !where.empty())
    diagnostic.message.insert(0, where + ": ");
  diagnostic.source = whole_file(document_->name);
  return diagnostic;
}

void JsonNode::refuse(Id id, std::string message, std::string note) const {
  fail(locate(with_note({Severity::error, id, std::move(message)}, std::move(note))));
}

void JsonNode::expect(bool holds, std::string_view wanted) const {
  if (!holds) refuse(Id::json_value, fmt::format("expected {}, found {}", wanted, describe()));
}

void JsonNode::rethrow_here(const Error& error) const {
  Diagnostics located = error.diagnostics();
  for (Diagnostic& diagnostic : located) {
    if (!diagnostic.source.file) diagnostic = locate(diagnostic);
  }
  throw Error(std::move(located));
}

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace tenon::cli
