#include "target.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tenon::fuzz::accepts([&] { tenon::fuzz::consume({data, data + size}); });
  return 0;
}
