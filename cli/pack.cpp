#include "pack.hpp"

#include "output.hpp"
#include "values.hpp"

namespace tenon::cli {

int run_pack(const PackOptions& options) {
  refuse_overwriting({&options.values, 1}, options.output);
  const BlockLayout block = load_block(options.block, options.output);
  const std::vector<std::byte> bytes = bytes_from_json(block, JsonNode::load(options.values));
  write_file(options.output, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  return exit_success;
}

}  // namespace tenon::cli
