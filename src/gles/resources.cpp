#include <algorithm>

#include "base/report.hpp"
#include "gles/backend.hpp"
#include "gles/enums.hpp"
#include "gles/pixels.hpp"

namespace tenon::gles {
namespace {

/// Versions and extensions say less surely than a trial what a driver can do.
bool takes_samples(const std::shared_ptr<Context>& context, TextureFormat format, std::uint32_t samples) {
  if constexpr (is_webgl) {  // Its own answer is sure, and a trial that failed would write to the console.
    std::array<GLint, 8> counts{};
    glGetInternalformativ(GL_RENDERBUFFER, find_pixel_format(format)->internal, GL_SAMPLES, counts.size(),
                          counts.data());
    return std::ranges::contains(counts, static_cast<GLint>(samples));
  }
  const std::shared_ptr<TextureObject> trial = allocate_texture(context, {.format = format, .samples = samples});
  GLint given = 0;
  glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_SAMPLES, &given);
  return std::cmp_equal(given, samples) && can_draw_to(*trial);
}

}  // namespace

detail::FormatSupport GlBackend::support(TextureFormat format) {
  if (const auto known = formats_.find(format); known != formats_.end()) return known->second;
  if (find_pixel_format(format) == nullptr) return {.exists = false, .sample_counts = 0};
  const Context::Current current{*context_};
  take_error();
  const TextureFormatInfo& about = tenon::info(format);
  const std::shared_ptr<TextureObject> sample =
      allocate_texture(context_, {about.block_width, about.block_height, format});
  detail::FormatSupport found{.exists = take_error() == GL_NO_ERROR,
                              .sample_counts = 0,
                              .blends = about.sample_type == SampleType::filterable_float || features_.blends_float32};
  if (found.exists && !is_compressed(format) && can_draw_to(*sample)) {
    found.sample_counts = 1;
    for (std::uint32_t samples = 2; samples <= 16; samples *= 2)
      found.sample_counts |= takes_samples(context_, format, samples) ? samples : 0;
  }
  found.read_size = read_size(features_, *sample, found.sample_counts != 0);
  take_error();
  return formats_[format] = found;
}

NativePtr GlBackend::make_buffer(std::uint64_t size, detail::BufferUsages usages, std::string_view /*label*/) {
  const Context::Current current{*context_};
  clear_errors();
  NativePtr buffer = BufferObject::make(context_, features_, size, usages);
  check_errors("a buffer");
  return buffer;
}

void GlBackend::write_buffer(Native& buffer, std::uint64_t offset, std::span<const std::byte> bytes) {
  const Context::Current current{*context_};
  buffer_of(buffer).write(offset, bytes);
}

NativePtr GlBackend::make_texture(const TextureOptions& options) {
  if (options.dimension == TextureDimension::cube_array && !features_.cube_arrays)
    fail(Id::target_unsupported, "{} has no cube arrays", info.api);
  const Context::Current current{*context_};
  clear_errors();
  const std::shared_ptr<TextureObject> texture = allocate_texture(context_, options);
  check_errors("a texture");
  if (is_webgl) return texture;  // It clears a texture by itself.
  if (options.samples == 1) {
    const std::vector<std::byte> zeros(detail::whole_level(options, 0).bytes());
    for (std::uint32_t level = 0; level < options.mip_levels; ++level) {
      const detail::TextureRegion whole = detail::whole_level(options, level);
      write_pixels(*texture, whole, std::span{zeros}.first(whole.bytes()));
    }
    return texture;
  }
  const std::unique_ptr<Object> framebuffer = framebuffer_for({texture.get()});
  const SavedTarget saved{features_};
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer->name);
  open_all_pixels(features_);
  RenderTargetFormat format{.colors = {}};
  if (is_depth(options.format)) {
    format.depth = options.format;
  } else {
    format.colors = {options.format};
  }
  clear(format, {.clears = {std::array<float, 4>{}}, .clear_depth = 0, .clear_stencil = 0});
  return texture;
}

void GlBackend::write_texture(Native& texture, const detail::TextureRegion& region, std::span<const std::byte> pixels) {
  const Context::Current current{*context_};
  if (features_.forgets_old_targets) glFinish();
  write_pixels(texture_of(texture), region, pixels);
}

NativePtr GlBackend::make_sampler(const SamplerOptions& options) {
  const Context::Current current{*context_};
  GLuint name = 0;
  glGenSamplers(1, &name);
  auto sampler = std::make_shared<Object>(context_, name, [](GLuint own) { glDeleteSamplers(1, &own); });
  const auto set = [name](GLenum setting, GLenum value) {
    glSamplerParameteri(name, setting, static_cast<GLint>(value));
  };
  set(GL_TEXTURE_MAG_FILTER, to_native(options.mag_filter));
  set(GL_TEXTURE_MIN_FILTER,
      to_native(options.min_filter, options.max_level > 0
                                        ? std::optional{options.mipmap_filter.value_or(options.min_filter)}
                                        : std::nullopt));
  glSamplerParameterf(name, GL_TEXTURE_MIN_LOD, options.min_level);
  if (options.max_level > 0) glSamplerParameterf(name, GL_TEXTURE_MAX_LOD, options.max_level);
  if (features_.anisotropy)
    glSamplerParameterf(name, GL_TEXTURE_MAX_ANISOTROPY, static_cast<float>(options.max_anisotropy));
  set(GL_TEXTURE_WRAP_S, to_native(options.address_u));
  set(GL_TEXTURE_WRAP_T, to_native(options.address_v));
  set(GL_TEXTURE_WRAP_R, to_native(options.address_w));
  if (options.compare) {
    set(GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    set(GL_TEXTURE_COMPARE_FUNC, to_native(*options.compare));
  }
  return sampler;
}

NativePtr GlBackend::make_target(const detail::Attachments& attachments) {
  const Context::Current current{*context_};
  return std::make_shared<TargetObject>(context_, attachments);
}

}  // namespace tenon::gles
