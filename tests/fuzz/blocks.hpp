#pragma once

#include <vector>

#include <tenon/layout/struct_builder.hpp>

namespace tenon::fuzz {

/// Every kind of type, between them.
inline const std::vector<BlockLayout>& blocks() {
  static const std::vector<BlockLayout> all = [] {
    using enum Scalar;
    const Type light = StructBuilder{"Light", std140}
                           .add("color", Type::vector(f32, 3))
                           .add("on", Type::scalar(boolean))
                           .add("cone", Type::array(Type::vector(f16, 2), 2))
                           .build();
    const Type scene = StructBuilder{"Scene", std140}
                           .add("time", Type::scalar(f32))
                           .add("normal", Type::matrix(f32, 3, 3))
                           .add("rows", Type::matrix(f32, 2, 3, std140, MatrixOrder::row_major))
                           .add("lights", Type::array(light, 2))
                           .add("grid", Type::array(Type::array(Type::scalar(i32), 2), 2))
                           .add("_padding1", Type::scalar(u32))
                           .build();
    const Type wide = StructBuilder{"Wide", Rules::scalar}
                          .add("byte", Type::vector(i8, 2))
                          .add("word", Type::scalar(u16))
                          .add("low", Type::scalar(i64))
                          .add("high", Type::scalar(u64))
                          .add("exact", Type::scalar(f64))
                          .build();
    const Type list =
        StructBuilder{"List", std430}.add("count", Type::atomic(u32)).add("items", Type::runtime_array(light)).build();
    return std::vector<BlockLayout>{
        {"scene", scene}, {"wide", wide}, {"list", list}, {"models", Type::runtime_array(Type::matrix(f32, 2, 3))}};
  }();
  return all;
}

}  // namespace tenon::fuzz
