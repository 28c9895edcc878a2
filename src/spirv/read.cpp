#include <tenon/spirv/read.hpp>

#include <algorithm>
#include <cstring>

#include <tenon/base/limits.hpp>

#include "base/report.hpp"
#include "spirv/reflect.hpp"

namespace tenon {

Shader read_spirv(std::span<const std::byte> bytes, std::string name) {
  constexpr std::size_t word_size = sizeof(std::uint32_t);
  const SourceSpan file = whole_file(name);
  if (bytes.size() > limit::source_bytes)
    fail(file, Id::limit_exceeded, "the module is larger than the limit of {} MiB", limit::source_bytes >> 20U);
  std::string code{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  const bool is_big_endian = code.starts_with("\x07\x23\x02\x03");
  if (!is_big_endian && !code.starts_with("\x03\x02\x23\x07"))
    fail(file, Id::spirv_invalid, "this is not a SPIR-V binary: it does not start with the magic number");
  if (code.size() % word_size != 0)
    fail(file, Id::spirv_invalid, "the module is cut short: {} bytes are not a whole number of words", code.size());
  if (is_big_endian) {
    for (auto word = code.begin(); word != code.end(); word += word_size) std::reverse(word, word + word_size);
  }
  std::vector<std::uint32_t> words(code.size() / word_size);
  std::memcpy(words.data(), code.data(), code.size());

  ShaderLayout layout = spirv::reflect(words, file);
  StageSet stages;
  for (const EntryPoint& entry : layout.entry_points) stages |= entry.stage;
  return {
      Language::spirv, std::move(layout), {{std::make_shared<SourceFile>(std::move(name), std::move(code)), stages}}};
}

}  // namespace tenon
