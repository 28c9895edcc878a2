#include "gpu/device_state.hpp"

#include <algorithm>
#include <bit>

#include "base/report.hpp"

namespace tenon {
namespace detail {

DeviceState::DeviceState(std::unique_ptr<Backend> backend)
    : backend_(std::move(backend)), scheduler_(*backend_, statistics_) {}

DeviceState::~DeviceState() {
  try {
    scheduler_.submit();  // A dispatch may write a buffer of the user's, which outlives this.
  } catch (...) {         // NOLINT(bugprone-empty-catch): nobody is left to tell.
  }
}

void DeviceState::throw_deferred() {
  if (deferred_) std::rethrow_exception(std::exchange(deferred_, nullptr));
}

ResourcePtr DeviceState::sampler(const SamplerOptions& options) {
  std::erase_if(samplers_, [](const auto& known) { return known.second.expired(); });
  for (const auto& [known, sampler] : samplers_) {
    if (known == options) return sampler.lock();
  }
  auto made = std::make_shared<Resource>(backend_->make_sampler(options));
  samplers_.emplace_back(options, made);
  ++statistics_->samplers_made;
  return made;
}

std::uint32_t DeviceState::intern(const std::string& key) {
  return interned_.try_emplace(key, static_cast<std::uint32_t>(interned_.size() + 1)).first->second;
}

void fail_other_device(std::string_view what) { fail(Id::device_mismatch, "the {} was made on another device", what); }

}  // namespace detail

Shader Device::adapt(const Shader& shader, std::span<const OverrideValue> overrides) const {
  detail::Backend& backend = state_->backend();
  const DeviceInfo& info = backend.info;
  if (shader.language() != info.language) {
    fail(Id::shader_language, "{} takes {}, but '{}' is {}", info.api, to_string(info.language), shader.name(),
         to_string(shader.language()));
  }
  ShaderUse use{.target = info.limits.target, .overrides = {overrides.begin(), overrides.end()}};
  for (const Binding& binding : shader.layout().bindings) {
    use.pushes_as_uniforms |=
        binding.kind == BindingKind::push_constant && binding.type.size() > info.limits.push_constant_size;
  }
  // The branch that one answer chooses may include a file that asks about more.
  for (Shader adapted = shader;;) {
    const std::optional<std::vector<std::string>> before = use.extensions;
    for (const ShaderModule& part : adapted.modules()) {
      if (part.tested_extensions.empty()) continue;
      std::vector<std::string>& known = use.extensions ? *use.extensions : use.extensions.emplace();
      for (std::string& name : backend.defined_extensions(part)) {
        if (!std::ranges::contains(known, name)) known.push_back(std::move(name));
      }
    }
    const Shader again = shader.adapted(use);
    if (again == adapted && use.extensions == before) return adapted;
    adapted = again;
  }
}

bool Device::has_format(TextureFormat format) const { return state_->backend().support(format).exists; }

std::vector<std::uint32_t> Device::sample_counts(TextureFormat format) const {
  std::vector<std::uint32_t> counts;
  for (std::uint32_t left = state_->backend().support(format).sample_counts; left != 0; left &= left - 1)
    counts.push_back(1U << std::countr_zero(left));
  return counts;
}

const DeviceInfo& Device::info() const noexcept { return state_->backend().info; }
const DeviceStatistics& Device::statistics() const noexcept { return state_->statistics(); }

void Device::flush() const {
  state_->scheduler().submit();
  state_->throw_deferred();
}

void Device::end_frame() const {
  state_->scheduler().end_frame();
  state_->throw_deferred();
}

void Device::wait() const {
  state_->scheduler().wait();
  state_->throw_deferred();
}

}  // namespace tenon
