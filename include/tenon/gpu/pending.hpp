#pragma once

#include <tenon/gpu/device.hpp>

namespace tenon {

namespace detail {

/// What lies behind a `Pending`.
class Awaited {
 public:
  virtual ~Awaited() = default;
  [[nodiscard]] virtual bool is_ready() = 0;
  /// `value` points at the `Pending`'s type, or at an optional one if that has no default.
  virtual void finish(void* value) = 0;
};

}  // namespace detail

/// What `open_later` or a `read_later` will give. A value is as it was at that call, whatever is done to its source
/// afterwards. Copies share it.
template <class T>
class Pending {
 public:
  Pending(const Pending&) = default;
  Pending& operator=(const Pending&) = default;
  ~Pending() = default;

  /// True once `wait` would return at once. It never waits.
  [[nodiscard]] bool is_ready() const { return state_->is_ready(); }

  /// In a browser, call it only once it is ready.
  [[nodiscard]] T wait() const {
    if constexpr (std::is_default_constructible_v<T>) {
      T value{};
      state_->finish(&value);
      return value;
    } else {
      std::optional<T> value;
      state_->finish(&value);
      return *value;
    }
  }

 private:
  friend class Bindings;
  friend detail::Internals;
  explicit Pending(std::shared_ptr<detail::Awaited> state) noexcept : state_(std::move(state)) {}

  std::shared_ptr<detail::Awaited> state_;
};

}  // namespace tenon
