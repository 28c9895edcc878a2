#include "pack/weave.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "pack/converter.hpp"

namespace tenon::detail {
namespace {

/// With fewer vertices, working out the pattern costs more than it saves.
constexpr std::size_t least_vertices = 96;

bool suits(const RecordLayout& layout) {
  const auto is_words = [](const RecordAttribute& attribute) {
    return attribute.columns == 1 && attribute.offset % 4 == 0 && attribute.size() % 4 == 0;
  };
  return layout.stride % 4 == 0 && layout.stride / 4 <= Weave::most_words &&
         layout.attributes.size() <= Weave::most_strands && std::ranges::all_of(layout.attributes, is_words);
}

void add_strand(Weave& weave, std::size_t strand, const RecordAttribute& attribute, std::size_t lanes) {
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

}  // namespace

VertexRun weave_records(std::byte* out, const RecordLayout& layout, std::span<const AttributeData> attributes,
                        std::size_t count, const VertexKernels& kernels) {
  if (count < least_vertices || !suits(layout) || kernels.weave[attributes.size() - 1] == nullptr) return {};
  const std::optional<std::size_t> aligned = first_aligned(out, layout.stride);
  const std::size_t first = aligned.value_or(0);
  // The kernel reads up to a vector past the vertices that it needs, so the last ones are not its to write.
  const std::size_t end = first + ((count - first - most_lanes) / most_lanes * most_lanes);

  Weave weave;
  weave.words = layout.stride / 4;
  weave.streams = aligned && count * layout.stride >= streaming_bytes;
  std::array<VertexView, Weave::most_strands> sources;
  std::array<Element, Weave::most_strands> elements{};
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    const RecordAttribute& attribute = layout.attributes[i];
    elements[i] = element_of(attribute.format);
    sources[i] = shaped(find_named(attributes, attribute.name)->values, elements[i].components, 1, attribute.name);
    weave.strands[i].source_stride = sources[i].stride;
    add_strand(weave, i, attribute, kernels.lanes());
  }

  alignas(cache_line) std::array<std::array<std::byte, (batch_vertices * 16) + cache_line>, Weave::most_strands>
      scratch;
  for (std::size_t done = first; done < end; done += batch_vertices) {
    const std::size_t now = std::min(batch_vertices, end - done);
    for (std::size_t i = 0; i < attributes.size(); ++i) {
      const VertexView& source = sources[i];
      const Element& element = elements[i];
      Weave::Strand& strand = weave.strands[i];
      strand.data = source.data + (done * source.stride);
      strand.upcoming = source.data + (std::min(done + batch_vertices, end - now) * source.stride);
      if (element.is_stored_in(source) && source.stride == element.size()) continue;
      convert_column(kernels, scratch[i].data(), element.size(), element, strand.data, source, now);
      strand.data = scratch[i].data();
    }
    kernels.weave[attributes.size() - 1](out + (done * layout.stride), weave, now);
  }
  return {first, end - first};
}

}  // namespace tenon::detail
