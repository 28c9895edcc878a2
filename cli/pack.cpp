#include "pack.hpp"

#include "output.hpp"
#include "values.hpp"

namespace tenon::cli {

int run_pack(const PackOptions& options) {
  const BlockLayout block = load_block(options.block);
  const std::vector<std::byte> bytes = bytes_from_json(block, JsonNode::load(options.values));
  write_file(options.output, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  return exit_success;
}

}  // namespace tenon::cli
