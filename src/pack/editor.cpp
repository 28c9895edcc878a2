#include <tenon/pack/editor.hpp>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "base/to_size.hpp"
#include "layout/nodes.hpp"

namespace tenon::detail {
namespace {

Edit sparing_gaps(Edit edit, const Type& type) {
  if (type.is_numeric() && !type.is_matrix() && type.order() == MatrixOrder::row_major) {
    edit.piece = byte_size(type.shape().component);
    edit.step = type.shape().row_step;
  }
  return edit;
}

}  // namespace

std::span<const std::byte> Edit::bytes(std::vector<std::byte>& scratch) const {
  if (value == nullptr) {
    scratch.assign(size, std::byte{});
  } else if (plan == nullptr) {
    return {static_cast<const std::byte*>(value), size};
  } else if (const auto verbatim = plan->verbatim(value)) {
    return verbatim->first(size);
  } else {
    scratch.resize(plan->size_for(value));
    plan->write(scratch.data(), value);
  }
  return std::span{scratch}.first(size);
}

Editor::Editor(BlockLayout layout) : layout_(std::move(layout)) {
  require_type(layout_);
  array_ = find_runtime_array(layout_.type);
}

const RuntimeArray& Editor::runtime_array() const {
  if (!array_) fail(Id::type_mismatch, "'{}' has no runtime array", layout_.name);
  return *array_;
}

std::size_t Editor::within_limit(std::uint64_t size) const {
  if (size > limit::type_bytes) fail(Id::limit_exceeded, "'{}' would be larger than the limit of 4 GiB", layout_.name);
  return size;
}

ByteSpan Editor::span_of(std::size_t size, const Type& type, std::size_t offset) const {
  if (type.is_runtime_sized()) return {offset, size - offset};
  if (offset + type.size() > size) {
    fail(with_note(error(Id::index_out_of_range,
                         "the index {} is past the end of the runtime array of '{}', which has {} elements",
                         runtime_array().length_in(offset), layout_.name, runtime_array().length_in(size)),
                   "set the whole array, or resize it, first"));
  }
  return {offset, type.size()};
}

ByteSpan Editor::span_of(std::size_t size, const FieldCursor& cursor) const {
  if (cursor.info == nullptr) {
    fail(Id::handle_foreign, "the handle {}",
         cursor.direct == 0 ? "is empty" : fmt::format("was made from another layout than that of '{}'", layout_.name));
  }
  const FieldInfo& info = *cursor.info;
  if (info.root != layout_.type.fingerprint()) {
    fail(Id::handle_foreign, "the handle for '{}' was made from another layout than that of '{}'",
         info.plan.block().name, layout_.name);
  }
  if (cursor.indices_given != info.indices.size())
    fail(Id::path_invalid, "'{}' needs an index for each []", info.plan.block().name);
  return span_of(size, info.place.type, cursor.offset);
}

const std::shared_ptr<const Plan>& Editor::plan_for(const HostType& host, const Type& place, std::string_view path,
                                                    bool elements) {
  for (const CachedPlan& cached : plans_) {
    if (cached.host == &host && cached.elements == elements && cached.place == place.fingerprint()) return cached.plan;
  }
  const Type target =
      elements ? placed_array(place.element(), 0, {place.stride(), place.align(), place.stride()}) : place;
  plans_.push_back({&host, place.fingerprint(), elements,
                    std::make_shared<Plan>(host, BlockLayout{full_path(layout_, path), target})});
  return plans_.back().plan;
}

Edit Editor::store(std::size_t size, const Plan& plan, std::size_t offset, const void* value) const {
  plan.check(value);
  const Type& type = plan.block().type;
  if (!type.is_runtime_sized()) return sparing_gaps({offset, to_size(type.size()), size, value, &plan}, type);
  const std::size_t taken = plan.size_for(value);
  return {offset, taken, within_limit(offset + taken), value, &plan};
}

Edit Editor::set(std::size_t size, std::string_view path, const HostType& host, const void* value) {
  const Place place = locate(layout_, path);
  std::ignore = span_of(size, place.type, place.offset);
  const Plan& plan = *plan_for(host, place.type, path);
  try {
    return store(size, plan, place.offset, value);
  } catch (const Error&) {
    // A cached plan bears the path that it was made for. One made for this path says the same with the right name.
    Plan{host, {full_path(layout_, path), place.type}}.check(value);
    throw;
  }
}

Edit Editor::set(std::size_t size, const FieldCursor& cursor, const HostType& host, const void* value) const {
  if (cursor.direct == layout_.type.fingerprint()) return {cursor.offset, host.size, size, value};
  std::ignore = span_of(size, cursor);
  return store(size, cursor.info->plan, cursor.offset, value);
}

Edit Editor::set_elements(std::size_t size, std::string_view path, std::size_t first, std::size_t count,
                          const HostType& host, const void* values) {
  const Place place = locate_array(layout_, path);
  const std::size_t room = span_of(size, place.type, place.offset).size;
  const std::size_t length = place.type.count() > 0 ? place.type.count() : runtime_array().length_in(size);
  if (first > length || count > length - first) {
    fail(Id::index_out_of_range, "{} elements from index {} pass the end of '{}', which has {}", count, first,
         full_path(layout_, path), length);
  }
  const Plan& plan = *plan_for(host, place.type, path, true);
  plan.check(values);
  // Under the scalar rules the last element has no padding of its own, so a whole stride would reach the next member.
  const std::size_t start = std::min<std::uint64_t>(first * place.type.stride(), room);
  return {to_size(place.offset + start), std::min(plan.size_for(values), room - start), size, values, &plan};
}

Edit Editor::set_bytes(std::span<const std::byte> laid_out) const {
  const std::size_t size = laid_out.size();
  if (array_ && array_->size_for(array_->length_in(size)) != size) {
    fail(Id::count_mismatch, "'{}' takes {} bytes and {} for each element, not {}", layout_.name, array_->offset,
         array_->stride, size);
  }
  if (!array_ && size != least_size())
    fail(Id::count_mismatch, "'{}' takes {} bytes, not {}", layout_.name, least_size(), size);
  return {0, size, within_limit(size), laid_out.data()};
}

Edit Editor::zero(std::size_t size, std::string_view path) const {
  const Place place = locate(layout_, path);
  return sparing_gaps({to_size(place.offset), to_size(span_of(size, place.type, place.offset).size), size}, place.type);
}

Edit Editor::resize(std::size_t length) const {
  return {.block_size = within_limit(runtime_array().size_for(std::min<std::uint64_t>(length, limit::type_bytes + 1)))};
}

}  // namespace tenon::detail
