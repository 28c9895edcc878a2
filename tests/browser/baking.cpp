#include <emscripten/emscripten.h>

#include <fmt/format.h>

#include <sstream>

#include "shader/baked.hpp"
#include "support/device.hpp"

// clang-format off
EM_JS_DEPS(baking, "$UTF8ToString,$stringToNewUTF8");
EM_JS(char*, post, (const char* path, const char* body), {
  const request = new XMLHttpRequest();
  request.open("POST", UTF8ToString(path), false);
  request.send(UTF8ToString(body));
  return stringToNewUTF8(request.responseText);
})
// clang-format on

namespace tenon::test {

Shader glsl_es(int /*version*/, const std::string& text, Stage stage) {
  const std::unique_ptr<char, decltype(&std::free)> answer{
      post(fmt::format("/bake/{}", to_string(stage)).c_str(), ("#version 300 es\n" + text).c_str()), &std::free};
  std::istringstream lines{answer.get()};
  std::vector<std::uint32_t> words;
  for (std::uint32_t word = 0; lines >> std::hex >> word;) words.push_back(word);
  if (!lines.eof()) throw Error{Diagnostic{.id = Id::glsl_compile, .message = answer.get()}};
  return *std::unique_ptr<const Shader>{&detail::unbake(words.data(), words.size())};
}

}  // namespace tenon::test
