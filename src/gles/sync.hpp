#pragma once

#include "gles/buffer.hpp"

namespace tenon::gles {

/// Marks the end of the commands so far.
class Sync {
 public:
  explicit Sync(std::shared_ptr<Context> context);
  Sync(const Sync&) = delete;
  Sync& operator=(const Sync&) = delete;
  ~Sync();

  [[nodiscard]] bool has_passed(bool waits) const;

 private:
  std::shared_ptr<Context> context_;
  GLsync fence_;
};

class Mapping final : public detail::Download {
 public:
  Mapping(detail::NativePtr buffer, std::uint64_t size)
      : buffer_(std::move(buffer)), size_(size), filled_(object_of(*buffer_).context) {}

  bool is_ready() override { return filled_.has_passed(false); }
  void read(const std::function<void(std::span<const std::byte>)>& take) override;

 private:
  detail::NativePtr buffer_;
  std::uint64_t size_;
  Sync filled_;
};

}  // namespace tenon::gles
