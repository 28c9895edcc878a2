#include "pack/weave.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "pack/converter.hpp"

namespace tenon::detail {
namespace {

/// With fewer vertices, working out the pattern costs more than it saves.
constexpr std::size_t least_vertices = 96;

bool suits(const RecordLayout& layout) {
  const auto is_words = [](const RecordLayout::Attribute& attribute) {
    return attribute.columns == 1 && info(attribute.format).encoding != Encoding::float64 &&
           attribute.offset % 4 == 0 && attribute.size() % 4 == 0;
  };
  return layout.stride % 4 == 0 && layout.stride / 4 <= Weave::most_words &&
         layout.attributes.size() <= Weave::most_strands && std::ranges::all_of(layout.attributes, is_words);
}

void add_strand(Weave& weave, std::size_t strand, const RecordLayout::Attribute& attribute, std::size_t lanes) {
  const std::size_t offset = attribute.offset / 4;
  const std::size_t words = attribute.size() / 4;
  weave.strands[strand].words = words;
  for (std::size_t vector = 0, word = 0, taken = 0; vector < weave.words; ++vector) {
    // One vector holds all of a one-word strand, and loads faster from its start.
    const std::size_t first = weave.first_word[vector][strand] = words == 1 ? 0 : taken;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const bool is_own = word - offset < words;
      weave.picks[vector][strand][lane] = is_own ? static_cast<std::int32_t>(taken++ - first) : -1;
      if (++word == weave.words) word = 0;
    }
  }
}

/// The first record that starts a cache line, if one does.
std::optional<std::size_t> first_aligned(const std::byte* out, std::size_t stride) {
  for (std::size_t i = 0; i < most_lanes; ++i) {
    if (reinterpret_cast<std::uintptr_t>(out + (i * stride)) % cache_line == 0) return i;
  }
  return std::nullopt;
}

/// Turns batches of one attribute into a strand. The commonest conversions are looked up once, not for each batch.
class Spinner {
 public:
  void prepare(const RecordLayout::Attribute& attribute, const VertexView& values, const VertexKernels& kernels) {
    to_ = element_of(attribute.format);
    from_ = shaped(values, to_.components, 1, attribute.name);
    const bool is_dense = from_.stride == from_.element_size();
    is_ready_ = is_dense && to_.is_stored_in(from_);
    if (to_.bgra || from_.bgra) return;
    const auto encoding = static_cast<std::size_t>(to_.encoding);
    const bool is_whole = from_.components == to_.components;
    if (is_dense && is_whole) {
      convert_ = kernels.convert[static_cast<std::size_t>(from_.encoding)][encoding];
    } else if (from_.encoding == Encoding::float32 && to_.components % 2 == 0 && (is_whole || from_.components == 3) &&
               from_.stride > 0) {
      gather_ = kernels.gather[encoding][to_.components / 4];
    }
  }

  const std::byte* spin(std::size_t first, std::size_t count, const VertexKernels& kernels) noexcept {
    const std::byte* const in = from_.data + (first * from_.stride);
    if (is_ready_) return in;
    if (convert_ != nullptr) {
      convert_(strand_.data(), in, count * from_.components);
    } else if (gather_ != nullptr) {
      gather_(strand_.data(), in, from_.stride, count, from_.components == 3);
    } else {
      convert_column(kernels, strand_.data(), to_.size(), to_, in, from_, count);
    }
    return strand_.data();
  }

 private:
  alignas(cache_line) std::array<std::byte, (batch_vertices * 16) + cache_line> strand_;
  VertexView from_;
  Element to_{};
  Convert convert_ = nullptr;
  Gather gather_ = nullptr;
  bool is_ready_ = false;
};

}  // namespace

VertexRun weave_records(std::byte* out, const RecordLayout& layout, std::span<const NamedVertices> attributes,
                        std::size_t count, const VertexKernels& kernels) {
  if (count < least_vertices || !suits(layout) || kernels.weave[attributes.size() - 1] == nullptr) return {};
  const std::optional<std::size_t> aligned = first_aligned(out, layout.stride);
  const std::size_t first = aligned.value_or(0);
  // The kernel reads up to a vector past the vertices that it needs, so the last ones are not its to write.
  const std::size_t end = first + ((count - first - most_lanes) / Weave::group * Weave::group);

  Weave weave;
  weave.words = layout.stride / 4;
  weave.streams = aligned && count * layout.stride >= streaming_bytes;
  std::array<Spinner, Weave::most_strands> spinners;
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    const RecordLayout::Attribute& attribute = layout.attributes[i];
    spinners[i].prepare(attribute, find_named(attributes, attribute.name)->values, kernels);
    add_strand(weave, i, attribute, kernels.lanes());
  }

  // In main memory, short batches keep every source's loads and the stores under way at once.
  const std::size_t batch = weave.streams ? batch_vertices / 2 : batch_vertices;
  for (std::size_t done = first; done < end; done += batch) {
    const std::size_t now = std::min(batch, end - done);
    for (std::size_t i = 0; i < attributes.size(); ++i) weave.strands[i].data = spinners[i].spin(done, now, kernels);
    kernels.weave[attributes.size() - 1](out + (done * layout.stride), weave, now);
  }
  return {first, end - first};
}

}  // namespace tenon::detail
