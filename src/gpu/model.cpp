#include <tenon/gpu/model.hpp>

#include <algorithm>

#include "base/report.hpp"
#include "gpu/binding_table.hpp"
#include "gpu/merger.hpp"
#include "gpu/vertex_state.hpp"

namespace tenon {
namespace {

ModelOptions adapted(const Device& device, ModelOptions options) {
  options.shader = device.adapt(options.shader, options.overrides);
  return options;
}

VertexArray make_vertices(const Device& device, const ModelOptions& options) {
  return {
      device, options.shader.layout(), options.buffer_layout, {options.primitive.topology, options.vertex_entry_point}};
}

std::unique_ptr<detail::BindingTable> make_table(const Device& device, const ModelOptions& options,
                                                 const VertexArray& vertices) {
  const ShaderLayout& layout = options.shader.layout();
  for (const EntryPoint& entry : layout.entry_points) {
    if (entry.stage > Stage::vertex && entry.stage <= Stage::geometry)
      fail(entry.source, Id::target_unsupported, "a Model cannot run a {} shader", to_string(entry.stage));
  }
  std::vector entries{&layout.entry_point(Stage::vertex, options.vertex_entry_point)};
  if (layout.has_stage(Stage::fragment) || !options.fragment_entry_point.empty() ||
      detail::state_of(device)->capabilities().needs_fragment_stage) {
    entries.push_back(&layout.entry_point(Stage::fragment, options.fragment_entry_point));
  }
  const detail::ProgramRequest request{options.shader,      entries,      vertices.input().slots, options.hints,
                                       options.bind_groups, options.label};
  auto table = std::make_unique<detail::BindingTable>(detail::state_of(device), request, options.padded_arrays);
  table->diagnostics.append_range(vertices.input().diagnostics);
  return table;
}

std::optional<IndexFormat> strip_index_format(const ModelOptions& options, const detail::VertexState& vertices) {
  return is_strip(options.primitive.topology) ? vertices.index_format() : std::nullopt;
}

/// What a target cannot have, or a topology cannot use, is left out.
detail::RenderDescription describe(const ModelOptions& options, const detail::VertexState& vertices,
                                   const VertexInput& input, const RenderTargetFormat& target, bool is_flipped) {
  if (options.stencil && target.depth != TextureFormat::depth24plus_stencil8) {
    fail(with_note(error(Id::type_mismatch, "the model uses the stencil, and the target has none"),
                   "give the target the depth format depth24plus_stencil8"));
  }
  DepthState depth = options.depth;
  if (options.primitive.topology < Topology::triangle_list) depth = {depth.compare, depth.write};
  const bool covers = options.alpha_to_coverage && target.samples > 1 && !target.colors.empty();
  return {input,      options.primitive,
          depth,      options.stencil,
          covers,     target,
          is_flipped, strip_index_format(options, vertices)};
}

}  // namespace

Material::Material(const Model& model)
    : Bindings(std::make_unique<detail::BindingTable>(model.table(), detail::BindingTable::Blank{})) {}

Model::Model(const Device& device, ModelOptions options)
    : Bindings(nullptr),
      topology_(options.primitive.topology),
      options_(adapted(device, std::move(options))),
      vertices_(make_vertices(device, options_)) {
  replace_table(make_table(device, options_, vertices_));
  entry_ = &options_.shader.layout().entry_point(Stage::vertex, options_.vertex_entry_point);
  inputs_id_ = vertices_.state().first_feed().inputs_id;
}

detail::BindingTable& Model::table_of(const Material& material) const {
  const detail::BindingTable& own = table();
  if (material.table().program == own.program) [[likely]]
    return material.table();
  detail::require_same_device(*own.device, *material.table().device, "material");
  std::unique_ptr<detail::BindingTable> reloaded = material.table().reloaded_like(own);
  if (!reloaded) {
    fail(with_note(error(Id::invalid_argument,
                         "the material was made for another shader than this model's, or another version of it: '{}'",
                         material.shader().name()),
                   "make it from this model, and reload all models of one shader together"));
  }
  material.replace_table(std::move(reloaded));
  return material.table();
}

inline detail::VertexFeed& Model::feed_from(detail::VertexState& vertices) const {
  detail::require_same_device(*table().device, *vertices.device, "vertex array");
  if (vertices.topology != topology_ && vertices.index_format() && is_strip(vertices.topology) != is_strip(topology_))
    fail(Id::invalid_argument,
         "the mesh's indices are for a {}, and the model draws a {}; give the mesh its topology after its indices",
         is_strip(topology_) ? "list" : "strip", is_strip(topology_) ? "strip" : "list");
  return vertices.feed(*entry_, inputs_id_);
}

detail::Pipeline& Model::pipeline_of(detail::Program& program, const detail::VertexState& vertices,
                                     const detail::VertexFeed& feed, const detail::RenderTargetState& target) const {
  const detail::Attachments& to = *target.attachments;
  return program.render_pipeline(*target.device, describe(options_, vertices, feed.input, to.format, to.is_flipped),
                                 options_);
}

void Model::choose_pipeline(const PipelineKey& key, const detail::VertexState& vertices, const detail::VertexFeed& feed,
                            const detail::RenderTargetState& target) {
  auto known = std::ranges::find(pipelines_, key, &KnownPipeline::key);
  if (known == pipelines_.end()) {
    known = pipelines_.insert(
        known, {key, &pipeline_of(table().program->variant(*target.device, key.unfilterable), vertices, feed, target)});
    newest_target_ = target.attachments->format;
  }
  last_ = *known;
}

TENON_INLINE void Model::record(const Pass& pass, detail::VertexState& vertices, detail::VertexFeed& feed,
                                const Material* material, const detail::DrawArguments& arguments,
                                const detail::Placement* indirect) {
  using Cause = detail::Apart::Cause;
  if (!pass.target_) fail(Id::pass_ended, "the pass has ended");
  const detail::RenderTargetState& target = *pass.target_;
  detail::DeviceState& device = *target.device;
  detail::BindingTable& bindings = material != nullptr ? table_of(*material) : table();
  detail::BindingTable* const rest = material != nullptr ? &table() : nullptr;
  detail::require_same_device(*bindings.device, device, "pass");
  const std::optional<IndexFormat> strip = is_strip(topology_) ? vertices.index_format() : std::nullopt;
  const PipelineKey wanted{target.format_id, feed.slots_id, strip ? byte_size(*strip) : 0, bindings.unfilterable(rest)};
  if (last_.key != wanted) choose_pipeline(wanted, vertices, feed, target);
  // With nothing to draw, an empty list of instances is no fault.
  if (indirect == nullptr && (arguments.count == 0 || arguments.instance_count == 0)) return;

  detail::Pipeline& pipeline = *last_.pipeline;
  detail::Merger& merger = *pipeline.merger;
  detail::BoundMesh& mesh = vertices.prepare(feed, indirect != nullptr);
  const detail::DrawKey key{pass.number_, pass.state_id_, pipeline.id, mesh.id, device.buffer_moves, arguments};
  const detail::Marks marks = bindings.marks_with(rest);
  const bool is_any_order = pass.merging_ == Merging::any_order;
  const bool is_single =
      arguments.instance_count == 1 && arguments.first_instance == 0 && feed.instances.count == UINT64_MAX;
  const bool may_merge = is_single && pass.merging_ != Merging::none;
  if (may_merge) {
    bindings.require_members(rest);
    if (const std::shared_ptr<detail::Variant>& variant = merger.variant_for(marks);
        variant && device.scheduler().join({key, marks, variant, is_any_order})) {
      merger.note_join();
      apart_ = {};
      return;
    }
  }

  detail::Work work = bindings.prepare(pipeline, wanted.unfilterable, rest);
  work.mesh = &mesh;
  work.indirect = indirect;
  work.pass_state = &pass.state_;
  work.pass_state_id = pass.state_id_;
  if (may_merge && merger.is_due()) {
    const auto make = [&](detail::Program& merged) -> detail::Pipeline& {
      return pipeline_of(merged, vertices, feed, target);
    };
    merger.review(device, is_any_order, std::cref(make));
  }
  const detail::Deferral deferral{key, marks, may_merge ? merger.variant_for(marks) : detail::Merger::none,
                                  is_any_order};
  const bool can_wait = deferral.variant || (is_any_order && indirect == nullptr);
  device.scheduler().draw({target.attachments.get(), pass.number_}, work, arguments, can_wait ? &deferral : nullptr);
  if (!may_merge) {
    apart_ = {pass.merging_ == Merging::none ? Cause::forbidden : Cause::instances};
  } else {
    apart_ = pipeline.admitted_at == 0 ? detail::Apart{Cause::effects}
                                       : merger.observe(key, device.last_draw, marks, is_any_order);
  }
  device.last_draw = key;
}

TENON_INLINE detail::DrawCall Model::call_of(const Pass& pass, const detail::VertexState& vertices,
                                             const Material* material) const {
  return {table().stamp,
          material != nullptr ? material->table().stamp : 0,
          vertices.stamp,
          pass.target_.get(),
          pass.number_,
          pass.state_id_,
          table().device->buffer_moves};
}

void Model::plan_and_record(const Pass& pass, detail::VertexState& vertices, const Material* material,
                            const Draw& arguments) {
  detail::VertexFeed& feed = feed_from(vertices);
  const detail::DrawArguments planned = vertices.plan(feed, arguments);
  record(pass, vertices, feed, material, planned, nullptr);
  if (planned.count > 0 && planned.instance_count > 0)
    table().device->scheduler().note_call(call_of(pass, vertices, material), arguments);
}

void Model::draw_with(const Pass& pass, const VertexArray& mesh, const Material* material, const Draw& arguments) {
  if (!table().device->scheduler().repeat(call_of(pass, mesh.state(), material), arguments))
    return plan_and_record(pass, mesh.state(), material, arguments);
  last_.pipeline->merger->note_join();
  apart_ = {};
}

void Model::draw_indirect_with(const Pass& pass, const VertexArray& mesh, const Material* material,
                               const BufferRange& arguments) {
  detail::VertexState& vertices = mesh.state();
  detail::VertexFeed& feed = feed_from(vertices);
  const bool indexed = vertices.index_format().has_value();
  vertices.require_data(feed);
  if (!table().device->capabilities().indirect_draws)
    fail(Id::target_unsupported, "{} has no indirect draws", table().device->backend().info.api);
  const detail::Placement indirect = detail::indirect_arguments(*table().device, arguments, indexed ? 5 : 4);
  record(pass, vertices, feed, material, {.indexed = indexed}, &indirect);
}

std::string Model::why_not_merged() const {
  return last_.pipeline != nullptr ? last_.pipeline->merger->explain(apart_) : "the model has not drawn";
}

void Model::reload(const Shader& edited) {
  ModelOptions options = options_;
  const auto device = detail::Internals::handle<Device>(table().device);
  options.shader = device.adapt(edited, options.overrides);
  VertexArray vertices = make_vertices(device, options);
  std::unique_ptr<detail::BindingTable> bindings = make_table(device, options, vertices);
  bindings->diagnostics.append_range(vertices.state().inherit(vertices_.state()));
  if (newest_target_) {
    std::ignore = bindings->program->render_pipeline(
        *bindings->device, describe(options, vertices.state(), vertices.input(), *newest_target_, false), options);
  }
  bindings->inherit(table());

  options_ = std::move(options);
  vertices_ = std::move(vertices);
  entry_ = &options_.shader.layout().entry_point(Stage::vertex, options_.vertex_entry_point);
  inputs_id_ = vertices_.state().first_feed().inputs_id;
  replace_table(std::move(bindings));
  pipelines_.clear();
  last_ = {};
}

}  // namespace tenon
