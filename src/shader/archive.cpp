#include "shader/archive.hpp"

#include "base/report.hpp"
#include "base/text.hpp"
#include "layout/nodes.hpp"

namespace tenon::archive {
namespace {

using detail::TypeNode;

std::string without_folder(const std::string& path) { return path.substr(path.rfind('/') + 1); }

/// What the rest of a node follows from.
template <class Node>
auto stated_parts(Node& node) {
  return std::tie(node.kind, node.rules, node.order, node.atomic, node.is_declaration, node.extent, node.shape,
                  node.count, node.element, node.name, node.members);
}

Type completed(TypeNode stated) {
  if (stated.kind == TypeKind::array) return placed_array(stated.element, stated.count, stated.extent, stated.rules);
  if (stated.kind == TypeKind::structure)
    return placed_struct(std::move(stated.name), std::move(stated.members), stated.extent, stated.rules);
  auto node = std::make_shared<TypeNode>(*node_of(placed_numeric(stated.shape, stated.order, stated.extent)));
  stated_parts(*node) = stated_parts(stated);
  node->holds_atomic = node->atomic;
  return TypeNode::as_type(std::move(node));
}

}  // namespace

/// Seven bits to a byte, lowest first.
void Writer::put_number(std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
  bytes += static_cast<char>(number);
}

std::uint64_t Reader::number() {
  std::uint64_t number = 0;
  for (unsigned shift = 0, byte = 0x80; byte >= 0x80 && shift < 64; shift += 7) {
    byte = static_cast<unsigned char>(next(1)[0]);
    number |= std::uint64_t{byte & 0x7FU} << shift;
  }
  return number;
}

void Writer::put(const std::string& text) {
  put(text.size());
  bytes += text;
}

std::string_view Reader::next(std::uint64_t size) {
  if (size > rest_.size()) fail(Id::invalid_argument, "the embedded shader is cut short; generate its header again");
  const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(size));
  rest_.remove_prefix(taken.size());
  return taken;
}

void Writer::put(const ConstantValue& value) {
  put(value.index());
  std::visit(*this, value);
}

void Reader::take(ConstantValue& value) {
  constexpr std::array<ConstantValue, 4> zeros{false, std::int64_t{}, std::uint64_t{}, 0.0};
  value = zeros.at(static_cast<std::size_t>(number()));
  std::visit(*this, value);
}

/// Types share their parts, so each is numbered from 1 as it is first met, and written only then.
void Writer::put(const Type& type) {
  if (!type) return put(0);
  const auto [known, is_new] = types_.try_emplace(node_of(type), types_.size() + 1);
  put(known->second);
  if (is_new) std::apply(*this, stated_parts(*node_of(type)));
}

void Reader::take(Type& type) {
  const auto index = static_cast<std::size_t>(number());
  if (index == types_.size()) {
    types_.emplace_back();
    TypeNode stated;
    std::apply(*this, stated_parts(stated));
    types_[index] = completed(std::move(stated));
  }
  type = types_.at(index);
}

void Writer::put(const SourceSpan& span) { put(span.file ? without_folder(span.file->name()) : ""); }

void Reader::take(SourceSpan& span) {
  if (const std::string_view name = next(number()); !name.empty()) span = whole_file(std::string{name});
}

void Writer::put(const File& code) {
  put(code != nullptr);
  if (code) (*this)(without_folder(code->name()), has_text_code ? with_plain_line_ends(code->text()) : code->text());
}

void Reader::take(File& code) {
  if (number() == 0) return;
  std::string name;
  std::string text;
  (*this)(name, text);
  code = std::make_shared<SourceFile>(std::move(name), std::move(text));
}

}  // namespace tenon::archive
