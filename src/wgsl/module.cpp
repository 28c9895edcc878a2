#include "wgsl/module.hpp"

#include <algorithm>

#include <tenon/layout/struct_builder.hpp>

#include "base/positioned.hpp"
#include "base/text.hpp"
#include "wgsl/reflect.hpp"

namespace tenon::wgsl {
namespace {

using Class = Resolved::Class;

Resolved data(Type type) { return {Class::data, std::move(type)}; }

}  // namespace

Module::Module(const Tokens& all_tokens, std::pmr::memory_resource& memory, std::span<const OverrideValue> given)
    : tokens(all_tokens),
      outline(parse(all_tokens, memory)),
      graph(all_tokens, outline, memory),
      given_(given),
      types_(outline.declarations.size(), &memory) {
  for (const DeclarationIndex index : graph.order()) resolve(index);
}

void Module::resolve(DeclarationIndex index) {
  const Declaration& declaration = outline.declarations[index];
  if (declaration.kind == DeclarationKind::function) return;
  check_references(declaration);
  if (declaration.kind == DeclarationKind::structure) {
    types_[index] = structure(index);
  } else if (declaration.type != no_token && declaration.kind != DeclarationKind::constant) {
    types_[index] = type_at(declaration.type);
  }
  if (declaration.kind != DeclarationKind::variable && declaration.kind != DeclarationKind::override)
    allow_attributes(declaration.attributes, {});
}

void Module::check_references(const Declaration& declaration) const {
  for (const TokenIndex name : declaration.references.in(outline.references)) {
    const DeclarationIndex target = graph.named_by(name);
    if (target == undeclared) {
      const Tok next = tokens[name + 1].kind;
      const bool may_be_builtin = next == Tok::left_paren || next == Tok::template_start;
      if (!may_be_builtin && tokens.word(name).meaning == Meaning::none) graph.unknown(name);
      continue;
    }
    const DeclarationKind kind = outline.declarations[target].kind;
    if (kind == DeclarationKind::variable || kind == DeclarationKind::function ||
        (kind == DeclarationKind::override && declaration.kind == DeclarationKind::constant)) {
      tokens.fail(name, Id::wgsl_declaration, "'{}' is not a constant or a type, so '{}' cannot depend on it",
                  tokens.text(name), tokens.text(declaration.name));
    }
  }
}

Resolved Module::structure(DeclarationIndex index) {
  using enum Attribute;
  const Declaration& declaration = outline.declarations[index];
  StructBuilder builder{std::string{tokens.text(declaration.name)}, wgsl_storage};
  builder.reserve(declaration.fields.count);
  const std::span fields = declaration.fields.in(outline.fields);
  for (const Field& field : fields) {
    const Resolved member = type_at(field.type);
    const std::string_view name = tokens.text(field.name);
    if (member.category == Class::opaque) return {};
    if (member.category != Class::data || member.count)
      tokens.fail(field.name, Id::wgsl_declaration, "the member '{}' cannot be a resource", name);
    if (member.type.is_runtime_sized() && (&field != &fields.back() || member.type.is_struct())) {
      tokens.fail(field.name, Id::wgsl_declaration,
                  "'{}' is runtime-sized, which only an array that is the last member may be", name);
    }
    MemberOptions options;
    allow_attributes(field.attributes, {align, size, location, builtin, interpolate, invariant, blend_src, color});
    if (const TokenIndex given = argument_of(field.attributes, size); given != no_token)
      options.size = integer_at(given, 1, "a size");
    if (const TokenIndex given = argument_of(field.attributes, align); given != no_token) {
      options.align = integer_at(given, 1, "an alignment");
    }
    positioned(tokens, field.name, [&] { builder.add(std::string{name}, member.type, options); });
    if (options.align && *options.align < member.type.align()) {
      tokens.fail(field.name, Id::wgsl_declaration, "@align({}) cannot lower the alignment of '{}', which is {}",
                  *options.align, name, member.type.align());
    }
  }
  return {Class::data, positioned(tokens, declaration.name, [&] { return std::move(builder).build(); }), index};
}

Resolved Module::type_at(TokenIndex first) {
  if (tokens[first].kind != Tok::name)
    tokens.fail(first, Id::wgsl_declaration, "expected a type, found '{}'", tokens.text(first));
  const bool templated = tokens[first + 1].kind == Tok::template_start;
  if (const DeclarationIndex index = graph.named_by(first); index != undeclared) {
    if (outline.declarations[index].kind > DeclarationKind::structure || templated) {
      tokens.fail(first, Id::wgsl_declaration, "'{}' is not a type{}", tokens.text(first),
                  templated ? " that takes a template list" : "");
    }
    return types_[index];
  }
  const TokenIndex argument = templated ? first + 2 : no_token;
  return predeclared(first, argument, templated ? next_argument(argument) : no_token);
}

Type Module::data_type_at(TokenIndex first) {
  Resolved resolved = type_at(first);
  if (resolved.category != Class::data || resolved.count)
    tokens.fail(first, Id::wgsl_declaration, "the type '{}' cannot be used here", tokens.text(first));
  return std::move(resolved.type);
}

Scalar Module::component_at(TokenIndex first) {
  const Type type = data_type_at(first);
  if (!type.is_numeric() || type.shape().rows > 1 || type.is_atomic())
    tokens.fail(first, Id::wgsl_declaration, "'{}' is not a scalar type", type.name());
  return type.shape().component;
}

Resolved Module::predeclared(TokenIndex name, TokenIndex first, TokenIndex second) {
  const Word& word = tokens.word(name);
  const auto require = [&](bool holds, std::string_view arguments) {
    if (!holds) tokens.fail(name, Id::wgsl_declaration, "'{}' takes {}", word.text, arguments);
  };
  switch (word.meaning) {
    case Meaning::scalar_type:
    case Meaning::vector:
    case Meaning::matrix: {
      require(word.component.has_value() == (first == no_token) && second == no_token,
              word.component ? "no template list" : "one component type");
      const Scalar component = word.component ? *word.component : component_at(first);
      if (component == Scalar::f16 && !outline.enables_f16)
        tokens.fail(name, Id::wgsl_declaration, "'{}' needs 'enable f16;'", word.text);
      if (word.columns == 1) return data(Type::vector(component, word.rows, wgsl_storage));
      require(tenon::is_float(component), "a floating-point type");
      return data(Type::matrix(component, word.columns, word.rows, wgsl_storage));
    }
    case Meaning::atomic: {
      require(first != no_token && second == no_token, "one type");
      const Type held = data_type_at(first);
      // Dawn spells a 64-bit atomic as a vec2u.
      const Scalar component = held.name() == "vec2<u32>" ? Scalar::u64 : component_at(first);
      require(component != Scalar::boolean && byte_size(component) >= 4, "i32 or u32");
      return data(Type::atomic(component, wgsl_storage));
    }
    case Meaning::array:
      require(first != no_token && (second == no_token || next_argument(second) == no_token),
              "an element type and a length");
      return array(first, second);
    case Meaning::binding_array: {
      require(first != no_token, "a resource type and a length");
      Resolved each = type_at(first);
      each.count = second == no_token || depends_on_override(second) ? 0 : integer_at(second, 1, "an array length");
      return each;
    }
    case Meaning::buffer: {
      if (first != no_token && depends_on_override(first)) return {};
      if (first == no_token) return {Class::buffer, Type::runtime_array(Type::scalar(Scalar::u32), wgsl_storage)};
      const std::uint32_t bytes = integer_at(first, 2, "a buffer's size");
      const Scalar unit = bytes % 4 == 0 ? Scalar::u32 : Scalar::f16;
      return {Class::buffer, Type::array(Type::scalar(unit), bytes / byte_size(unit), wgsl_storage)};
    }
    case Meaning::resource: return resource(name, first, second);
    case Meaning::pointer:
      require(second != no_token, "an address space and a type");
      std::ignore = type_at(second);
      return {};
    case Meaning::opaque: return {};
    case Meaning::none: graph.unknown(name);
    default: tokens.fail(name, Id::wgsl_declaration, "'{}' is not a type", word.text);
  }
}

Resolved Module::array(TokenIndex element, TokenIndex count) {
  const Resolved each = type_at(element);
  if (each.category == Class::opaque) return {};
  if (count != no_token && depends_on_override(count)) {
    const std::optional<Value> length = each.type ? try_value_at(*this, count) : std::nullopt;
    if (!length || !std::in_range<std::uint32_t>(length->integer)) return {};
    return {.bytes = round_up(each.type.size(), each.type.align()) * static_cast<std::uint64_t>(length->integer)};
  }
  if (each.category != Class::data || each.count) {
    tokens.fail(element, Id::wgsl_declaration, "an array cannot hold '{}'; use binding_array", tokens.text(element));
  }
  const std::uint32_t length = count == no_token ? 0 : integer_at(count, 1, "an array length");
  return data(positioned(tokens, element, [&] {
    return length == 0 ? Type::runtime_array(each.type, wgsl_storage) : Type::array(each.type, length, wgsl_storage);
  }));
}

Resolved Module::resource(TokenIndex name, TokenIndex first, TokenIndex second) {
  const Word& word = tokens.word(name);
  Resolved resolved{.category = Class::resource, .kind = word.kind, .texture = word.texture};
  if (word.kind == BindingKind::storage_texture) {
    if (second == no_token)
      tokens.fail(name, Id::wgsl_declaration, "'{}' takes a texel format and an access mode", word.text);
    const auto format = find_texture_format(tokens.text(first));
    if (!format) tokens.fail(first, Id::wgsl_name, "there is no texel format '{}'", tokens.text(first));
    resolved.texture.format = format;
    resolved.texture.sample_type = info(*format).sample_type;
    resolved.access = access_at(second);
  } else if ((word.kind == BindingKind::texture && word.texture.sample_type != SampleType::depth) ||
             word.kind == BindingKind::input_attachment) {
    const Scalar sampled = first == no_token ? Scalar::boolean : component_at(first);
    if (sampled != Scalar::f32 && sampled != Scalar::i32 && sampled != Scalar::u32) {
      tokens.fail(name, Id::wgsl_declaration, "'{}' takes f32, i32 or u32", word.text);
    }
    if (sampled != Scalar::f32)
      resolved.texture.sample_type = sampled == Scalar::i32 ? SampleType::sint : SampleType::uint;
  }
  return resolved;
}

Access Module::access_at(TokenIndex word) const {
  for (const Access access : {Access::read, Access::write, Access::read_write}) {
    if (tokens.text(word) == to_string(access)) return access;
  }
  tokens.fail(word, Id::wgsl_name, "there is no access mode '{}'", tokens.text(word));
}

TokenIndex Module::argument_of(Run attributes, Attribute attribute) const noexcept {
  for (const AttributeUse& use : attributes.in(outline.attributes)) {
    if (use.attribute == attribute) return use.name + 2;
  }
  return no_token;
}

TokenIndex Module::end_of_argument(TokenIndex first) const noexcept {
  for (TokenIndex at = first;; ++at) {
    switch (tokens[at].kind) {
      case Tok::left_paren:
      case Tok::left_bracket:
      case Tok::template_start: at = tokens[at].symbol; break;
      case Tok::comma:
      case Tok::right_paren:
      case Tok::template_end:
      case Tok::semicolon:
      case Tok::end: return at;
      default: break;
    }
  }
}

TokenIndex Module::next_argument(TokenIndex first) const noexcept {
  const TokenIndex end = end_of_argument(first);
  if (tokens[end].kind != Tok::comma) return no_token;
  return tokens[end + 1].kind == Tok::right_paren || tokens[end + 1].kind == Tok::template_end ? no_token : end + 1;
}

bool Module::depends_on_override(TokenIndex first) const {
  for (TokenIndex at = first, end = end_of_argument(first); at < end; ++at) {
    if (tokens[at].kind != Tok::name || tokens[at - 1].kind == Tok::period) continue;
    const DeclarationIndex index = graph.named_by(at);
    if (index != undeclared && outline.declarations[index].kind == DeclarationKind::override) return true;
  }
  return false;
}

void Module::allow_attributes(Run attributes, std::initializer_list<Attribute> allowed) const {
  for (const AttributeUse& use : attributes.in(outline.attributes)) {
    if (!std::ranges::contains(allowed, use.attribute)) {
      tokens.fail(use.name, Id::wgsl_declaration, "@{} does not belong on this declaration", tokens.text(use.name));
    }
  }
}

std::uint32_t Module::integer_at(TokenIndex first, std::uint32_t least, std::string_view what) {
  const TokenIndex end = end_of_argument(first);
  const std::string_view text = spanning(tokens.text(first), tokens.text(end - 1));
  if (text.size() == 1 && tokens[first].kind == Tok::integer && static_cast<std::uint32_t>(text[0] - '0') >= least)
    return text[0] - '0';
  if (depends_on_override(first))
    tokens.fail(first, Id::wgsl_constant, "{} cannot depend on an override, as '{}' does", what, text);
  const Value value = value_at(first);
  if (value.form != Form::number || !is_integer(value.kind))
    tokens.fail(first, Id::wgsl_constant, "{} must be an integer, and '{}' is not", what, text);
  if (value.integer < least)
    tokens.fail(first, Id::wgsl_constant, "{} must be at least {}, and '{}' is {}", what, least, text, value.integer);
  if (!std::in_range<std::uint32_t>(value.integer))
    tokens.fail(first, Id::limit_exceeded, "{} must fit 32 bits, and '{}' is {}", what, text, value.integer);
  return static_cast<std::uint32_t>(value.integer);
}

}  // namespace tenon::wgsl
