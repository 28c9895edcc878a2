#include <tenon/base/source.hpp>

#include <algorithm>

#include "base/text.hpp"

namespace tenon {
namespace {

constexpr std::size_t checkpoint_bytes = 256;

LineColumn advance(LineColumn position, const std::string& text, std::size_t from, std::size_t to) {
  for (std::size_t i = from; i < to; ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) {
      position = {position.line + 1, 1};
    } else if (!is_continuation_byte(text[i])) {
      ++position.column;
    }
  }
  return position;
}

}  // namespace

LineColumn SourceFile::position(std::size_t offset) const {
  std::call_once(indexed_, [this] {
    checkpoints_.emplace_back();
    for (std::size_t end = checkpoint_bytes; end <= text_.size(); end += checkpoint_bytes) {
      checkpoints_.push_back(advance(checkpoints_.back(), text_, end - checkpoint_bytes, end));
    }
  });
  offset = std::min(offset, text_.size());
  return advance(checkpoints_[offset / checkpoint_bytes], text_, offset - (offset % checkpoint_bytes), offset);
}

}  // namespace tenon
