#include <tenon/pack/packer.hpp>

#include "base/report.hpp"
#include "pack/matcher.hpp"

namespace tenon::detail {
namespace {

/// What a C++ type stands for in a block: the whole of it, or one element of `array`.
struct ElementRoute {
  BlockLayout value;
  std::optional<BlockLayout> array{};
};

Diagnostics faults_of(const HostType& host, const BlockLayout& block) {
  return match(host, block, Matching::plain).faults;
}

const Type& array_in(const BlockLayout& block) {
  const Member* only = lone_member(block.type);
  return only != nullptr ? only->type : block.type;
}

ElementRoute element_route(const HostType& host, const BlockLayout& block) {
  const bool fits_whole = !has_errors(faults_of(host, block));
  if (block.stride > 0)
    return fits_whole || host.element == nullptr ? ElementRoute{block, block.as_array()}
                                                 : ElementRoute{block.as_array()};
  const Type& array = array_in(block);
  if (!array.is_array() || fits_whole) return {block};
  const BlockLayout element{block.name + "[]", array.element()};
  // Where neither fits, the message is about the likelier.
  const bool is_struct_of_array =
      block.type.is_struct() && host.members.size() == 1 && host.members[0].type->element != nullptr;
  const bool is_element = !has_errors(faults_of(host, element)) || (host.element == nullptr && !is_struct_of_array);
  return is_element ? ElementRoute{element, block} : ElementRoute{block};
}

}  // namespace

struct PackerPlans::State {
  Plan value;
  std::optional<Plan> list;

  [[nodiscard]] const Plan& plan(Packed what) const {
    if (what == Packed::value) return value;
    if (!list) fail(Id::type_mismatch, "'{}' takes one value of this type, not a list of them", value.block().name);
    return *list;
  }
};

PackerPlans::PackerPlans(const HostType& value, const HostType& list, const BlockLayout& block) {
  const ElementRoute route = element_route(value, block);
  state_ = new State{{value, route.value}, route.array ? std::optional<Plan>{{list, *route.array}} : std::nullopt};
}

PackerPlans::PackerPlans(const PackerPlans& other) : state_(new State{*other.state_}) {}
PackerPlans::~PackerPlans() { delete state_; }

PackerPlans& PackerPlans::operator=(const PackerPlans& other) {
  if (this != &other) delete std::exchange(state_, new State{*other.state_});
  return *this;
}

const Scatter* PackerPlans::inline_scatter() const noexcept {
  const Transfer* whole = state_->value.whole();
  return whole != nullptr && whole->is_regular && !whole->to_words && !state_->value.needs_check() ? whole : nullptr;
}

std::size_t PackerPlans::size_for(Packed what, const void* value) const { return state_->plan(what).size_for(value); }

std::size_t PackerPlans::write(Packed what, std::span<std::byte> out, const void* value) const {
  return state_->plan(what).write_checked(out, value);
}

void PackerPlans::read(std::span<const std::byte> in, void* value) const { state_->value.read(in, value); }

Diagnostics check_fit(const HostType& host, const BlockLayout& block) {
  return faults_of(host, element_route(host, block).value);
}

Diagnostics check_offsets(const HostType& host, const BlockLayout& block) {
  const ElementRoute route = element_route(host, block);
  Diagnostics found = match(host, route.value, Matching::offsets).faults;
  if (const std::uint64_t stride = route.array ? array_in(*route.array).stride() : host.size; stride != host.size) {
    found.push_back(error(Id::offset_mismatch, "'{}' has a stride of {} in the shader, but {} in C++", block.name,
                          stride, host.size));
  }
  return found;
}

}  // namespace tenon::detail
