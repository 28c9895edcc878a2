#include <cmath>
#include <limits>

#include <tenon/base/half.hpp>

#include "base/file.hpp"
#include "base/report.hpp"
#include "base/text.hpp"
#include "support/expect.hpp"
#include "support/shader_text.hpp"

namespace tenon::test {
namespace {

TEST(Half, EveryNumberSurvivesARoundTrip) {
  for (std::uint32_t bits = 0; bits <= 0xFFFF; ++bits) {
    const float value = half::from_bits(static_cast<std::uint16_t>(bits));
    ASSERT_EQ(half{value}.bits, std::isnan(value) ? 0x7E00 : bits);
  }
}

TEST(Half, HasTheValuesOfBinary16) {
  EXPECT_EQ(half{1.0}.bits, 0x3C00);
  EXPECT_EQ(half{-2.0}.bits, 0xC000);
  EXPECT_EQ(half{65504.0}.bits, 0x7BFF);
  EXPECT_EQ(half{65520.0}.bits, 0x7C00);
  EXPECT_EQ(half{0x1p-24}.bits, 1);
}

TEST(Half, RoundsEveryTieToEven) {
  for (std::uint16_t bits = 0; bits < 0x7BFF; ++bits) {
    const double tie = (double{half::from_bits(bits)} + double{half::from_bits(bits + 1)}) / 2;
    ASSERT_EQ(half{tie}.bits, bits + (bits % 2));
    ASSERT_EQ(half{std::nextafter(tie, 0.0)}.bits, bits);
    ASSERT_EQ(half{std::nextafter(tie, 1e6)}.bits, bits + 1);
  }
}

TEST(SourceFile, CountsLinesOfEveryKindAndCodePoints) {
  const SourceFile file{"f", repeat(300, "line\r\n") + "a\rb\né😀x"};
  const LineColumn last = file.position(file.text().size() - 1);
  EXPECT_EQ(last.line, 303);
  EXPECT_EQ(last.column, 3);
}

TEST(Diagnostic, PrintsLikeACompiler) {
  const SourceSpan span{std::make_shared<SourceFile>("a.wgsl", "one\n  two words\n"), 6, 3};
  EXPECT_EQ(to_string(with_note(error(span, Id::name_unknown, "no {}", "two"), "try three")),
            "a.wgsl:2:3: error[name-unknown]: no two\n"
            "    2 |   two words\n"
            "      |   ^~~\n"
            "  note: try three\n");
}

TEST(Diagnostic, NeverPassesOnTerminalControlsOrAWholeMinifiedLine) {
  const SourceSpan span{std::make_shared<SourceFile>("\x1b[2J", repeat(50'000, "\x1b[")), 5000, 2};
  const std::string text = to_string(error(span, Id::name_unknown, "\x1b[31m"));
  EXPECT_EQ(text.find('\x1b'), std::string::npos);
  EXPECT_LT(text.size(), 500);
}

TEST(Diagnostic, OnlyErrorsAreThrown) {
  const Diagnostic fault = error(Id::name_unknown, "x");
  EXPECT_NO_THROW(throw_if_errors({with_severity(fault, Severity::warning)}));
  EXPECT_REFUSED(throw_if_errors({fault}), Id::name_unknown);
}

TEST(Text, RefusesMalformedUtf8) {
  EXPECT_EQ(decode_utf8("😀")->value, 0x1F600);
  for (const char* bad : {"\x80", "\xC0\xAF", "\xE2\x82", "\xED\xA0\x80", "\xF4\x90\x80\x80"})
    EXPECT_FALSE(decode_utf8(bad));
}

TEST(Text, SuggestsOnlyNearNames) {
  const Names names{"normals", "position"};
  EXPECT_EQ(closest("normlas", names), "normals");
  EXPECT_EQ(closest("POSITION", names), "position");
  EXPECT_EQ(closest("colour", names), std::nullopt);
  EXPECT_EQ(suggest("colour", names), "choose from: normals, position");
}

TEST(File, SaysWhyItCannotBeRead) {
  const TemporaryFolder folder;
  EXPECT_REFUSED(read_file(folder.path() / "absent", 10), Id::file_unreadable, "absent");
  EXPECT_REFUSED(read_file(folder.path(), 10), Id::file_unreadable);
  EXPECT_REFUSED(read_file(folder.write("large", "0123456789a"), 10), Id::limit_exceeded);
  EXPECT_EQ(read_file(folder.write("exact", "0123456789"), 10), "0123456789");
}

}  // namespace
}  // namespace tenon::test
