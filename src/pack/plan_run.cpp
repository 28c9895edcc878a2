#include <algorithm>

#include <tenon/pack/change_log.hpp>
#include <tenon/pack/plan.hpp>

#include "base/report.hpp"
#include "base/scalar_io.hpp"
#include "pack/copy.hpp"

// Runs a plan's steps: to check a value, to write it and to read it back.

namespace tenon::detail {
namespace {

using Steps = std::span<const Step>;
using Kind = Step::Kind;

constexpr std::size_t scratch_size = 4096;
constexpr std::array<std::byte, scratch_size> zeros{};

/// A C++ bool is one byte, where a shader's is four.
Scalar host_storage(const Step& step) { return step.host_scalar == Scalar::boolean ? Scalar::u8 : step.host_scalar; }

/// Returns false, and writes nothing, if an integer does not fit.
bool convert_scalar(std::byte* to, Scalar to_kind, const std::byte* from, Scalar from_kind, bool is_bool) noexcept {
  return visit_scalar(from_kind, [&]<class From>(From) {
    return visit_scalar(to_kind, [&]<class To>(To) {
      [[maybe_unused]] From value = load<From>(from);
      if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
        if (is_bool) value = value != 0 ? 1 : 0;
        if (!fits<To>(value)) return false;
      }
      if constexpr (std::is_integral_v<From> == std::is_integral_v<To>) store(to, scalar_cast<To>(value));
      return true;
    });
  });
}

bool to_gpu(const Step& step, std::byte* gpu, const std::byte* host) noexcept {
  return convert_scalar(gpu, step.gpu_scalar, host, host_storage(step), step.gpu_scalar == Scalar::boolean);
}

[[noreturn]] void fail_range(const std::string& path, const std::byte* value, Scalar from, Scalar to) {
  const std::string text = visit_scalar(from, [&]<class T>(T) { return std::to_string(+load<T>(value)); });
  fail(Id::value_out_of_range, "the value {} of '{}' does not fit {}", text, path, to_string(to));
}

void check_steps(Steps steps, const std::byte* host, std::size_t open_count, std::span<const std::string> labels) {
  for (std::size_t i = 0; i < steps.size(); i += 1 + steps[i].body) {
    const Step& step = steps[i];
    const Steps body = steps.subspan(i + 1, step.body);
    if (step.kind == Kind::convert) {
      std::array<std::byte, 8> discarded{};
      if (!to_gpu(step, discarded.data(), host + step.host))
        fail_range(labels[step.label], host + step.host, step.host_scalar, step.gpu_scalar);
    } else if (step.kind == Kind::open) {
      const auto [first, count] = step.range->elements(host + step.host);
      if (step.count > 0 && count != step.count)
        fail(Id::count_mismatch, "'{}' takes {} values, not {}", labels[step.label], step.count, count);
      check_steps(body, first, count, labels);
    } else if (step.kind == Kind::repeat && step.native == nullptr) {
      const std::size_t count = step.count > 0 ? step.count : open_count;
      for (std::size_t k = 0; k < count; ++k) check_steps(body, host + step.host + (k * step.host_stride), 0, labels);
    }
  }
}

/// Writes straight into the caller's memory.
struct Memory {
  std::byte* bytes;
  void put(std::size_t offset, const std::byte* from, std::size_t size) const noexcept {
    copy_bytes(bytes + offset, from, size);
  }
};

/// Writes into a block, comparing as it goes.
struct LoggedMemory {
  std::byte* bytes;
  ChangeLog& log;
  void put(std::size_t offset, const std::byte* from, std::size_t size) const noexcept {
    log.update(bytes, offset, from, size);
  }
};

template <class Sink>
void put_zeros(const Sink& sink, std::size_t offset, std::size_t size) noexcept {
  for (; size > zeros.size(); offset += zeros.size(), size -= zeros.size())
    sink.put(offset, zeros.data(), zeros.size());
  sink.put(offset, zeros.data(), size);
}

bool is_one_copy(const Step& repeat, Steps body) noexcept {
  return body.size() == 1 && body[0].kind == Kind::copy && body[0].size == repeat.host_stride &&
         body[0].size == repeat.gpu_stride;
}

template <class Sink>
void write_steps(Steps steps, const Sink& sink, std::size_t gpu, const std::byte* host,
                 std::size_t open_count) noexcept;

/// Fills `count` whole strides of a scratch buffer a step at a time, which spares each element the dispatch.
/// The scratch starts as zeros, and no batch writes anything else to the padding.
void fill_batch(const Step& repeat, Steps body, std::byte* out, const std::byte* host, std::size_t count) noexcept {
  if (repeat.native != nullptr) {
    repeat.native(out, host, count);
    return;
  }
  for (std::size_t i = 0; i < body.size(); i += 1 + body[i].body) {
    const Step& step = body[i];
    if (step.kind == Kind::copy) {
      copy_strided(out + step.gpu, repeat.gpu_stride, host + step.host, repeat.host_stride, step.size, count);
    } else if (step.kind != Kind::zero) {
      for (std::size_t k = 0; k < count; ++k)
        write_steps(body.subspan(i, 1 + step.body), Memory{out}, k * repeat.gpu_stride, host + (k * repeat.host_stride),
                    0);
    }
  }
}

template <class Sink>
void write_repeat(const Step& step, Steps body, const Sink& sink, std::size_t gpu, const std::byte* host,
                  std::size_t count) noexcept {
  if (count == 0) return;
  const std::size_t stride = step.gpu_stride;
  if (is_one_copy(step, body)) {
    sink.put(gpu, host, count * stride);
  } else if (std::is_same_v<Sink, Memory> && step.native != nullptr) {
    step.native(sink.bytes + gpu, host, count);
  } else if (stride <= scratch_size && step.pads_last && count >= 4) {
    alignas(64) std::array<std::byte, scratch_size> scratch;
    const std::size_t most = std::min(count, scratch_size / stride);
    std::memset(scratch.data(), 0, most * stride);
    for (std::size_t done = 0, batch = 0; done < count; done += batch) {
      batch = std::min(count - done, most);
      fill_batch(step, body, scratch.data(), host + (done * step.host_stride), batch);
      sink.put(gpu + (done * stride), scratch.data(), batch * stride);
    }
  } else {
    for (std::size_t k = 0; k < count; ++k) {
      write_steps(body, sink, gpu + (k * stride), host + (k * step.host_stride), 0);
      if (step.pads_last || k + 1 < count) put_zeros(sink, gpu + (k * stride) + step.size, stride - step.size);
    }
  }
}

template <class Sink>
void write_steps(Steps steps, const Sink& sink, std::size_t gpu, const std::byte* host,
                 std::size_t open_count) noexcept {
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    if (step->kind == Kind::copy) {
      sink.put(gpu + step->gpu, host + step->host, step->size);
    } else if (step->kind == Kind::zero) {
      put_zeros(sink, gpu + step->gpu, step->size);
    } else if (step->kind == Kind::convert) {
      std::array<std::byte, 8> converted{};
      to_gpu(*step, converted.data(), host + step->host);
      sink.put(gpu + step->gpu, converted.data(), std::min(step->size, converted.size()));
    } else {
      const Steps body{step + 1, step->body};
      if (step->kind == Kind::open) {
        const auto [first, count] = step->range->elements(host + step->host);
        write_steps(body, sink, gpu, first, count);
      } else {
        write_repeat(*step, body, sink, gpu + step->gpu, host + step->host, step->count > 0 ? step->count : open_count);
      }
      step += step->body;
    }
  }
}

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
      if (step.kind == Kind::convert && !convert_scalar(host + step.host, host_storage(step), gpu + step.gpu,
                                                        step.gpu_scalar, step.host_scalar == Scalar::boolean)) {
        fail_range(labels[step.label], gpu + step.gpu, step.gpu_scalar, step.host_scalar);
      }
    }
  }

  void read_range(const Step& step, Steps body, const std::byte* gpu, std::byte* range) const {
    if (step.range->resize == nullptr)
      fail(Id::type_mismatch, "'{}' cannot be read into a span; use a vector", labels[step.label]);
    step.range->resize(range, step.count > 0 ? step.count : runtime_length);
    read(body, gpu, const_cast<std::byte*>(step.range->elements(range).first));
  }

  void read_repeat(const Step& step, Steps body, const std::byte* gpu, std::byte* host) const {
    const std::size_t count = step.count > 0 ? step.count : runtime_length;
    if (!std::ranges::all_of(body, [](const Step& each) { return each.kind <= Kind::zero; })) {
      for (std::size_t k = 0; k < count; ++k) read(body, gpu + (k * step.gpu_stride), host + (k * step.host_stride));
      return;
    }
    const std::size_t batch = (scratch_size / step.host_stride) + 1;
    for (std::size_t done = 0; done < count; done += batch) {
      for (const Step& each : body) {
        if (each.kind != Kind::copy) continue;
        copy_strided(host + (done * step.host_stride) + each.host, step.host_stride,
                     gpu + (done * step.gpu_stride) + each.gpu, step.gpu_stride, each.size,
                     std::min(batch, count - done));
      }
    }
  }
};

}  // namespace

void Plan::check_values(const void* value) const {
  check_steps(steps_, static_cast<const std::byte*>(value), 0, labels_);
}

std::optional<std::span<const std::byte>> Plan::verbatim(const void* value) const noexcept {
  const Step& open = steps_.front();
  const Steps body = Steps{steps_}.subspan(1);
  if (open.kind != Kind::open || open.host != 0 || open.body != body.size() || body[0].host != 0 || body[0].gpu != 0)
    return std::nullopt;
  const bool is_copy = body[0].kind == Kind::repeat ? is_one_copy(body[0], body.subspan(1))
                                                    : body.size() == 1 && body[0].kind == Kind::copy;
  return is_copy ? std::optional{std::span{open.range->elements(value).first, size_for(value)}} : std::nullopt;
}

void Plan::write(std::byte* out, const void* value) const noexcept {
  if (native_ != nullptr) {
    native_(out, value, 1);
  } else if (moves_) {
    moves_->run(out, static_cast<const std::byte*>(value));
  } else {
    write_steps(steps_, Memory{out}, 0, static_cast<const std::byte*>(value), 0);
  }
}

void Plan::update(std::byte* bytes, std::size_t offset, const void* value, ChangeLog& log) const noexcept {
  if (steps_.size() == 1 && steps_[0].kind == Kind::copy) {
    log.update(bytes, offset + steps_[0].gpu, static_cast<const std::byte*>(value) + steps_[0].host, steps_[0].size);
    return;
  }
  const Type& type = block_.type;
  // A column of a row-major matrix has gaps that are not its own to fill.
  if (steps_.size() > 1 && !runtime_array_ && type.size() <= scratch_size &&
      type.order() == MatrixOrder::column_major) {
    alignas(64) std::array<std::byte, scratch_size> scratch;
    write(scratch.data(), value);
    log.update(bytes, offset, scratch.data(), type.size());
  } else {
    write_steps(steps_, LoggedMemory{bytes, log}, offset, static_cast<const std::byte*>(value), 0);
  }
}

void Plan::read(std::span<const std::byte> in, void* value) const {
  const std::size_t needed = runtime_array_ ? runtime_array_->size_for(tail_->count) : data_end(block_.type);
  if (in.size() < needed) fail_short_span(needed, in.size());
  Reader{labels_, runtime_array_ ? runtime_array_->length_in(in.size()) : 0}.read(steps_, in.data(),
                                                                                  static_cast<std::byte*>(value));
}

}  // namespace tenon::detail
