#pragma once

#include <fmt/format.h>

#include <tenon/layout/struct_builder.hpp>
#include <tenon/layout/uniform.hpp>

#include "differential/trial.hpp"

// Random block declarations, their source text, and the layout that tenon's rules give them.

namespace tenon::differential {

/// What a compiler takes.
struct Dialect {
  std::string preamble;
  std::vector<Rules> rules;
  std::vector<Scalar> components;
  bool explicit_places = true;
  bool low_aligns = false;  ///< An alignment below the type's own. WGSL forbids it, and Mesa misplaces the next member.

  [[nodiscard]] bool is_wgsl() const { return tenon::is_wgsl(rules[0]); }
};

/// A member: a struct if it has members itself, and inside an array for each length.
struct Declaration {
  Scalar component = Scalar::f32;
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;
  std::vector<Declaration> members{};
  std::vector<std::uint32_t> lengths{};  ///< Outermost first. 0 is a runtime array.
  bool row_major = false;
  std::uint32_t align = 0;
  std::uint32_t slack = 0;  ///< If not 0, an explicit offset (GLSL) or size (WGSL), this many steps above the least.
};

struct RandomBlock {
  Rules rules = std430;
  bool uniform = false;
  std::vector<Declaration> members{};
};

inline Declaration random_member(Random& random, const Dialect& dialect, std::uint32_t depth) {
  Declaration member;
  if (depth < 3 && random.one_in(4 + depth)) {
    for (std::uint32_t n = random.between(1, 3); n > 0; --n)
      member.members.push_back(random_member(random, dialect, depth + 1));
  } else {
    member.component = random.pick(dialect.components);
    member.columns = is_float(member.component) && random.one_in(2) ? random.between(2, 4) : 1;
    member.rows = random.between(member.columns > 1 ? 2 : 1, 4);
  }
  while (member.lengths.size() < 2 && random.one_in(4)) member.lengths.push_back(random.between(1, 3));
  // GLSL qualifies only the members of the block itself.
  if (!dialect.is_wgsl() && depth > 0) return member;
  member.row_major = !dialect.is_wgsl() && random.one_in(3);
  if (dialect.explicit_places && random.one_in(8)) member.align = 1U << random.between(dialect.is_wgsl() ? 4 : 1, 6);
  if (dialect.explicit_places && random.one_in(8)) member.slack = random.between(1, 4);
  return member;
}

inline RandomBlock random_block(std::uint32_t seed, const Dialect& dialect) {
  Random random{seed};
  RandomBlock block{.rules = random.pick(dialect.rules)};
  for (std::uint32_t n = random.between(1, 5); n > 0; --n) block.members.push_back(random_member(random, dialect, 0));
  block.uniform = (block.rules == std140 || dialect.is_wgsl()) && random.one_in(2);
  if (!block.uniform && random.one_in(4)) {
    Declaration& last = block.members.back();
    last.lengths.insert(last.lengths.begin(), 0);
    last.slack = 0;
    if (!dialect.is_wgsl()) last.align = 0;  // Mesa refuses it on a runtime array.
  }
  return block;
}

inline std::vector<std::vector<Declaration>> simpler(const std::vector<Declaration>& members) {
  std::vector<std::vector<Declaration>> found;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Declaration& member = members[i];
    const auto copy = [&]() -> Declaration& { return found.emplace_back(members)[i]; };
    if (members.size() > 1) {
      std::vector<Declaration>& fewer = found.emplace_back(members);
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    }
    if (!member.members.empty()) copy() = member.members[0], found.back()[i].align = found.back()[i].slack = 0;
    if (!member.lengths.empty()) copy().lengths.pop_back();
    if (member.columns > 1) copy().columns = 1;
    if (member.columns == 1 && member.rows > 1) --copy().rows;
    if (member.row_major) copy().row_major = false;
    if (member.align != 0) copy().align = 0;
    if (member.slack != 0) copy().slack = 0;
    for (const std::vector<Declaration>& inner : simpler(member.members)) copy().members = inner;
  }
  return found;
}

inline std::vector<RandomBlock> simpler(const RandomBlock& block) {
  std::vector<RandomBlock> found;
  for (const std::vector<Declaration>& members : simpler(block.members))
    found.push_back({block.rules, block.uniform, members});
  return found;
}

/// A compute shader that declares the blocks as `b0`, `b1` and so on. It shares no code with tenon's emitters.
class RandomShader {
 public:
  RandomShader(const Dialect& dialect, std::span<const RandomBlock> blocks)
      : wgsl_(dialect.is_wgsl()), low_aligns_(dialect.low_aligns), text_(dialect.preamble) {
    for (const RandomBlock& block : blocks) declare(block);
    text_ += wgsl_ ? "@compute @workgroup_size(1) fn main() {}\n" : "layout(local_size_x = 1) in;\nvoid main() {}\n";
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<Type>& by_rules() const { return by_rules_; }

 private:
  struct Spelt {
    std::string text;
    Type type;
    std::string brackets{};  ///< GLSL's array lengths, which follow the name.
  };

  void declare(const RandomBlock& block) {
    const std::size_t number = by_rules_.size();
    const Spelt spelt = body(block.members, block.rules, false);
    by_rules_.push_back(spelt.type);
    if (wgsl_) {
      const bool uniform = block.uniform && uniform_violations(spelt.type).empty();
      text_ += fmt::format("struct B{0} {{ {1}}}\n@group(0) @binding({0}) var<{2}> b{0}: B{0};\n", number, spelt.text,
                           uniform ? "uniform" : "storage");
    } else {
      text_ += fmt::format("layout({1}, binding = {0}) {2} B{0} {{ {3}}} b{0};\n", number, to_string(block.rules),
                           block.uniform ? "uniform" : "buffer", spelt.text);
    }
  }

  Spelt body(const std::vector<Declaration>& members, Rules rules, bool row_major) {
    StructBuilder builder{"S", rules};
    std::string text;
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Declaration& member = members[i];
      const std::string name = fmt::format("m{}", i);
      const Spelt spelt = type_of(member, rules, row_major || member.row_major);
      MemberOptions options;
      const auto qualify = [&](std::optional<std::uint32_t>& option, std::string_view word, std::uint64_t value) {
        option = static_cast<std::uint32_t>(value);
        text += wgsl_ ? fmt::format("@{}({}) ", word, value) : fmt::format("layout({} = {}) ", word, value);
      };
      if (member.align != 0)
        qualify(options.align, "align",
                low_aligns_ ? member.align : std::max<std::uint64_t>(member.align, spelt.type.align()));
      // These start from tenon's figures, but a compiler refuses one that is too low.
      if (member.slack != 0 && wgsl_) qualify(options.size, "size", spelt.type.size() + (2 * (member.slack - 1)));
      if (member.slack != 0 && !wgsl_) {
        const std::uint64_t least = StructBuilder{builder}.add(name, spelt.type).build().members().back().offset;
        qualify(options.offset, "offset", least + (spelt.type.align() * (member.slack - 1)));
      }
      if (member.row_major) text += "layout(row_major) ";
      text += wgsl_ ? fmt::format("{}: {}, ", name, spelt.text)
                    : fmt::format("{} {}{}; ", spelt.text, name, spelt.brackets);
      builder.add(name, spelt.type, options);
    }
    return {text, builder.build()};
  }

  Spelt type_of(const Declaration& member, Rules rules, bool row_major) {
    Spelt spelt;
    if (member.members.empty()) {
      const MatrixOrder order = row_major ? MatrixOrder::row_major : MatrixOrder::column_major;
      spelt = {wgsl_ ? wgsl_name(member) : glsl_name(member),
               member.columns > 1 ? Type::matrix(member.component, member.columns, member.rows, rules, order)
                                  : Type::vector(member.component, member.rows, rules)};
    } else {
      const Spelt inner = body(member.members, rules, row_major);
      spelt = {fmt::format("S{}", structs_++), inner.type};
      text_ += fmt::format("struct {} {{ {}}};\n", spelt.text, inner.text);
    }
    for (std::size_t i = member.lengths.size(); i-- > 0;) {
      const std::string length = member.lengths[i] == 0 ? "" : std::to_string(member.lengths[i]);
      spelt.type =
          length.empty() ? Type::runtime_array(spelt.type, rules) : Type::array(spelt.type, member.lengths[i], rules);
      if (wgsl_) spelt.text = fmt::format("array<{}, {}>", spelt.text, length);
      if (!wgsl_) spelt.brackets.insert(0, fmt::format("[{}]", length));
    }
    return spelt;
  }

  static std::string wgsl_name(const Declaration& member) {
    const std::string component{to_string(member.component)};
    if (member.columns > 1) return fmt::format("mat{}x{}<{}>", member.columns, member.rows, component);
    return member.rows > 1 ? fmt::format("vec{}<{}>", member.rows, component) : component;
  }

  static std::string glsl_name(const Declaration& member) {
    constexpr std::array scalars{"bool", "int8_t",  "uint8_t",  "int16_t",   "uint16_t", "int",
                                 "uint", "int64_t", "uint64_t", "float16_t", "float",    "double"};
    constexpr std::array prefixes{"b", "i8", "u8", "i16", "u16", "i", "u", "i64", "u64", "f16", "", "d"};
    const auto kind = static_cast<std::size_t>(member.component);
    if (member.columns > 1) return fmt::format("{}mat{}x{}", prefixes.at(kind), member.columns, member.rows);
    return member.rows > 1 ? fmt::format("{}vec{}", prefixes.at(kind), member.rows) : scalars.at(kind);
  }

  bool wgsl_;
  bool low_aligns_;
  std::string text_;
  std::uint32_t structs_ = 0;
  std::vector<Type> by_rules_;
};

}  // namespace tenon::differential
