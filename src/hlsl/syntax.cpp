#include "hlsl/syntax.hpp"

#include <algorithm>

#include <tenon/base/limits.hpp>

namespace tenon::hlsl {
namespace {

using Kind = Declaration::Kind;

Declaration* find_in(const Scope& scope, std::string_view name, Place use) {
  std::vector<const Scope*> searched;
  for (std::size_t next = 0; next <= searched.size() && next <= limit::syntax_depth; ++next) {
    const Scope& each = next == 0 ? scope : *searched[next - 1];
    if (const auto found = each.names.find(name); found != each.names.end() && found->second->name < use)
      return found->second;
    if (searched.size() <= limit::syntax_depth) searched.append_range(each.used);
  }
  return nullptr;
}

class Parser {
 public:
  Parser(const Tokens& tokens, Outline& outline, Place at) : tokens_(tokens), outline_(outline), at_(at) {}

  void declarations(Scope& scope, Declaration* owner, Place end) {
    while (at_ < end) {
      if (!accept(";")) declaration(scope, owner);
    }
  }

  void parameters(const Declaration& function) {
    if (text() == "void" && tokens_[at_ + 1] == ")") return;
    for (Scope scope{function.scope}; text() != ")"; accept(",")) {
      const Head head = read_head(scope, nullptr);
      declarator(outline_.declarations.emplace_back(Declaration{Kind::variable, name(), function.scope, head}));
    }
  }

 private:
  [[nodiscard]] std::string_view text() const { return tokens_[at_]; }
  bool accept(std::string_view wanted) {
    const bool is_there = text() == wanted;
    if (is_there) ++at_;
    return is_there;
  }
  bool accept_separator() { return tokens_.spells(at_, "::") && accept(":") && accept(":"); }

  void expect(std::string_view wanted) {
    if (!accept(wanted)) tokens_.expected(at_, fmt::format("'{}'", wanted));
  }

  Place name() {
    if (!tokens_.is_word(at_)) tokens_.expected(at_, "a name");
    return at_++;
  }

  /// Stops at one of the characters, or at the end of the brackets around.
  void skip_to(std::string_view stops) {
    for (; at_ < tokens_.end(); at_ = tokens_.after(at_)) {
      const char c = text()[0];
      if (c == ')' || c == ']' || c == '}' || stops.contains(c)) return;
    }
  }

  void skip_angles() {
    if (text() == "<") at_ = after_angles(tokens_, at_);
  }

  Declaration& declare(Kind kind, Place place, Scope& scope, const Head& head = {}) {
    Declaration& added = outline_.declarations.emplace_back(Declaration{kind, place, &scope, head});
    if (place == 0 || kind == Kind::function || kind == Kind::buffer) return added;
    // A variable may have the name of a type, as in `ConstantBuffer<Scene> Scene`.
    Declaration*& named = scope.names[tokens_[place]];
    if (named == nullptr || named->kind != Kind::structure || kind != Kind::variable) named = &added;
    return added;
  }

  Scope& open(Declaration& declared, const Scope& parent) {
    declared.inner = &outline_.scopes.emplace_back(Scope{&parent});
    return *declared.inner;
  }

  void block(Scope& scope, Declaration* owner) {
    const Place end = tokens_.after(at_);
    expect("{");
    declarations(scope, owner, end - 1);
    expect("}");
  }

  void declaration(Scope& scope, Declaration* owner) {
    const Place first = at_;
    while (text() == "[") at_ = tokens_.after(at_);
    const std::string_view word = text();
    if (accept("namespace")) return name_space(scope);
    if (word == "cbuffer" || word == "tbuffer") return buffer(scope, owner);
    if (accept("using")) return using_declaration(scope);
    if (is_one_of(word, "public private protected") && tokens_[at_ + 1] == ":") {
      at_ += 2;
    } else if (is_one_of(word, "static_assert _Static_assert") && tokens_[at_ + 1] == "(") {
      at_ = tokens_.after(at_ + 1);
    } else if (is_one_of(word, "technique technique10 technique11 fxgroup")) {
      skip_to("{");
      at_ = tokens_.after(at_);
    } else if (accept("template")) {
      template_declaration(scope);
    } else {
      at_ = first;
      declarators(scope, owner);
    }
  }

  void name_space(Scope& outer) {
    if (text() == "{") return block(outer, nullptr);
    Scope* scope = &outer;
    do {
      const Place place = name();
      const auto known = scope->names.find(tokens_[place]);
      if (known != scope->names.end() && known->second->kind == Kind::name_space) {
        scope = known->second->inner;
        continue;
      }
      Scope& inner = open(declare(Kind::name_space, place, *scope), *scope);
      inner.prefix = fmt::format("{}{}::", scope->prefix, tokens_[place]);
      if (inner.prefix.size() > longest_prefix)
        tokens_.fail(place, Id::limit_exceeded, "the namespaces' names are too long");
      scope = &inner;
    } while (accept_separator());
    block(*scope, nullptr);
  }

  void buffer(Scope& scope, const Declaration* owner) {
    if (owner != nullptr) tokens_.fail(at_, Id::hlsl_layout, "a buffer cannot be laid out inside another declaration");
    const Head head{.type = at_++};
    Declaration& declared = declare(Kind::buffer, name(), scope, head);
    declarator(declared);
    block(scope, &declared);
  }

  void using_declaration(Scope& scope) {
    if (tokens_[at_ + 1] == "=") {
      const Place place = name();
      ++at_;
      const Head head = read_head(scope, nullptr);
      Declaration& alias = declare(Kind::alias, place, scope, head);
      declarator(alias);
    } else {
      const bool is_namespace = accept("namespace");
      Declaration* const found = look_up(tokens_, at_, scope);
      if (found != nullptr && !is_namespace) scope.names[tokens_[at_ - 1]] = found;
      if (found != nullptr && is_namespace && found->inner != nullptr &&
          !std::ranges::contains(scope.used, found->inner))
        scope.used.push_back(found->inner);
    }
    expect(";");
  }

  void template_declaration(Scope& outer) {
    Scope& scope = outline_.scopes.emplace_back(Scope{&outer, outer.prefix});
    std::vector<const Declaration*> parameters;
    const Place end = text() == "<" ? after_angles(tokens_, at_++) : at_;
    while (at_ + 1 < end) {
      const bool is_type = accept("typename") || accept("class");
      const Head head = is_type ? Head{} : read_head(scope, nullptr);
      Declaration& parameter = declare(Kind::parameter, tokens_.is_word(at_) ? at_++ : 0, scope, head);
      if (accept("=")) parameter.initializer = at_;
      while (at_ + 1 < end && !accept(",")) at_ = text() == "<" ? after_angles(tokens_, at_) : tokens_.after(at_);
      parameters.push_back(&parameter);
    }
    at_ = end;
    if (text() == "template") return;  // Of a member of a template; that declares nothing new.
    const std::size_t first = outline_.declarations.size();
    accept("using") ? using_declaration(scope) : declarators(scope, nullptr);
    if (first == outline_.declarations.size()) return;
    Declaration& declared = outline_.declarations[first];
    if (declared.kind == Kind::function) return;
    declared.template_parameters = std::move(parameters);
    Declaration*& known = outer.names[tokens_[declared.name]];
    if (known == nullptr || !declared.is_specialised) known = &declared;
    known->is_specialised |= declared.is_specialised;
  }

  bool accept_modifier(Head& head) {
    const std::string_view word = text();
    const bool is_reserved =
        is_one_of(word, "const static in out inout uniform inline groupshared row_major column_major typename");
    // The others are also ordinary names, unless a type and a name follow.
    const bool may_follow = tokens_.is_word(at_ + 1) &&
                            (tokens_.is_word(at_ + 2) || tokens_[at_ + 2] == "<" || tokens_.spells(at_ + 2, "::"));
    if (!is_reserved && !(may_follow && is_one_of(word, other_modifiers))) return false;
    head.is_static |= word == "static";
    head.is_const |= word == "const";
    head.is_groupshared |= word == "groupshared";
    head.is_uniform |= word == "uniform";
    head.is_in |= word == "in" || word == "inout";
    head.is_out |= word == "out" || word == "inout";
    if (word.ends_with("_major")) head.order = word == "row_major" ? MatrixOrder::row_major : MatrixOrder::column_major;
    ++at_;
    return true;
  }

  Head read_head(Scope& scope, const Declaration* owner) {
    Head head{.attributes = at_};
    while (text() == "[" || accept_modifier(head)) {
      if (text() == "[") at_ = tokens_.after(at_);
    }
    head.type = at_;
    if (is_one_of(text(), "struct class interface enum")) {
      head.defined = text() == "enum" ? enumeration(scope) : structure(scope, owner);
      if (head.defined == nullptr) head.type = at_;
    }
    if (head.defined == nullptr && text() != "operator") skip_type_name();
    while (is_one_of(text(), "const row_major column_major")) accept_modifier(head);
    return head;
  }

  void skip_type_name() {
    if (accept("unsigned") && !text().starts_with("int")) return;
    accept_separator();
    do {
      if (!tokens_.is_word(at_)) tokens_.expected(at_, "a declaration");
      ++at_;
      skip_angles();
    } while (accept_separator());
  }

  /// Null if this only names the struct.
  Declaration* structure(Scope& scope, const Declaration* owner) {
    for (++at_; text() == "[";) at_ = tokens_.after(at_);
    const Place start = at_;
    const Place place = tokens_.is_word(at_) ? at_++ : 0;
    const bool is_specialised = text() == "<";
    skip_angles();
    if (text() != "{" && (text() != ":" || tokens_.spells(at_, "::"))) {
      at_ = start;
      return nullptr;
    }
    Declaration& declared = declare(Kind::structure, place, scope);
    declared.is_specialised = is_specialised;
    declared.owner = owner;
    Scope& inner = open(declared, scope);
    while (accept(":") || accept(",")) {
      if (is_one_of(text(), "public private protected")) ++at_;
      Place base = declared.bases.emplace_back(at_);
      skip_type_name();
      const Declaration* const found = look_up(tokens_, base, scope);
      if (found != nullptr && found->inner != nullptr) inner.used.push_back(found->inner);
    }
    block(inner, &declared);
    declared.end = at_;
    return &declared;
  }

  Declaration* enumeration(Scope& scope) {
    ++at_;
    const bool is_scoped = accept("class") || accept("struct");
    if (tokens_.is_word(at_) && !is_one_of(tokens_[at_ + 1], "{ :")) return nullptr;
    Declaration& declared = declare(Kind::enumeration, tokens_.is_word(at_) ? at_++ : 0, scope);
    Scope& inner = open(declared, scope);
    if (accept(":")) {
      declared.bases.push_back(at_);
      skip_type_name();
    }
    if (!accept("{")) return &declared;
    while (!accept("}")) {
      Declaration& enumerator = declare(Kind::enumerator, name(), inner);
      enumerator.owner = &declared;
      declared.members.push_back(&enumerator);
      if (!is_scoped) scope.names[tokens_[enumerator.name]] = &enumerator;
      declarator(enumerator);
      if (text() != "}") expect(",");
    }
    return &declared;
  }

  void declarators(Scope& scope, Declaration* owner) {
    const bool is_alias = accept("typedef");
    const Head head = read_head(scope, owner);
    if (accept(";")) return;
    do {
      Place place = name();
      while (tokens_.spells(at_, "::") || (text() == "<" && is_one_of(tokens_[after_angles(tokens_, at_)], "( :"))) {
        skip_angles();
        if (accept_separator()) place = name();
      }
      if (tokens_[place] == "operator" || text() == "(")
        return function(declare(Kind::function, place, scope, head), owner);
      Declaration& declared = declare(is_alias ? Kind::alias : Kind::variable, place, scope, head);
      declared.owner = owner;
      // A static member that is defined outside its struct.
      declared.head.is_static |= tokens_.spells(place - 2, "::");
      if (owner != nullptr && !is_alias) owner->members.push_back(&declared);
      declarator(declared);
    } while (accept(","));
    expect(";");
  }

  void function(Declaration& declared, const Declaration* owner) {
    declared.owner = owner;
    if (tokens_[declared.name] == "operator") {
      at_ = tokens_.after(at_);
      skip_to("(");
    }
    declared.parameters = at_;
    at_ = tokens_.after(at_);
    accept("const");
    if (accept(":")) declared.semantic = name();
    if (text() == "{") declared.body = at_;
    if (text() != "{" && text() != ";") tokens_.expected(at_, "'{' or ';'");
    declared.end = at_ = tokens_.after(at_);
  }

  /// All that follows a name.
  void declarator(Declaration& declared) {
    if (text() == "[") declared.lengths = at_;
    while (text() == "[") at_ = tokens_.after(at_);
    while (accept(":")) {
      if (!tokens_.is_word(at_) || tokens_[at_ + 1] != "(") {
        declared.semantic = at_;
        declared.is_bit_field |= !tokens_.is_word(at_);
        at_ = tokens_.after(at_);
        continue;
      }
      const std::string word = lower_case(text());
      if (word == "register" && declared.registers == 0) declared.registers = at_ + 2;
      if (word == "packoffset") declared.packoffset = at_ + 2;
      at_ = tokens_.after(at_ + 1);
    }
    skip_angles();  // An effect's annotations.
    if (accept("=")) {
      declared.initializer = at_;
      skip_initializer();
    } else if (text() == "{" && declared.kind == Kind::variable) {
      at_ = tokens_.after(at_);  // An effect's state.
    }
    declared.end = at_;
  }

  /// A comma may also be one between a template's arguments.
  void skip_initializer() {
    for (skip_to(",;<"); text() == "<"; skip_to(",;<")) {
      Place name = at_ - 1;
      const bool has_arguments =
          is_one_of(tokens_[name], "vector matrix") ||
          (tokens_.is_word(name) && is_template(look_up(tokens_, name, outline_.scopes.front())));
      at_ = has_arguments ? after_angles(tokens_, at_) : at_ + 1;
    }
  }

  static bool is_template(const Declaration* found) { return found != nullptr && !found->template_parameters.empty(); }

  static constexpr std::size_t longest_prefix = 1024;
  static constexpr std::string_view other_modifiers =
      "extern shared volatile precise export globallycoherent reordercoherent snorm unorm linear centroid center "
      "sample "
      "nointerpolation noperspective point line triangle lineadj triangleadj vertices indices primitives payload";

  const Tokens& tokens_;
  Outline& outline_;
  Place at_;
};

}  // namespace

Outline read_outline(const Tokens& tokens) {
  Outline outline;
  Parser{tokens, outline, 1}.declarations(outline.scopes.front(), nullptr, tokens.end());
  return outline;
}

std::deque<Declaration> read_parameters(const Tokens& tokens, const Declaration& function) {
  Outline outline;
  Parser{tokens, outline, function.parameters + 1}.parameters(function);
  for (const Declaration& each : outline.declarations) {
    if (each.kind != Kind::variable)
      tokens.fail(function.parameters, Id::hlsl_syntax, "a parameter cannot define a type");
  }
  return std::move(outline.declarations);
}

Declaration* look_up(const Tokens& tokens, Place& at, const Scope& scope) {
  const Scope* start = &scope;
  if (tokens.spells(at, "::")) {
    while (start->parent != nullptr) start = start->parent;
    at += 2;
  }
  Declaration* found = nullptr;
  for (; start != nullptr && found == nullptr; start = start->parent) found = find_in(*start, tokens[at], at);
  for (++at; tokens.spells(at, "::"); at += 3)
    found = found != nullptr && found->inner != nullptr ? find_in(*found->inner, tokens[at + 2], at) : nullptr;
  return found;
}

Place after_angles(const Tokens& tokens, Place open) {
  std::uint32_t depth = 0;
  for (Place at = open; at < tokens.end() && !is_one_of(tokens[at], ") ] }"); at = tokens.after(at)) {
    if (tokens.spells(at, "<<")) {
      ++at;
    } else if (tokens[at] == "<" && ++depth > limit::syntax_depth) {
      tokens.fail(at, Id::limit_exceeded, "brackets are nested more than {} deep", limit::syntax_depth);
    } else if (tokens[at] == ">" && --depth == 0) {
      return at + 1;
    }
  }
  tokens.fail(open, Id::hlsl_syntax, "this '<' is never closed");
}

}  // namespace tenon::hlsl
