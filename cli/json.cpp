#include "json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include <tenon/base/limits.hpp>

#include "base/file.hpp"
#include "base/report.hpp"
#include "base/scalar_io.hpp"
#include "base/text.hpp"

namespace tenon::cli {

using Json = nlohmann::json;

struct JsonNode::Document {
  Json root;
  std::string name;
};

namespace {

/// Appends the steps from `from` to `wanted`, last step first.
bool find_steps(const Json& from, const Json* wanted, std::vector<std::string>& steps) {
  if (&from == wanted) return true;
  if (!from.is_structured()) return false;
  for (auto child = from.begin(); child != from.end(); ++child) {
    if (!find_steps(*child, wanted, steps)) continue;
    steps.push_back(from.is_array() ? fmt::format("[{}]", child - from.begin()) : "." + child.key());
    return true;
  }
  return false;
}

std::string path_to(const Json& root, const Json* wanted) {
  std::vector<std::string> steps;
  find_steps(root, wanted, steps);
  std::ranges::reverse(steps);
  const std::string path = join(steps, "");
  return path.starts_with('.') ? path.substr(1) : path;
}

/// Names the usual mistakes, for which the parser's own words are of little help.
Diagnostic syntax_error(const std::shared_ptr<const SourceFile>& file, std::size_t offset, std::string_view words) {
  const std::string_view text = file->text();
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos)
    return error({file}, Id::json_syntax, "the file is empty");
  offset = std::min(offset, text.size() - 1);
  const auto here = [&](std::size_t at) { return SourceSpan{file, static_cast<std::uint32_t>(at), 1}; };
  if (words.find("UTF-8") != std::string_view::npos)
    return error(here(offset), Id::text_encoding, "a string is not UTF-8; save the file as UTF-8");
  if (static_cast<unsigned char>(text[offset]) >= 0x80 && words.find("invalid string") == std::string_view::npos)
    return error(here(offset), Id::json_syntax, "JSON does not allow {}",
                 describe_stray_character(text.substr(offset)));
  if (text[offset] == '\'' || words.find("key - invalid literal") != std::string_view::npos)
    return error(here(offset), Id::json_syntax, "JSON keys and strings take double quotes");
  if (const std::string_view rest = text.substr(offset); rest.starts_with("NaN") || rest.starts_with("Infinity"))
    return error(here(offset), Id::json_syntax, R"(JSON has no such number; write "NaN", "Infinity" or "-Infinity")");
  if (words.find("value - unexpected ']'") != std::string_view::npos ||
      words.find("key - unexpected '}'") != std::string_view::npos) {
    return error(here(offset), Id::json_syntax, "JSON allows no trailing comma; remove the one before this '{}'",
                 text[offset]);
  }
  if (text[offset] == '`') return error(here(offset), Id::json_syntax, "remove the Markdown fence around the JSON");
  if (words.find("invalid literal") != std::string_view::npos)
    return error(here(offset), Id::json_syntax,
                 "the only words that JSON takes without quotes are true, false and null");
  const std::size_t dash = words.find(" - ");
  words.remove_prefix(dash != std::string_view::npos ? dash + 3 : words.find("] ") + 2);
  return error(here(offset), Id::json_syntax, "{}", words.substr(0, words.find("; last read")).substr(0, 200));
}

/// Builds the document as the library would, but bounds its size, refuses a repeated key and keeps the sign of -0.
class Builder {
 public:
  Builder(Json& root, std::shared_ptr<const SourceFile> file) : root_(root), next_(&root), file_(std::move(file)) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return value == 0 ? add(-0.0) : add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) {
    count_node();
    return add(std::move(value));
  }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    count_node();
    const auto [entry, fresh] = open_.back()->emplace(name, nullptr);
    next_ = &*entry;
    if (!fresh) fail({file_}, Id::json_syntax, "{}: the key is given twice", path_to(root_, next_));
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& fault) {
    fail(syntax_error(file_, position - 1, fault.what()));
  }

 private:
  /// Each of these takes an allocation, many times the size of its text.
  void count_node() {
    if (++nodes_ > limit::json_nodes)
      fail({file_}, Id::limit_exceeded, "there are more than {} lists, objects, keys and strings", limit::json_nodes);
  }

  bool add(Json value) {
    if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
    *next_ = std::move(value);
    return true;
  }

  bool open(Json container) {
    if (open_.size() == limit::syntax_depth)
      fail({file_}, Id::limit_exceeded, "lists and objects nest more than {} deep", limit::syntax_depth);
    count_node();
    add(std::move(container));
    open_.push_back(next_);
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Json& root_;
  Json* next_;
  std::uint64_t nodes_ = 0;
  std::vector<Json*> open_;
  std::shared_ptr<const SourceFile> file_;
};

}  // namespace

JsonNode JsonNode::parse(std::string text, std::string name) {
  const auto file = make_source(std::move(name), std::move(text), limit::json_bytes);
  const auto document = std::make_shared<Document>(Document{nullptr, file->name()});
  // The parser would take a zero byte for the end of the file.
  if (const std::size_t zero = file->text().find('\0'); zero != std::string::npos)
    fail({file, static_cast<std::uint32_t>(zero), 1}, Id::json_syntax, "unexpected zero byte");
  Builder builder{document->root, file};
  Json::sax_parse(file->text(), &builder, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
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
    if (std::ranges::find(known, key) != known.end()) continue;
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

std::string JsonNode::path() const { return path_to(document_->root, value_); }

std::string JsonNode::describe() const {
  if (is_array()) return fmt::format("a list of {}", value_->size());
  if (is_object()) return "an object";
  return is_string() ? json_string(std::string_view{string()}.substr(0, 80)) : value_->dump();
}

Diagnostic JsonNode::locate(Diagnostic diagnostic) const {
  if (const std::string where = path(); !where.empty()) diagnostic.message.insert(0, where + ": ");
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
