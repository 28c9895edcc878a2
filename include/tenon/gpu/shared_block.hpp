#pragma once

#include <tenon/gpu/device.hpp>
#include <tenon/pack/block.hpp>

namespace tenon {

namespace detail {
class BlockState;
}

/// A block that several models read, such as a camera. It is set like any `Block`, through `->`, and uploaded once
/// for all of them. Copies share it.
class SharedBlock {
 public:
  SharedBlock(const Device& device, const BlockLayout& layout);
  SharedBlock(const SharedBlock&) = default;
  SharedBlock& operator=(const SharedBlock&) = default;
  ~SharedBlock() = default;

  [[nodiscard]] Block& operator*() const noexcept;
  [[nodiscard]] Block* operator->() const noexcept { return &**this; }

  [[nodiscard]] const std::shared_ptr<detail::BlockState>& state() const noexcept { return state_; }

 private:
  std::shared_ptr<detail::BlockState> state_;
};

}  // namespace tenon
