#include <tenon/pack/field.hpp>

#include "base/report.hpp"

namespace tenon::detail {

FieldInfo::FieldInfo(const HostType& host, const BlockLayout& block, std::string_view path)
    : root(block.type), place(locate(block, path, &indices)), plan(host, {full_path(block, path), place.type}) {}

void fail_index(const FieldCursor& cursor, std::size_t index) {
  if (cursor.info == nullptr) fail(Id::handle_foreign, "the field handle is empty");
  const std::string& path = cursor.info->plan.block().name;
  if (cursor.indices_given == cursor.info->indices.size())
    fail(Id::path_invalid, "'{}' has no open index left to give", path);
  fail(Id::index_out_of_range, "the index {} is past the end of '{}'", index, path);
}

}  // namespace tenon::detail
