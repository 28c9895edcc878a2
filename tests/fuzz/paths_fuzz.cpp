// The input is a digit that picks a block, then a path. What is set is read back, and a refusal changes nothing.
#include <algorithm>

#include <tenon/pack/block.hpp>

#include "blocks.hpp"
#include "target.hpp"

namespace tenon::fuzz {
namespace {

template <class T>
void set_and_get(Block block, std::string_view path, const T& value) {
  const Version before = block.version();
  if (accepts([&] { block.set(path, value); })) {
    require(block.get<T>(path) == value, "a value that is set is read back");
    return;
  }
  require(block.version() == before && std::ranges::all_of(block.bytes(), [](std::byte b) { return b == std::byte{}; }),
          "a refusal changes nothing");
  accepts([&] {
    const Field<T> field = block.field<T>(path);
    block.set(field[1], value);
    require(block.get(field[1]) == value, "a value that is set through an open index is read back");
  });
}

}  // namespace

void consume(const std::string& input) {
  if (input.empty()) return;
  const BlockLayout& layout = blocks()[static_cast<unsigned char>(input[0]) % blocks().size()];
  const std::string_view path = std::string_view{input}.substr(1);
  std::vector<OpenIndex> open;
  const Place place = locate(layout, path, &open);
  require(place.in_runtime_array || place.offset < layout.type.size(), "a path leads inside its block");

  Block block{layout};
  if (layout.type.is_runtime_sized()) block.resize(3);
  set_and_get(block, path, 1.0F);
  set_and_get(block, path, 1);
  set_and_get(block, path, std::array{1.0F, 2.0F, 3.0F});
  set_and_get(block, path, std::vector{1, 2});
}

}  // namespace tenon::fuzz
