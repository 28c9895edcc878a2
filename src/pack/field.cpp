#include <tenon/pack/field.hpp>

#include "base/report.hpp"
#include "base/to_size.hpp"

namespace tenon::detail {

FieldInfo::FieldInfo(const HostType& host, std::uint32_t host_code, const BlockLayout& block, std::string_view path)
    : root(block.type.fingerprint()),
      place(locate(block, path, &indices)),
      plan(host, {full_path(block, path), place.type}),
      is_direct(host_code != 0 && host_code == dense_code(place.type) && !place.in_runtime_array) {}

FieldCursor resolve_field(const HostType& host, std::uint32_t host_code, const BlockLayout& block,
                          std::string_view path) {
  const auto info = std::make_shared<FieldInfo>(host, host_code, block, path);
  return {info, info->is_direct && info->indices.empty() ? info->root : 0, to_size(info->place.offset)};
}

void fail_index(const FieldCursor& cursor, std::size_t index) {
  if (cursor.direct != 0) fail(Id::path_invalid, "the handle has no open index left to give");
  if (cursor.info == nullptr) fail(Id::handle_foreign, "the field handle is empty");
  const std::string& path = cursor.info->plan.block().name;
  if (cursor.indices_given == cursor.info->indices.size())
    fail(Id::path_invalid, "'{}' has no open index left to give", path);
  fail(Id::index_out_of_range, "the index {} is past the end of '{}'", index, path);
}

}  // namespace tenon::detail
