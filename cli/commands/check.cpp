#include "commands/check.hpp"

#include <algorithm>
#include <set>

#include <tenon/fit/check.hpp>
#include <tenon/fit/shared_blocks.hpp>
#include <tenon/fit/vertex_input.hpp>
#include <tenon/load/load.hpp>

#include "base/file.hpp"
#include "base/report.hpp"
#include "base/text.hpp"
#include "files/json_writer.hpp"
#include "files/layout_file.hpp"
#include "files/limits_file.hpp"
#include "output.hpp"
#include "shader/glsl_text.hpp"
#include "shader/interface.hpp"
#include "shader/overrides.hpp"

namespace tenon::cli {
namespace {

/// Whether the shader's own API is that one's.
bool suits(const Shader& shader, Target target) {
  const Target own = shader.layout().target;
  if (shader.language() != Language::glsl || !is_gl(target)) return own == target;
  return is_glsl_es(shader.modules()[0].code->text()) || target == Target::opengl;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class Check {
 public:
  explicit Check(const CheckOptions& options) : options_(options) {
    GlslOptions glsl = options.glsl;
    glsl.overrides = all_optional(glsl.overrides);
    for (const std::filesystem::path& file : options.shaders)
      attempt(path_text(file), [&] { shaders_.push_back(load_shader(file, glsl)); });
    if (options.limits) attempt({}, [&] { devices_ = limits_from_json(JsonNode::load(*options.limits)); });
    if (options.layout) attempt({}, [&] { layout_ = layout_from_json(JsonNode::load(*options.layout)); });
    if (shaders_.size() == options.shaders.size()) check_arguments();
    for (const Shader& shader : shaders_) {
      for (const Limits& limits : limits_for(shader)) attempt(shader.name(), [&] { check_alone(shader, limits); });
    }
    check_stage_files();
    attempt({}, [&] {
      BlockComparison shared = compare_shared_blocks(shaders_);
      compared_ = std::move(shared.compared);
      add(shared.diagnostics, {});
    });
  }

  [[nodiscard]] const Diagnostics& diagnostics() const noexcept { return found_; }

  [[nodiscard]] std::string summary() const {
    std::string text;
    for (const auto& [shader, target] : checked_) text += fmt::format("checked {} for {}\n", shader, target);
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
    for (const auto& [shader, target] : checked_)
      out.begin_object(one_line).field("shader", shader).field("target", target).end();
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
  /// From a file, every device that has the target's API, or else the shader's.
  std::vector<Limits> limits_for(const Shader& shader) {
    if (!options_.limits)
      return {options_.target.empty() ? limits_of(shader.layout().target) : limits_of(options_.target)};
    if (!devices_) return {};
    std::vector<Limits> chosen;
    for (const Limits& limits : *devices_) {
      if (options_.glsl.target ? limits.target == *options_.glsl.target
                               : devices_->size() == 1 || suits(shader, limits.target))
        chosen.push_back(limits);
    }
    if (chosen.empty()) {
      add({error(Id::target_unsupported, "'{}' has no limits for {}", path_text(*options_.limits),
                 to_string(options_.glsl.target.value_or(shader.layout().target)))},
          shader.name());
    }
    return chosen;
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
    for (const std::string& name : options_.glsl.entry_points) {
      if (!std::ranges::contains(known, name))
        add({with_note(error(Id::entry_point, "no shader has an entry point '{}'", name), suggest(name, known))}, {});
    }
    attempt({}, [&] { require_declared(shaders_, options_.glsl.overrides); });
    if (layout_ && !any_vertex_stage)
      add({error(Id::entry_point, "no shader has a vertex entry point to check the layout against")}, {});
  }

  void check_alone(const Shader& loaded, const Limits& limits) {
    checked_.emplace_back(loaded.name(), limits.title());
    const Shader shader = loaded.adapted({.target = limits.target});
    std::vector<std::string> names;
    std::vector<const EntryPoint*> vertex_entries;
    for (const EntryPoint& entry : shader.layout().entry_points) {
      if (!std::ranges::contains(options_.glsl.entry_points, entry.name)) continue;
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
    Target target = Target::vulkan;
    for (const Shader& shader : shaders_) {
      const std::vector<EntryPoint>& entries = shader.layout().entry_points;
      if (shader.language() != Language::wgsl && entries.size() == 1 && entries[0].stage != Stage::compute)
        stages.push_back(entries.data());
      if (shader.language() == Language::hlsl) target = Target::d3d12;
    }
    std::ranges::sort(stages, {}, &EntryPoint::stage);
    if (stages.size() != 2 || stages[0]->stage != Stage::vertex || stages[1]->stage != Stage::fragment) return;
    for (const Diagnostic& fault : check_stage_interface(*stages[0], *stages[1], options_.glsl.target.value_or(target)))
      add({with_severity(fault, Severity::warning)}, {});
  }

  const CheckOptions& options_;
  std::vector<Shader> shaders_;
  std::optional<std::vector<BufferLayout>> layout_;
  std::optional<std::vector<Limits>> devices_;
  std::vector<std::pair<std::string, std::string>> checked_;  ///< Each shader, and what it was checked for.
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
