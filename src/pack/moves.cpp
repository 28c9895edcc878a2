#include <tenon/pack/plan.hpp>

namespace tenon::detail {

std::optional<Moves> Moves::of(std::span<const Step> steps) {
  constexpr std::size_t longest_step = 256;
  Moves moves;
  for (const Step& step : steps) {
    if (step.kind > Step::Kind::zero || step.size % 4 != 0 || step.size > longest_step || step.host > INT32_MAX)
      return std::nullopt;
    for (std::size_t done = 0; done < step.size;) {
      const Move move{static_cast<std::uint32_t>(step.host + done), static_cast<std::uint32_t>(step.gpu + done)};
      const auto add = [&](std::vector<Move>& list, std::size_t size) {
        list.push_back(move);
        done += size;
      };
      if (step.kind == Step::Kind::zero) {
        add(moves.zeros_of_4_, 4);
      } else if (step.size - done >= 16) {
        add(moves.of_16_, 16);
      } else if (step.size - done == 12) {
        add(moves.of_12_, 12);
      } else {
        add(moves.of_4_, 4);
      }
    }
  }
  return moves;
}

void Moves::run(std::byte* out, const std::byte* host) const noexcept {
  for (const Move move : of_16_) std::memcpy(out + move.gpu, host + move.host, 16);
  for (const Move move : of_12_) std::memcpy(out + move.gpu, host + move.host, 12);
  for (const Move move : of_4_) std::memcpy(out + move.gpu, host + move.host, 4);
  for (const Move move : zeros_of_4_) std::memset(out + move.gpu, 0, 4);
}

}  // namespace tenon::detail
