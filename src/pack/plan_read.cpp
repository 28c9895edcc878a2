#include <algorithm>

#include "base/report.hpp"
#include "base/to_size.hpp"
#include "pack/copy.hpp"
#include "pack/steps.hpp"

namespace tenon::detail {
namespace {

using Kind = Step::Kind;

struct Reader {
  std::span<const std::string> labels;
  std::size_t runtime_length;

  void read(Steps steps, const std::byte* gpu, std::byte* host) const {
    for (std::size_t i = 0; i < steps.size(); i += 1 + steps[i].body) {
      const Step& step = steps[i];
      const Steps body = steps.subspan(i + 1, step.body);
      if (step.kind == Kind::copy) copy_bytes(host + step.host, gpu + step.gpu, step.size);
      if (step.kind == Kind::open) read_range(step, body, gpu, host + step.host);
      if (step.kind == Kind::repeat) read_repeat(step, body, gpu + step.gpu, host + step.host);
      if (step.kind == Kind::convert) read_scalars(step, gpu, 0, host, 0, 1);
    }
  }

  void read_scalars(const Step& step, const std::byte* gpu, std::size_t gpu_stride, std::byte* host,
                    std::size_t host_stride, std::size_t count) const {
    const std::size_t done = to_host(step, host, host_stride, gpu + step.gpu, gpu_stride, count);
    if (done < count)
      fail_range(labels[step.label], gpu + step.gpu + (done * gpu_stride), step.gpu_scalar, step.host_scalar);
  }

  void read_range(const Step& step, Steps body, const std::byte* gpu, std::byte* range) const {
    if (step.range->resize == nullptr)
      fail(Id::type_mismatch, "'{}' cannot be read into a span; use a vector", labels[step.label]);
    step.range->resize(range, step.count > 0 ? step.count : runtime_length);
    read(body, gpu, const_cast<std::byte*>(step.range->elements(range).first));
  }

  void read_repeat(const Step& step, Steps body, const std::byte* gpu, std::byte* host) const {
    const std::size_t count = step.count > 0 ? step.count : runtime_length;
    if (step.each && step.each->can_read) return step.each->movers->read(*step.each, gpu, host, count);
    if (!std::ranges::all_of(body, [](const Step& each) { return each.kind <= Kind::convert; })) {
      for (std::size_t k = 0; k < count; ++k) read(body, gpu + (k * step.gpu_stride), host + (k * step.host_stride));
      return;
    }
    const std::size_t batch = (scratch_size / step.host_stride) + 1;
    for (std::size_t done = 0; done < count; done += batch) {
      const std::byte* const from = gpu + (done * step.gpu_stride);
      std::byte* const to = host + (done * step.host_stride);
      const std::size_t now = std::min(batch, count - done);
      for (const Step& each : body) {
        if (each.kind == Kind::convert) read_scalars(each, from, step.gpu_stride, to, step.host_stride, now);
        if (each.kind == Kind::copy)
          copy_strided(to + each.host, step.host_stride, from + each.gpu, step.gpu_stride, each.size, now);
      }
    }
  }
};

}  // namespace

void Plan::read(std::span<const std::byte> in, void* value) const {
  const std::size_t needed = runtime_array_ ? runtime_array_->size_for(tail_->count) : data_end(block_.type);
  if (in.size() < needed) fail_short_span(needed, in.size());
  if (whole_ && whole_->can_read) return whole_->movers->read(*whole_, in.data(), value, 1);
  Reader{labels_, runtime_array_ ? to_size(runtime_array_->length_in(in.size())) : 0}.read(
      steps_, in.data(), static_cast<std::byte*>(value));
}

}  // namespace tenon::detail
