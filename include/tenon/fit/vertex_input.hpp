#pragma once

#include <tenon/fit/target.hpp>
#include <tenon/shader/shader_layout.hpp>
#include <tenon/vertex/record.hpp>

namespace tenon {

/// What a graphics API binds: one buffer, from one offset.
struct VertexSlot {
  /// One location of one input. A matrix or an array has one for each column or element.
  struct Attribute {
    std::string name{};  ///< The shader's input.
    VertexFormat format = VertexFormat::float32;
    std::uint32_t offset = 0;
    std::uint32_t location = 0;  ///< Where the shader states none, the lowest that is free.
    std::uint32_t column = 0;
    Scalar input = Scalar::f32;  ///< What the shader reads.
  };

  std::size_t buffer = 0;  ///< An index into `VertexInput::buffers`.
  std::uint64_t bind_offset = 0;
  std::uint32_t stride = 0;
  StepMode step_mode = StepMode::vertex;
  std::vector<Attribute> attributes{};
};

struct VertexBuffer {
  /// All of its attributes, read by the shader or not. One given by location has its input's name.
  RecordLayout record{};
  StepMode step_mode = StepMode::vertex;
  /// The stride was left out, and is more than the data's own because the target needs that.
  bool stride_padded = false;
};

/// A buffer layout resolved against a vertex entry point.
struct VertexInput {
  std::vector<VertexBuffer> buffers{};  ///< In the layout's order, then those made for inputs that it does not list.
  std::vector<VertexSlot> slots{};      ///< Ordered by their lowest location. A buffer that is not read has none.
  Diagnostics diagnostics{};            ///< Warnings and notes.
};

struct VertexInputOptions {
  Limits limits{};
  /// An input that the layout does not list gets a buffer of its own name, instead of being an error.
  bool buffers_for_unlisted_inputs = false;
  /// tenon writes the bytes, so it may pad a stride that was left out and swap BGRA, and records cannot overlap.
  bool packed_by_tenon = false;
};

/// Every fault at once, with the warnings and notes.
[[nodiscard]] Diagnostics check_vertex_input(const EntryPoint& entry, std::span<const BufferLayout> buffers,
                                             const VertexInputOptions& options = {});

/// Throws what `check_vertex_input` finds, if that holds an error.
[[nodiscard]] VertexInput resolve_vertex_input(const EntryPoint& entry, std::span<const BufferLayout> buffers,
                                               const VertexInputOptions& options = {});

}  // namespace tenon
