// Random sequences of calls, in which every read must give what a plain model on the CPU does.

#include <functional>

#include "sequence_shaders.hpp"
#include "support/device.hpp"
#include "trial.hpp"

namespace tenon::differential {
namespace {

using test::bytes;
using Words = std::vector<std::uint32_t>;
/// The model of some memory, which all that is bound to it shares.
using Memory = std::shared_ptr<Words>;

constexpr std::uint32_t picture_side = 8;

Words words_in(std::span<const std::byte> raw) {
  Words words(raw.size() / 4);
  if (!words.empty()) std::memcpy(words.data(), raw.data(), raw.size());
  return words;
}

/// A runtime array of some bindings.
struct Array {
  Bindings* owner;
  const char* name;
  Memory memory{};
  bool is_own = false;
};

template <class Real>
struct Modelled {
  Real real;
  Memory memory;
};

/// What all sequences on a device share, so that each shader is compiled once.
struct Workshop {
  explicit Workshop(const Device& on) : device(on), shaders(on) {
    for (const bool flipped : {false, true}) {
      models.emplace_back(device, points(show.emplace_back(shaders.show(flipped))));
      if (!shaders.has_storage()) continue;
      models.emplace_back(device, points(paint.emplace_back(shaders.paint(flipped))));
      computations.emplace_back(device, ComputationOptions{mix.emplace_back(shaders.mix(flipped))});
    }
  }
  static ModelOptions points(const Shader& shader) { return {.shader = shader, .primitive = {Topology::point_list}}; }

  Device device;
  SequenceShaders shaders;
  std::vector<Shader> show, paint, mix;
  std::vector<Model> models;
  std::vector<Computation> computations;
};

class Sequence {
 public:
  Sequence(const Workshop& workshop, std::uint32_t seed, Merging merging)
      : workshop_(workshop), device_(workshop.device), random_(seed), merging_(merging) {
    for (auto& buffer : buffers_) make_buffer(buffer);
    for (auto& target : targets_) make_target(target);
    make_parts();
    shared_->zero();
    make_shower();
    for (std::size_t i = 0; i < mixers_.size() && has_storage_; ++i) make_mixer(i);
    if (has_storage_) make_painter();
  }

  void run() {
    using Step = std::pair<const char*, void (Sequence::*)()>;
    std::vector<Step> steps{{"show", &Sequence::show},           {"show", &Sequence::show},
                            {"show", &Sequence::show},           {"write", &Sequence::write_buffer},
                            {"copy", &Sequence::copy_buffer},    {"vertices", &Sequence::set_vertices},
                            {"table", &Sequence::set_table},     {"texture", &Sequence::change_texture},
                            {"pass", &Sequence::change_pass},    {"reload", &Sequence::reload},
                            {"destroy", &Sequence::destroy},     {"refused", &Sequence::make_refused_call},
                            {"read", &Sequence::read_something}, {"lend", &Sequence::lend},
                            {"run", &Sequence::show_run}};
    if (has_storage_) {
      steps.insert(steps.end(), {{"mix", &Sequence::mix},
                                 {"mix", &Sequence::mix},
                                 {"paint", &Sequence::paint},
                                 {"whole", &Sequence::set_whole},
                                 {"part", &Sequence::set_part},
                                 {"part", &Sequence::set_part},
                                 {"resize", &Sequence::resize},
                                 {"bind", &Sequence::bind_array}});
    }
    for (std::uint32_t left = random_.between(10, 70); left > 0; --left) {
      const auto [name, step] = random_.pick(steps);
      history_ += fmt::format(" {}", name);
      (this->*step)();
    }
    for (const auto& target : targets_) read(*target);
    for (const auto& part : parts_) read(part);
    for (const auto& buffer : buffers_) read(*buffer);
    for (const Array& array : arrays_) read(array);
    for (const auto& check : checks_) check();
  }

  [[nodiscard]] const std::string& history() const { return history_; }

 private:
  std::uint32_t below(std::size_t end) { return random_.between(0, static_cast<std::uint32_t>(end - 1)); }
  Words some_words(std::size_t count) {
    Words words(count, below(1000));
    for (std::size_t i = 0; i < count; i += count > 1000 ? 97 : 1) words[i] = below(1000);
    return words;
  }
  static Memory memory_of(Words words) { return std::make_shared<Words>(std::move(words)); }
  template <class List>
  auto& any_of(List& list) {
    return list[below(list.size())];
  }

  void make_buffer(std::optional<Modelled<Buffer>>& buffer) {
    const Words words = some_words(random_.between(4, 12));
    buffer = {Buffer{device_, bytes(words)}, memory_of(words)};
  }
  void make_target(std::optional<Modelled<RenderTarget>>& target) {
    target = {RenderTarget{device_, {picture_side, 1, {TextureFormat::r32uint}}}, memory_of(Words(picture_side))};
  }
  /// The second level of each layer of an array.
  void make_parts() {
    const Texture array{device_,
                        {.width = picture_side * 2,
                         .format = TextureFormat::r32uint,
                         .mip_levels = 2,
                         .dimension = TextureDimension::d2_array,
                         .layers = 3}};
    parts_.clear();
    for (std::uint32_t layer = 0; layer < 3; ++layer)
      parts_.push_back({array.layer(layer).level(1), memory_of(Words(picture_side))});
    array.level(0).write(bytes(some_words(std::size_t{picture_side} * 6)));
  }

  void add_array(Bindings& owner, const char* name) {
    std::erase_if(arrays_,
                  [&](const Array& each) { return each.owner == &owner && each.name == std::string_view{name}; });
    set_whole(arrays_.emplace_back(Array{&owner, name}));
  }
  void make_shower() {
    if (shower_) std::erase_if(arrays_, [this](const Array& each) { return each.owner == &*shower_; });
    shower_.emplace(device_, Workshop::points(random_.pick(workshop_.show)));
    set_vertices();
    set_table();
    shower_->set("image", texture_.real);
    image_ = texture_.memory;
    if (!has_storage_) return;
    add_array(*shower_, "Early");
    add_array(*shower_, "Late");
  }
  void make_mixer(std::size_t i) {
    mixers_.at(i).emplace(device_, ComputationOptions{random_.pick(workshop_.mix)});
    add_array(*mixers_.at(i), "Given");
    add_array(*mixers_.at(i), "Made");
  }
  void make_painter() {
    painter_.emplace(device_, Workshop::points(random_.pick(workshop_.paint)));
    add_array(*painter_, "Made");
  }
  [[nodiscard]] Words& words_of(const Bindings& owner, std::string_view name) const {
    return *std::ranges::find_if(arrays_, [&](const Array& each) {
              return each.owner == &owner && each.name == name;
            })->memory;
  }
  /// A buffer of the user's, or that of a block which a shader writes.
  Modelled<BufferRange> any_range() {
    if (has_storage_ && random_.one_in(2)) {
      const Array& array = any_of(arrays_);
      if (array.name == std::string_view{"Made"}) return {array.owner->buffer("Made"), array.memory};
    }
    const auto& buffer = *any_of(buffers_);
    return {buffer.real, buffer.memory};
  }

  Knobs turn_knobs(Bindings& bindings) {
    const Knobs knobs{below(picture_side), random_.one_in(2) ? last_edit_ : below(100), below(100)};
    if (random_.one_in(2)) {
      bindings.set("Knobs", knobs);
    } else {
      bindings.set("pixel", knobs.pixel);
      bindings.set(bindings.field<std::uint32_t>("at"), knobs.at);
      bindings.set("amount", knobs.amount);
    }
    return knobs;
  }
  Modelled<Pass>& any_pass() {
    std::optional<Modelled<Pass>>& pass = any_of(passes_);
    if (pass) return *pass;
    const auto& target = *any_of(targets_);
    const bool is_whole = random_.one_in(2);
    const auto [texture, memory] = is_whole ? Modelled<Texture>{target.real.color(), target.memory} : any_of(parts_);
    const std::uint32_t value = below(100);
    PassOptions options{.clear = {}, .merging = merging_};
    if (random_.one_in(4)) {
      options.clear = {static_cast<float>(value), 0, 0, 0};
      std::ranges::fill(*memory, value);
    }
    if (is_whole) return pass.emplace(Modelled<Pass>{Pass{target.real, options}, memory});
    return pass.emplace(Modelled<Pass>{Pass{{.colors = {{texture, options.clear}}, .merging = merging_}}, memory});
  }

  void show() {
    Modelled<Pass>& pass = any_pass();
    show_in(pass, below(vertices_->size()));
  }

  /// Long enough to be merged, so that the steps which follow meet draws that are held back.
  void show_run() {
    Modelled<Pass>& pass = any_pass();
    for (std::uint32_t left = random_.between(3, 50); left > 0; --left) show_in(pass, 0);
  }

  void show_in(Modelled<Pass>& pass, std::uint32_t vertex) {
    const auto [pixel, at, amount] = turn_knobs(*shower_);
    const Draw draw{.vertex_count = 1, .first_vertex = vertex};
    if (image_ == pass.memory) {
      EXPECT_REFUSED(shower_->draw(pass.real, draw), Id::buffer_in_use);
      return;
    }
    shower_->draw(pass.real, draw);
    const auto one_of = [index = at](const Words& words) { return words[index % words.size()]; };
    std::uint32_t sum = (*vertices_)[vertex] + (3 * (*table_)[at % 4]) + (5 * one_of(*image_)) + amount;
    if (has_storage_) sum += (7 * one_of(words_of(*shower_, "Early"))) + (11 * one_of(words_of(*shower_, "Late")));
    (*pass.memory)[pixel] = sum;
  }
  void paint() {
    const auto [pixel, at, amount] = turn_knobs(*painter_);
    Modelled<Pass>& pass = any_pass();
    painter_->draw(pass.real, {.vertex_count = 1});
    Words& made = words_of(*painter_, "Made");
    (*pass.memory)[pixel] = made[at % made.size()];
    made[at % made.size()] += amount;
  }
  void mix() {
    Computation& mixer = *any_of(mixers_);
    const Knobs knobs = turn_knobs(mixer);
    const Words& given = words_of(mixer, "Given");
    Words& made = words_of(mixer, "Made");
    const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(made.size(), 16));
    if (&given == &made) {  // OpenGL would let the invocations race.
      if (device_.limits().target != Target::webgpu) return;
      EXPECT_REFUSED(mixer.dispatch(count), Id::buffer_in_use);
      return;
    }
    mixer.dispatch(count);
    for (std::uint32_t i = 0; i < count; ++i)
      made[i] = (3 * made[i]) + given[(i + knobs.at) % given.size()] + knobs.amount;
  }

  void set_whole(Array& array) {
    const bool is_large = random_.one_in(10);
    for (std::uint32_t left = is_large ? random_.between(1, 3) : 1; left > 0; --left) {
      const Words words = some_words(is_large ? 90'000 : random_.between(1, 12));
      random_.one_in(2) ? array.owner->set(array.name, words) : array.owner->set_bytes(array.name, bytes(words));
      if (!std::exchange(array.is_own, true)) array.memory = memory_of({});
      *array.memory = words;
    }
  }
  void set_whole() { set_whole(any_of(arrays_)); }
  void set_part() {
    const Array& array = any_of(arrays_);
    if (!array.is_own) return;
    const Words words = some_words(std::min<std::size_t>(array.memory->size(), random_.between(1, 3)));
    last_edit_ = below(array.memory->size() - words.size() + 1);
    array.owner->set_elements(array.name, last_edit_, words);
    std::ranges::copy(words, array.memory->begin() + last_edit_);
  }
  void resize() {
    const Array& array = any_of(arrays_);
    if (!array.is_own) return;
    array.memory->resize(random_.one_in(2) ? array.memory->size() + 1 : random_.between(1, 12));
    array.owner->resize(array.name, array.memory->size());
  }
  void bind_array() {
    Array& array = any_of(arrays_);
    const auto [range, memory] = any_range();
    array.owner->set(array.name, range);
    array.memory = memory;
    array.is_own = false;
  }

  void write_buffer() {
    auto [range, memory] = any_range();
    const Words words = some_words(4);
    const std::size_t start = below(memory->size() * 4);
    const std::size_t size = std::min<std::size_t>(random_.between(1, 16), (memory->size() * 4) - start);
    range.buffer.write(start, bytes(words).first(size));
    std::memcpy(reinterpret_cast<std::byte*>(memory->data()) + start, words.data(), size);
  }
  void copy_buffer() {
    auto [to, to_memory] = any_range();
    const auto [from, from_memory] = any_range();
    const std::size_t start = below(to_memory->size());
    const std::size_t source = below(from_memory->size());
    const std::size_t count = std::min({to_memory->size() - start, from_memory->size() - source, std::size_t{4}});
    to.buffer.copy(start * 4, {from.buffer, source * 4, count * 4});
    std::memmove(&(*to_memory)[start], &(*from_memory)[source], count * 4);
  }
  void set_vertices() {
    if (arrays_.size() == array_count() && random_.one_in(2)) {
      const auto [range, memory] = any_range();
      shower_->set_buffer("value", range);
      vertices_ = memory;
    } else {
      vertices_ = memory_of(some_words(random_.between(1, 12)));
      shower_->set_attributes({{"value", *vertices_}});
    }
  }
  void set_table() {
    const Words words = some_words(4);
    if (random_.one_in(3)) {
      const auto& buffer = *any_of(buffers_);
      shower_->set("Table", BufferRange{buffer.real, 0, 16});
      table_ = buffer.memory;
    } else if (random_.one_in(2)) {
      shared_->set(words);
      shower_->set("Table", shared_);
      table_ = memory_of(words);
    } else {
      shower_->set("Table", words);
      table_ = memory_of(words);
    }
  }
  void change_texture() {
    const auto& target = *any_of(targets_);
    auto [texture, memory] = random_.one_in(2) ? texture_ : Modelled<Texture>{target.real.color(), target.memory};
    const bool writes = random_.one_in(2);
    // OpenGL ES 3.0 has no views for a shader to read one layer through.
    if (random_.one_in(2) && (writes || has_storage_)) {
      const Modelled<Texture>& part = any_of(parts_);
      texture = part.real;
      memory = part.memory;
    }
    if (writes) {
      const std::uint32_t start = random_.one_in(2) ? 0 : below(picture_side);
      const Words words = some_words(picture_side - start);
      texture.write(bytes(words), Rect{start, 0, picture_side - start, 1});
      std::ranges::copy(words, memory->begin() + start);
    } else {
      shower_->set("image", texture);
      image_ = memory;
    }
  }
  void change_pass() {
    any_of(passes_).reset();
    if (random_.one_in(4)) device_.flush();
  }
  void reload() {
    shower_->reload(random_.pick(workshop_.show));
    if (has_storage_) any_of(mixers_)->reload(random_.pick(workshop_.mix));
  }
  void destroy() {
    switch (below(has_storage_ ? 5 : 3)) {
      case 0: return make_buffer(any_of(buffers_));
      case 1: return random_.one_in(3) ? make_parts() : make_target(any_of(targets_));
      case 2: return make_shower();
      case 3: return make_mixer(below(2));
      default: return make_painter();
    }
  }
  void make_refused_call() {
    turn_knobs(*shower_);
    const auto past = static_cast<std::uint32_t>(vertices_->size());
    EXPECT_REFUSED(shower_->draw(any_pass().real, {.vertex_count = 1, .first_vertex = past}), Id::draw_range);
    auto& buffer = *any_of(buffers_);
    EXPECT_REFUSED(buffer.real.write(4, bytes(*buffer.memory)), Id::binding_range);
    if (!has_storage_) return;
    const Array& array = any_of(arrays_);
    EXPECT_REFUSED(array.owner->set_elements(array.name, array.memory->size(), Words{1}), Id::index_out_of_range);
    EXPECT_THROW(array.owner->resize(array.name, std::size_t{1} << 29U), Error);
  }
  /// Work on what the user has the native handle of cannot be put off in the same way.
  void lend() {
    if (!random_.one_in(3)) return;
    const Buffer& buffer = any_of(buffers_)->real;
    const Texture texture = any_of(targets_)->real.color();
    if (device_.limits().target == Target::webgpu) {
      std::ignore = webgpu::native(buffer);
    } else {
      std::ignore = random_.one_in(2) ? gles::native(buffer) : gles::native(texture);
    }
  }

  /// Some reads are looked at only when the sequence is over.
  template <class Get>
  void expect(const Memory& memory, const char* what, const Get& get) {
    const auto check = [expected = *memory, what, get, done = history_] {
      EXPECT_EQ(get(), expected) << what << " after" << done;
    };
    if (random_.one_in(2)) return check();
    checks_.emplace_back(check);
  }
  void read(const Modelled<Buffer>& buffer) {
    expect(buffer.memory, "a buffer", [pending = buffer.real.read_later()] { return words_in(pending.wait()); });
  }
  void read(const Modelled<Texture>& texture) {
    expect(texture.memory, "a texture",
           [pending = texture.real.read_later()] { return words_in(pending.wait().pixels); });
  }

  void read(const Modelled<RenderTarget>& target) { read(Modelled<Texture>{target.real.color(), target.memory}); }
  void read(const Array& array) {
    expect(array.memory, array.name, [pending = array.owner->read_later<Words>(array.name)] { return pending.wait(); });
  }
  void read_something() {
    switch (below(has_storage_ ? 6 : 5)) {
      case 0: return read(*any_of(buffers_));
      case 1: return random_.one_in(2) ? read(any_of(parts_)) : read(*any_of(targets_));
      case 5: return read(any_of(arrays_));
      default: return;  // Long stretches with no read are what finds a missing barrier.
    }
  }
  [[nodiscard]] std::size_t array_count() const { return has_storage_ ? 7 : 0; }

  const Workshop& workshop_;
  Device device_;
  Random random_;
  Merging merging_;
  bool has_storage_ = workshop_.shaders.has_storage();
  std::string history_;
  std::uint32_t last_edit_ = 0;
  std::array<std::optional<Modelled<Buffer>>, 3> buffers_;
  std::array<std::optional<Modelled<RenderTarget>>, 2> targets_;
  Modelled<Texture> texture_{Texture{device_, {picture_side, 1, TextureFormat::r32uint}},
                             memory_of(Words(picture_side))};
  std::vector<Modelled<Texture>> parts_;
  SharedBlock shared_{device_, workshop_.show[0].block("Table")};
  std::optional<Model> shower_, painter_;
  std::array<std::optional<Computation>, 2> mixers_;
  std::vector<Array> arrays_;
  Memory vertices_, table_, image_;
  std::array<std::optional<Modelled<Pass>>, 2> passes_;
  std::vector<std::function<void()>> checks_;
};

class Sequences : public testing::TestWithParam<std::string> {};

TEST_P(Sequences, AgreeWithAPlainModel) {
  const bool is_webgpu = GetParam().ends_with("webgpu");
  Device device = is_webgpu ? webgpu::open() : gles::open({.desktop = GetParam().ends_with("desktop_gl")});
  const Device owner = device;
  if (GetParam().starts_with("adopted")) device = is_webgpu ? webgpu::adopt(webgpu::native(owner)) : gles::adopt();
  const Workshop workshop{device};
  const Seeds seeds{200};
  for (std::uint32_t seed = seeds.first; seed < seeds.end && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Sequence sequence{workshop, seed, seed % 3 == 0 ? Merging::none : Merging::neighbours};
    EXPECT_NO_THROW(sequence.run()) << sequence.history();
  }
  EXPECT_TRUE(seeds.end - seeds.first < 50 || device.statistics().draws_issued < device.statistics().draws);
  device.wait();
  EXPECT_EQ(device.statistics().held_bytes, 0U);
}

INSTANTIATE_TEST_SUITE_P(, Sequences,
                         testing::Values("webgpu", "adopted_webgpu", "gles", "adopted_gles", "desktop_gl",
                                         "adopted_gl"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace tenon::differential
