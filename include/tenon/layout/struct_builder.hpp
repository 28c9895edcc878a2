#pragma once

#include <string>
#include <vector>

#include <tenon/layout/type.hpp>

namespace tenon {

/// Makes a struct type at run time, a member at a time.
class StructBuilder {
 public:
  StructBuilder(std::string name, Rules rules) : name_(std::move(name)), rules_(rules), cursor_(rules) {}

  /// The member's type is laid out by this struct's rules, whatever rules it came with.
  StructBuilder& add(std::string name, const Type& type, const MemberOptions& options = {});
  void reserve(std::size_t members) { members_.reserve(members); }

  /// Refuses an empty struct, a name used twice, and members that overlap.
  [[nodiscard]] Type build() const&;
  [[nodiscard]] Type build() &&;

 private:
  std::string name_;
  Rules rules_;
  StructCursor cursor_;
  std::vector<Member> members_;
};

}  // namespace tenon
