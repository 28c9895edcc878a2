#include "files/json_parser.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "base/text.hpp"

namespace tenon::cli {
namespace {

using Json = nlohmann::json;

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

/// Names the usual mistakes, for which the parser's own words are of little help.
Diagnostic syntax_error(const std::shared_ptr<const SourceFile>& file, std::size_t offset, std::string_view words) {
  const std::string_view text = file->text();
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos)
    return error({file}, Id::json_syntax, "the file is empty");
  offset = std::min(offset, text.size() - 1);
  const auto here = [&](std::size_t at) { return SourceSpan{file, static_cast<std::uint32_t>(at), 1}; };
  if (words.contains("UTF-8"))
    return error(here(offset), Id::text_encoding, "a string is not UTF-8; save the file as UTF-8");
  if (static_cast<unsigned char>(text[offset]) >= 0x80 && !words.contains("invalid string"))
    return error(here(offset), Id::json_syntax, "JSON does not allow {}",
                 describe_stray_character(text.substr(offset)));
  if (text[offset] == '\'' || words.contains("key - invalid literal"))
    return error(here(offset), Id::json_syntax, "JSON keys and strings take double quotes");
  if (const std::string_view rest = text.substr(offset); rest.starts_with("NaN") || rest.starts_with("Infinity"))
    return error(here(offset), Id::json_syntax, R"(JSON has no such number; write "NaN", "Infinity" or "-Infinity")");
  if (words.contains("value - unexpected ']'") || words.contains("key - unexpected '}'")) {
    return error(here(offset), Id::json_syntax, "JSON allows no trailing comma; remove the one before this '{}'",
                 text[offset]);
  }
  if (text[offset] == '`') return error(here(offset), Id::json_syntax, "remove the Markdown fence around the JSON");
  if (words.contains("invalid literal"))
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
    if (!fresh) fail({file_}, Id::json_syntax, "{}: the key is given twice", json_path(root_, *next_));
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

Json parse_json(const std::shared_ptr<const SourceFile>& file) {
  // The parser would take a zero byte for the end of the file.
  if (const std::size_t zero = file->text().find('\0'); zero != std::string::npos)
    fail({file, static_cast<std::uint32_t>(zero), 1}, Id::json_syntax, "unexpected zero byte");
  Json root;
  Builder builder{root, file};
  Json::sax_parse(file->text(), &builder, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return root;
}

std::string json_path(const Json& root, const Json& wanted) {
  std::vector<std::string> steps;
  find_steps(root, &wanted, steps);
  std::ranges::reverse(steps);
  const std::string path = join(steps, "");
  return path.starts_with('.') ? path.substr(1) : path;
}

}  // namespace tenon::cli
