#include "check.hpp"

#include <algorithm>
#include <set>

#include <tenon/fit/check.hpp>
#include <tenon/fit/shared_blocks.hpp>
#include <tenon/fit/vertex_input.hpp>
#include <tenon/load/load.hpp>

#include "base/file.hpp"
#include "base/report.hpp"
#include "base/text.hpp"
#include "json_writer.hpp"
#include "layout_file.hpp"
#include "output.hpp"
#include "shader/glsl_text.hpp"
#include "shader/interface.hpp"

namespace tenon::cli {
namespace {

/// GLSL is taken to be for Vulkan unless it is GLSL ES, or declares what Vulkan forbids.
Target native_target(const Shader& shader) {
  if (shader.language() != Language::glsl) return shader.language() == Language::wgsl ? Target::webgpu : Target::vulkan;
  const auto only_in_gl = [](const Binding& binding) {
    return binding.kind != BindingKind::push_constant && !binding.binding;
  };
  const bool for_gl =
      is_glsl_es(shader.modules()[0].code->text()) || std::ranges::any_of(shader.layout().bindings, only_in_gl);
  return for_gl ? Target::gles : Target::vulkan;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class Check {
 public:
  explicit Check(const CheckOptions& options) : options_(options) {
    for (const std::filesystem::path& file : options.shaders)
      attempt(path_text(file), [&] { shaders_.push_back(load_shader(file, options.glsl)); });
    if (options.layout) attempt({}, [&] { layout_ = layout_from_json(JsonNode::load(*options.layout)); });
    if (shaders_.size() == options.shaders.size()) check_arguments();
    for (const Shader& shader : shaders_) attempt(shader.name(), [&] { check_alone(shader); });
    check_stage_files();
    attempt({}, [&] {
      SharedBlocks shared = compare_shared_blocks(shaders_);
      compared_ = std::move(shared.compared);
      add(shared.diagnostics, {});
    });
  }

  [[nodiscard]] const Diagnostics& diagnostics() const noexcept { return found_; }

  [[nodiscard]] std::string summary() const {
    std::string text;
    for (const Shader& shader : shaders_)
      text += fmt::format("checked {} for {}\n", shader.name(), to_string(target_of(shader)));
    for (const BlockPair& pair : compared_) {
      text += fmt::format("compared '{}' in {} and {}: they {}\n", pair.name, pair.first_shader, pair.second_shader,
                          pair.agree ? "agree" : "differ");
    }
    if (shaders_.size() > 1 && compared_.empty()) text += "no blocks share a name, so none were compared\n";
    const auto count = [&](Severity severity) {
      return counted(std::ranges::count(found_, severity, &Diagnostic::severity), to_string(severity));
    };
    return printable(fmt::format("{}{}, {}\n", text, count(Severity::error), count(Severity::warning)));
  }

  [[nodiscard]] std::string json() const {
    constexpr auto one_line = JsonWriter::Flow::one_line;
    JsonWriter out;
    out.begin_object().field("ok", !has_errors(found_)).key("checked").begin_array();
    for (const Shader& shader : shaders_)
      out.begin_object(one_line).field("shader", shader.name()).field("target", to_string(target_of(shader))).end();
    out.end().key("compared").begin_array();
    for (const BlockPair& pair : compared_) {
      out.begin_object(one_line).field("name", pair.name).field("first", pair.first_shader);
      out.field("second", pair.second_shader).field("agree", pair.agree).end();
    }
    out.end().key("diagnostics").begin_array();
    for (const Diagnostic& found : found_) {
      out.begin_object().field("severity", to_string(found.severity)).field("id", to_string(found.id));
      out.field("message", found.message).position(found.source).key("notes").begin_array();
      for (const std::string& note : found.notes) out.value(note);
      out.end().end();
    }
    out.end().end();
    return std::move(out).finish();
  }

 private:
  [[nodiscard]] Target target_of(const Shader& shader) const {
    return options_.target ? *options_.target : native_target(shader);
  }

  /// A diagnostic that names no file is given `file`. One that two checks find is kept once.
  void add(Diagnostics more, const std::string& file) {
    for (Diagnostic& found : more) {
      if (!found.source.file && !file.empty() && found.id != Id::file_unreadable) found.source = whole_file(file);
      if (options_.warnings_are_errors && found.severity == Severity::warning) found.severity = Severity::error;
      if (seen_.insert(to_string(found)).second) found_.push_back(std::move(found));
    }
  }

  /// One refusal does not hide the faults of the other files.
  void attempt(const std::string& file, const auto& step) {
    try {
      step();
    } catch (const Error& refusal) {
      add(refusal.diagnostics(), file);
    }
  }

  void check_arguments() {
    std::vector<std::string> known;
    bool any_vertex_stage = false;
    for (const Shader& shader : shaders_) {
      for (const EntryPoint& entry : shader.layout().entry_points) known.push_back(entry.name);
      any_vertex_stage = any_vertex_stage || shader.layout().has_stage(Stage::vertex);
    }
    for (const std::string& name : options_.entry_points) {
      if (std::ranges::find(known, name) == known.end())
        add({with_note(error(Id::entry_point, "no shader has an entry point '{}'", name), suggest(name, known))}, {});
    }
    if (layout_ && !any_vertex_stage)
      add({error(Id::entry_point, "no shader has a vertex entry point to check the layout against")}, {});
  }

  void check_alone(const Shader& shader) {
    const Limits limits = limits_of(target_of(shader));
    std::vector<std::string> names;
    std::vector<const EntryPoint*> vertex_entries;
    for (const EntryPoint& entry : shader.layout().entry_points) {
      if (std::ranges::find(options_.entry_points, entry.name) == options_.entry_points.end()) continue;
      names.push_back(entry.name);
      if (entry.stage == Stage::vertex) vertex_entries.push_back(&entry);
    }
    add(check_shader(shader, limits, names), shader.name());
    if (!layout_ || !shader.layout().has_stage(Stage::vertex)) return;
    if (vertex_entries.empty()) vertex_entries.push_back(&shader.layout().entry_point(Stage::vertex));
    for (const EntryPoint* entry : vertex_entries)
      add(check_vertex_input(*entry, *layout_, {.limits = limits}), path_text(*options_.layout));
  }

  /// Files that hold one vertex and one fragment stage between them are likely to be one pipeline.
  void check_stage_files() {
    std::vector<const EntryPoint*> stages;
    for (const Shader& shader : shaders_) {
      const std::vector<EntryPoint>& entries = shader.layout().entry_points;
      if (shader.language() != Language::wgsl && entries.size() == 1 && entries[0].stage != Stage::compute)
        stages.push_back(entries.data());
    }
    std::ranges::sort(stages, {}, &EntryPoint::stage);
    if (stages.size() != 2 || stages[0]->stage != Stage::vertex || stages[1]->stage != Stage::fragment) return;
    for (const Diagnostic& fault : check_stage_interface(*stages[0], *stages[1]))
      add({with_severity(fault, Severity::warning)}, {});
  }

  const CheckOptions& options_;
  std::vector<Shader> shaders_;
  std::optional<std::vector<BufferLayout>> layout_;
  std::vector<BlockPair> compared_;
  std::set<std::string> seen_;
  Diagnostics found_;
};

}  // namespace

int run_check(const CheckOptions& options) {
  const Check check{options};
  if (!options.json) report(check.diagnostics());
  print(options.json ? check.json() : check.summary());
  return has_errors(check.diagnostics()) ? exit_refused : exit_success;
}

}  // namespace tenon::cli
