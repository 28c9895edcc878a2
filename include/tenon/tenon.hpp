#pragma once

// Everything that needs no third-party header.

#include <tenon/base/limits.hpp>
#include <tenon/emit/declarations.hpp>
#include <tenon/emit/header.hpp>
#include <tenon/fit/bind_groups.hpp>
#include <tenon/fit/check.hpp>
#include <tenon/fit/luma.hpp>
#include <tenon/fit/repack.hpp>
#include <tenon/fit/shared_blocks.hpp>
#include <tenon/fit/vertex_input.hpp>
#include <tenon/glsl/read.hpp>
#include <tenon/gpu/computation.hpp>
#include <tenon/gpu/model.hpp>
#include <tenon/gpu/surface.hpp>
#include <tenon/hlsl/read.hpp>
#include <tenon/layout/compare.hpp>
#include <tenon/layout/path.hpp>
#include <tenon/layout/sizes.hpp>
#include <tenon/layout/struct_builder.hpp>
#include <tenon/layout/uniform.hpp>
#include <tenon/load/load.hpp>
#include <tenon/pack/block.hpp>
#include <tenon/pack/indices.hpp>
#include <tenon/pack/packer.hpp>
#include <tenon/pack/type_of.hpp>
#include <tenon/pack/vertices.hpp>
#include <tenon/spirv/read.hpp>
#include <tenon/verify/verify.hpp>
#include <tenon/wgsl/read.hpp>
