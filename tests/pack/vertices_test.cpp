#include <hwy/targets.h>

#include <numeric>
#include <random>

#include <tenon/pack/indices.hpp>
#include <tenon/pack/vertices.hpp>

#include "pack/bytes.hpp"
#include "pack/reference.hpp"
#include "support/expect.hpp"

namespace vertices_test {
using namespace tenon;
using namespace tenon::test;
using enum VertexFormat;
using Octets = std::vector<std::uint8_t>;
using Shorts = std::vector<std::uint16_t>;
using Words = std::vector<std::uint32_t>;

template <class Check>
void on_every_instruction_set(const Check& check) {
#ifdef HWY_COMPILE_ONLY_STATIC
  static_assert(HWY_ARCH_ARM_A64 == 0 || HWY_STATIC_TARGET == HWY_NEON);
  check();
#else
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
#endif
}

testing::AssertionResult same(std::span<const std::byte> found, std::span<const std::byte> wanted) {
  if (found.size() != wanted.size())
    return testing::AssertionFailure() << found.size() << " bytes, not " << wanted.size();
  if (found.empty() || std::memcmp(found.data(), wanted.data(), found.size()) == 0) return testing::AssertionSuccess();
  const auto [at, other] = std::ranges::mismatch(found, wanted);
  return testing::AssertionFailure() << "byte " << at - found.begin() << " is " << static_cast<int>(*at) << ", not "
                                     << static_cast<int>(*other);
}

template <class Number>
void expect_encodes(VertexFormat format, const std::vector<Number>& numbers) {
  const Reference reference{format};
  const std::size_t count = numbers.size() / reference.components;
  Bytes wanted(count * reference.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    reference.encode(&wanted[i / reference.components * reference.size()], static_cast<int>(i % reference.components),
                     numbers[i]);
  }
  on_every_instruction_set([&] {
    Bytes found = dirty(wanted.size());
    convert_vertices({found, format, count}, numbers);
    EXPECT_TRUE(same(found, wanted)) << to_string(format) << " from " << sizeof(Number) << " bytes";
  });
}

template <class Number>
void expect_decodes(VertexFormat format, std::span<const std::byte> bytes) {
  const Reference reference{format};
  const std::size_t count = bytes.size() / reference.size();
  std::vector<Number> wanted;
  for (std::size_t i = 0; i < count; ++i) {
    for (int c = 0; c < reference.components; ++c)
      wanted.push_back(static_cast<Number>(reference.decode(&bytes[i * reference.size()], c)));
  }
  on_every_instruction_set([&] {
    std::vector<Number> found(wanted.size(), 77);
    convert_vertices(found, {bytes, format, count});
    EXPECT_TRUE(same(std::as_bytes(std::span{found}), std::as_bytes(std::span{wanted}))) << to_string(format);
  });
}

/// The numbers at and beside each tie, and the special ones. Each fills every component of a vertex.
template <class Number>
std::vector<Number> around(const std::vector<double>& ties, int components) {
  using Limits = std::numeric_limits<Number>;
  std::vector<Number> numbers;
  const auto add = [&](std::initializer_list<Number> sizes) {
    for (const Number size : sizes) {
      for (int i = 0; i < 2 * components; ++i) numbers.push_back(i < components ? size : -size);
    }
  };
  add({0, 1, 2, 65504, 65536, Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity(),
       Limits::quiet_NaN(), Limits::signaling_NaN()});
  for (const double exact : ties) {
    const auto tie = static_cast<Number>(exact);
    add({std::nextafter(tie, Number{0}), tie, std::nextafter(tie, Limits::max())});
  }
  return numbers;
}

void expect_rounds(VertexFormat format, const std::vector<double>& ties) {
  expect_encodes(format, around<float>(ties, Reference{format}.components));
  expect_encodes(format, around<double>(ties, Reference{format}.components));
}

TEST(Vertices, RoundAtEveryEdgeOfTheNormalizedFormats) {
  for (const VertexFormat format : {unorm8, snorm8, unorm16, snorm16, unorm10_10_10_2, snorm10_10_10_2}) {
    const double largest = Reference{format}.largest(0);
    std::vector<double> ties{1.0 / 6, 0.5, 5.0 / 6};
    for (int step = 0; step < largest; ++step) ties.push_back((step + 0.5) / largest);
    expect_rounds(format, ties);
  }
}

TEST(Vertices, RoundAtEveryEdgeOfTheHalves) {
  std::vector<double> ties{65520};
  for (std::uint32_t code = 0; code < 0x7BFF; ++code)
    ties.push_back((Reference::from_half(code) + Reference::from_half(code + 1)) / 2);
  expect_rounds(float16, ties);
}

TEST(Vertices, DecodeAndEncodeEverySixteenBitPattern) {
  Shorts codes(65536);
  Floats halves(65536);
  for (std::uint32_t i = 0; i < 65536; ++i) {
    codes[i] = static_cast<std::uint16_t>(i);
    halves[i] = static_cast<float>(Reference::from_half(i));
  }
  for (const VertexFormat format : {float16, unorm16, snorm16, unorm8, snorm8, unorm10_10_10_2, snorm10_10_10_2})
    expect_decodes<float>(format, std::as_bytes(std::span{codes}));
  expect_encodes(float16, halves);
}

/// Vertices of random numbers that the format holds, `stride` bytes apart and with nothing after the last.
Bytes random_vertices(VertexFormat format, std::size_t count, std::size_t stride, double most = 1e10) {
  const Reference reference{format};
  std::mt19937 random{1};
  most = std::min(most, reference.is_normalized ? 1.2 : reference.is_float ? 3 : reference.largest(0));
  std::uniform_real_distribution<double> number{most == 127 || !(reference.is_signed || reference.is_float) ? 0 : -most,
                                                most};
  Bytes bytes = dirty(((count - 1) * stride) + reference.size());
  for (std::size_t i = 0; i < count; ++i) {
    for (int c = 0; c < reference.components; ++c) reference.encode(&bytes[i * stride], c, number(random));
  }
  return bytes;
}

TEST(Vertices, EveryFormatConvertsToAndFromFloatsAndDoubles) {
  for (const FormatInfo& format : vertex_formats) {
    for (const std::size_t count : {1, 3, 17, 131}) {
      const Bytes bytes = random_vertices(format.format, count, format.size);
      expect_decodes<float>(format.format, bytes);
      expect_decodes<double>(format.format, bytes);
      std::vector<double> numbers(count * format.components);
      convert_vertices(numbers, {bytes, format.format, count});
      expect_encodes(format.format, numbers);
      expect_encodes(format.format, Floats(numbers.begin(), numbers.end()));
    }
  }
}

void expect_converts(VertexFormat to, VertexFormat from, std::size_t count, std::size_t to_gap, std::size_t from_gap) {
  const Reference source{from};
  const Reference target{to};
  const std::size_t from_stride = source.size() + from_gap;
  const std::size_t to_stride = target.size() + to_gap;
  const bool needs_integers = !target.is_float && !target.is_normalized;
  Bytes in = random_vertices(from, count, from_stride, needs_integers ? 127 : 1e10);
  Bytes wanted = dirty(((count - 1) * to_stride) + target.size());
  for (std::size_t i = 0; i < count; ++i) {
    for (int c = 0; c < target.components; ++c) {
      if (needs_integers && source.is_float && c < source.components)
        source.encode(&in[i * from_stride], c, static_cast<double>((i + c) % 128));
      const double fallback = c == 3 ? 1 : 0;
      target.encode(&wanted[i * to_stride], c,
                    c < source.components ? source.decode(&in[i * from_stride], c) : fallback);
    }
  }
  on_every_instruction_set([&] {
    Bytes found = dirty(wanted.size());
    convert_vertices({found, to, count, to_stride}, {in, from, count, from_stride});
    EXPECT_TRUE(same(found, wanted)) << to_string(from) << " to " << to_string(to) << ", " << count
                                     << " vertices, gaps " << from_gap << " and " << to_gap;
  });
}

TEST(Vertices, EveryFormatConvertsToEveryOther) {
  for (const FormatInfo& from : vertex_formats) {
    for (const FormatInfo& to : vertex_formats) {
      if ((is_integer(from.encoding) && is_normalized(to.encoding)) ||
          (is_normalized(from.encoding) && is_integer(to.encoding))) {
        Bytes in(32), out(32);
        EXPECT_REFUSED((convert_vertices({out, to.format, 1}, {in, from.format, 1})), Id::type_mismatch);
      } else {
        expect_converts(to.format, from.format, 19, 0, 0);
        expect_converts(to.format, from.format, 5, 3, 5);
      }
    }
  }
}

TEST(Vertices, StridedRunsOfSeveralBatchesLeaveTheGapsAlone) {
  for (const FormatInfo& format : vertex_formats) {
    for (const VertexFormat floats : {float32x3, float32x4}) {
      expect_converts(format.format, floats, 300, 0, 20);
      expect_converts(format.format, floats, 300, 8, 0);
      expect_converts(floats, format.format, 300, 0, 4);
    }
  }
}

TEST(Vertices, DoublesWithMissingComponentsFillAPackedWord) {
  Bytes out(4);
  convert_vertices({out, unorm10_10_10_2, 1}, std::array{vec<double, 3>{1, 0, 0.5}});
  EXPECT_EQ(view_as<std::uint32_t>(out), Words{0xE000'03FF});
}

TEST(Vertices, RefuseWhatAnIntegerFormatCannotHold) {
  on_every_instruction_set([] {
    Bytes out = dirty(400);
    const auto convert_with = [&]<class T>(VertexFormat format, T misfit) {
      std::vector<T> values(100);
      values[70] = misfit;
      convert_vertices({out, format, 100}, values);
    };
    for (const float misfit : {-1.F, 256.F, 0.5F, NAN, INFINITY})
      EXPECT_REFUSED(convert_with(uint8, misfit), Id::value_out_of_range, "vertex 70", "0 to 255");
    EXPECT_REFUSED(convert_with(sint32, 0x1p31F), Id::value_out_of_range);
    EXPECT_REFUSED(convert_with(uint32, 0x1p32), Id::value_out_of_range);
    EXPECT_REFUSED(convert_with(uint32, -1), Id::value_out_of_range);
    EXPECT_REFUSED(convert_with(sint32, 0x8000'0000U), Id::value_out_of_range);
    EXPECT_REFUSED(convert_with(sint8, half{128}), Id::value_out_of_range);
    EXPECT_EQ(out, dirty(400));
  });
}

struct Vertex {
  vec3f position;
  std::uint8_t color[4];
  half uv[2];
};
TENON_FIELDS(Vertex, position, color, uv);

RecordLayout mesh_layout(std::uint32_t stride, std::uint32_t color_offset) {
  return place_attributes(
      {.name = "mesh", .byte_stride = stride, .attributes = {{"id", uint16}, {"color", unorm8x4, color_offset}}});
}

TEST(Interleave, WritesRecordsAndPlanesWithZeroedGaps) {
  const Shorts ids{1, 2};
  const std::vector<vec3f> colors{{1, 0, 0}, {0, 1, 0}};
  for (const auto& [layout, wanted] : {std::pair{mesh_layout(12, 4), Words{1, 0xFF00'00FF, 0, 2, 0xFF00'FF00, 0}},
                                       std::pair{mesh_layout(4, 8), Words{1, 2, 0xFF00'00FF, 0xFF00'FF00}}}) {
    Bytes out = dirty(wanted.size() * 4);
    EXPECT_EQ(interleave_into(out, layout, {{"color", colors}, {"id", ids}}), 2);
    EXPECT_EQ(view_as<std::uint32_t>(out), wanted);
    std::vector<vec3f> back(2);
    convert_vertices(back, attribute_view(out, layout, "color"));
    EXPECT_EQ(back, colors);
  }
  EXPECT_TRUE(interleave(mesh_layout(8, 4), {{"color", Floats{}}, {"id", Shorts{}}}).empty());
}

TEST(Interleave, WritesTheColumnsOfAMatrix) {
  const RecordLayout layout = place_attributes({.name = "m", .format = sint8x2}, std::array{2U});
  EXPECT_EQ(view_as<std::uint8_t>(interleave(layout, {{"m", std::array{mat2x2f{{{1, 2}, {3, 4}}}}}})),
            (Octets{1, 2, 3, 4}));
  EXPECT_EQ(view_as<std::uint8_t>(interleave(layout, {{"m", Floats{1, 2, 3, 4}}})), (Octets{1, 2, 3, 4}));
}

TEST(Interleave, AnyRecordMatchesItsAttributesConvertedAlone) {
  std::mt19937 random{2};
  for (int trial = 0; trial < 400; ++trial) {
    const std::size_t count = 1 + (random() % 300);
    BufferLayout buffer{.name = "mesh"};
    std::uint32_t end = 0;
    for (int i = 0; i <= trial % 7; ++i) {
      FormatInfo format = vertex_formats.at(random() % vertex_formats.size());
      // Records of whole words are put together in a way of their own.
      while (trial % 4 == 0 && format.size % 4 != 0) format = vertex_formats.at(random() % vertex_formats.size());
      const std::uint32_t offset = trial % 2 == 0 ? (end + 3) / 4 * 4 : end + static_cast<std::uint32_t>(random() % 3);
      buffer.attributes.push_back({std::to_string(i), format.format, offset});
      end = offset + format.size;
    }
    buffer.byte_stride = (end + 3) / 4 * 4;
    const RecordLayout layout = place_attributes(buffer);
    Bytes wanted(layout.size_for(count));
    std::vector<Bytes> sources;
    std::vector<NamedVertices> data;
    for (const RecordLayout::Attribute& attribute : layout.attributes) {
      const FormatInfo& format = info(attribute.format);
      const auto components = static_cast<std::uint32_t>(1 + (random() % format.components));
      const VertexFormat from =
          *find_vertex_format(is_integer(format.encoding) ? Encoding::sint16 : Encoding::float32, components);
      const std::size_t stride = info(from).size + (random() % 2 * 4);
      sources.push_back(random_vertices(from, count, stride, 127));
      data.push_back({attribute.name, {sources.back(), from, count, stride}});
      convert_vertices(
          {std::span{wanted}.subspan(attribute.offset), format.format, count, static_cast<std::size_t>(layout.stride)},
          data.back().values);
    }
    on_every_instruction_set([&] {
      Bytes found = dirty(wanted.size());
      interleave_into(found, layout, data);
      EXPECT_TRUE(same(found, wanted)) << "trial " << trial;
    });
  }
}

TEST(Interleave, GathersFloatsFromAnArrayOfStructs) {
  constexpr std::size_t count = 200;
  constexpr std::array edges{0.0F, -0.5F, 0.5F, 1.0F, -1.0F, 0.3F, 7.0F, -70000.0F, 1e-6F, INFINITY, NAN};
  Floats numbers(count * 5);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = edges.at(i % edges.size());
  for (const auto& [format, given] : {std::pair{snorm8x4, float32x3},
                                      {unorm8x4, float32x4},
                                      {snorm16x4, float32x3},
                                      {unorm16x2, float32x2},
                                      {float16x2, float32x2},
                                      {float16x4, float32x3}}) {
    const RecordLayout layout =
        place_attributes({.name = "mesh", .attributes = {{"first", float32}, {"rest", format}}});
    const Reference reference{format};
    Bytes wanted(layout.size_for(count));
    for (std::size_t i = 0; i < count; ++i) {
      std::memcpy(&wanted[i * layout.stride], &numbers[i * 5], 4);
      for (int c = 0; c < reference.components; ++c)
        reference.encode(&wanted[(i * layout.stride) + 4], c,
                         std::cmp_less(c, info(given).components) ? numbers[(i * 5) + 1 + c] : 1);
    }
    const std::span bytes = std::as_bytes(std::span{numbers});
    const std::vector<NamedVertices> data{{"first", {bytes, float32, count, 20}},
                                          {"rest", {bytes.subspan(4), given, count, 20}}};
    on_every_instruction_set([&] { EXPECT_TRUE(same(interleave(layout, data), wanted)); });
  }
}

TEST(Interleave, StreamsALargeOutputToAnyAddress) {
  for (const std::uint32_t stride : {60, 1028}) {
    const RecordLayout layout =
        place_attributes({.name = "id", .byte_stride = stride, .attributes = {{"id", uint32, 8}}});
    Words ids((17U << 20U) / stride);
    std::iota(ids.begin(), ids.end(), 0);
    Bytes wanted(layout.size_for(ids.size()));
    for (const std::uint32_t id : ids) std::memcpy(&wanted[(id * stride) + 8], &id, sizeof(id));
    Bytes out(wanted.size() + 4);
    on_every_instruction_set([&] {
      for (const std::size_t start : {1, 4}) {
        std::memset(out.data(), 0xCD, out.size());
        interleave_into(std::span{out}.subspan(start), layout, {{"id", ids}});
        EXPECT_TRUE(same(std::span{out}.subspan(start, wanted.size()), wanted));
      }
    });
  }
}

TEST(Interleave, RefusesDataThatDoesNotFitAndWritesNothing) {
  Bytes out = dirty(64);
  const Shorts ids{1, 2, 3};
  const std::vector<vec4f> colors(3);
  const auto into = [&](std::initializer_list<NamedVertices> data, const RecordLayout& layout = mesh_layout(8, 4)) {
    interleave_into(out, layout, data);
  };
  EXPECT_REFUSED(into({{"id", ids}, {"colour", colors}}), Id::name_unknown, "'color'");
  EXPECT_REFUSED(into({{"id", ids}}), Id::vertex_data_missing, "color");
  EXPECT_REFUSED(into({{"id", ids}, {"id", ids}}), Id::vertex_duplicate);
  EXPECT_REFUSED(into({{"id", Shorts{1}}, {"color", colors}}), Id::count_mismatch);
  EXPECT_REFUSED(into({{"id", colors}, {"color", colors}}), Id::count_mismatch);
  EXPECT_REFUSED(into({{"id", ids}, {"color", Floats(13)}}), Id::count_mismatch, "13");
  EXPECT_REFUSED(into({{"id", ids}, {"color", Octets(12)}}), Id::type_mismatch, "bare integers");
  EXPECT_REFUSED(into({{"id", Words{1, 2, 65536}}, {"color", colors}}), Id::value_out_of_range, "65536");
  EXPECT_REFUSED(into({{"id", ids}, {"color", colors}}, mesh_layout(8, 0)), Id::vertex_overlap);
  EXPECT_REFUSED(into({{"id", ids}, {"color", colors}}, mesh_layout(4, 8)), Id::vertex_overlap);
  EXPECT_REFUSED(into({{"id", ids}, {"color", colors}}, mesh_layout(2, 40)), Id::vertex_stride);
  EXPECT_REFUSED(into({{"id", ids}, {"color", colors}}, mesh_layout(0, 4)), Id::count_mismatch, "stride of 0");
  EXPECT_REFUSED(into({{"id", ids}, {"color", colors}}, mesh_layout(32, 4)), Id::span_too_short);
  EXPECT_REFUSED((VertexView{out, float32x4, 5}), Id::span_too_short);
  EXPECT_EQ(out, dirty(64));
}

TEST(Interleave, AStructsLayoutRebuildsTheStruct) {
  const RecordLayout layout = place_attributes(buffer_layout_of<Vertex>("mesh", {{"color", unorm8x4}}));
  EXPECT_EQ(layout.attributes[2].format, float16x2);
  const std::vector<Vertex> vertices(2, {{1, 2, 3}, {255, 0, 51, 255}, {4, 5}});
  EXPECT_TRUE(same(interleave(layout, {{"position", strided(vertices, &Vertex::position)},
                                       {"color", std::vector(2, vec3f{1, 0, 0.2F})},
                                       {"uv", strided(vertices, &Vertex::uv)}}),
                   std::as_bytes(std::span{vertices})));
  EXPECT_REFUSED(buffer_layout_of<Vertex>("mesh", {{"colour", unorm8x4}}), Id::name_unknown);
  EXPECT_REFUSED(buffer_layout_of<Vertex>("mesh", {{"uv", unorm16x2}}), Id::type_mismatch);
}

template <class To, class From>
std::vector<To> rewritten(const std::vector<From>& indices, const IndexOptions& options = {}) {
  const IndexFormat format = sizeof(To) == 2 ? IndexFormat::uint16 : IndexFormat::uint32;
  Bytes out = dirty(index_bytes(indices.size(), format));
  write_indices(out, format, indices, options);
  return view_as<To>(out);
}

TEST(Indices, NarrowWidenAndPadWithRestartsKept) {
  constexpr IndexOptions strip{.topology = Topology::triangle_strip, .vertex_count = 10};
  on_every_instruction_set([&] {
    EXPECT_EQ(rewritten<std::uint16_t>(Words{1, 0xFFFF'FFFF, 9}, strip), (Shorts{1, 0xFFFF, 9, 0}));
    EXPECT_EQ(rewritten<std::uint16_t>(Octets{255, 2}, strip), (Shorts{0xFFFF, 2}));
    EXPECT_EQ(rewritten<std::uint16_t>(Octets{255, 2}), (Shorts{255, 2}));
    EXPECT_EQ(rewritten<std::uint32_t>(Shorts(99, 0xFFFF), strip), Words(99, 0xFFFF'FFFF));
    EXPECT_TRUE(rewritten<std::uint16_t>(Words{}).empty());
  });
}

TEST(Indices, FindTheRangeWhereverItsEndsLie) {
  on_every_instruction_set([] {
    for (std::size_t at = 0; at < 150; ++at) {
      Words indices(150, 500);
      indices[at] = 65535;
      indices[(at + 70) % 150] = 3;
      EXPECT_EQ(index_range(indices, Topology::line_list).first, 3);
      EXPECT_EQ(index_range(indices, Topology::line_strip).end, 65536);
      EXPECT_EQ(rewritten<std::uint16_t>(indices), Shorts(indices.begin(), indices.end()));
    }
  });
  EXPECT_EQ(index_range(Shorts{0xFFFF}, Topology::line_strip).end, 0);
  EXPECT_EQ(smallest_index_format({0, 65535}), IndexFormat::uint16);
  EXPECT_EQ(smallest_index_format({0, 65536}), IndexFormat::uint32);
}

TEST(Indices, RefuseWhatIsOutOfRange) {
  EXPECT_TRUE(test::reports(check_indices(Words{0, 3}, {.vertex_count = 3}), Id::index_out_of_range, {"position 1"}));
  EXPECT_TRUE(
      test::reports(check_indices(Shorts{0xFFFF}, {.vertex_count = 3}), Id::index_out_of_range, {"only a strip"}));
  EXPECT_REFUSED(rewritten<std::uint16_t>(Words{65536}), Id::value_out_of_range);
  EXPECT_REFUSED(rewritten<std::uint16_t>(Words{65535}, {.topology = Topology::line_strip}), Id::value_out_of_range);
  EXPECT_REFUSED(write_indices({}, IndexFormat::uint16, Words{1}), Id::span_too_short);
  EXPECT_REFUSED(index_range({nullptr, 0, 3}, Topology::line_list), Id::invalid_argument);
  EXPECT_REFUSED(strip_to_list(Words{}, Topology::line_list), Id::invalid_argument);
}

TEST(Indices, JoinStripsAndTurnThemIntoLists) {
  const Octets first{0, 1, 2, 3};
  const Shorts second{4, 5, 6};
  const Words joined = join_strips(std::array<IndexView, 3>{first, Words{}, second});
  EXPECT_EQ(joined, (Words{0, 1, 2, 3, 0xFFFF'FFFF, 4, 5, 6}));
  // Vulkan's order for the second triangle of a strip.
  EXPECT_EQ(strip_to_list(joined, Topology::triangle_strip), (Words{0, 1, 2, 1, 3, 2, 4, 5, 6}));
  EXPECT_EQ(strip_to_list(joined, Topology::line_strip), (Words{0, 1, 1, 2, 2, 3, 4, 5, 5, 6}));
}

}  // namespace vertices_test
