// Stands in for libFuzzer in an ordinary build: gives each file that is named to the target once.
#include <fstream>
#include <iterator>
#include <vector>

#include "target.hpp"

int main(int count, char** arguments) {
  for (int i = 1; i < count; ++i) {
    std::fprintf(stderr, "Running: %s\n", arguments[i]);
    std::ifstream file{arguments[i], std::ios::binary};
    tenon::fuzz::require(file.is_open(), "the input can be read");
    const std::vector<std::uint8_t> bytes{std::istreambuf_iterator<char>{file}, {}};
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
}
