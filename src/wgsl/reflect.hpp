#pragma once

#include "wgsl/module.hpp"

namespace tenon::wgsl {

/// Checks a module-scope variable. Nothing for one that the program does not supply, such as a private one.
[[nodiscard]] std::optional<Binding> reflect_variable(Module& shader, DeclarationIndex index);
[[nodiscard]] Override reflect_override(Module& shader, DeclarationIndex index);
/// Checks a function's signature. Nothing unless it is an entry point, whose uses are left empty.
[[nodiscard]] std::optional<EntryPoint> reflect_function(Module& shader, DeclarationIndex index);

/// The value of an expression, or nothing where it depends on an override with no default or cannot be evaluated.
[[nodiscard]] std::optional<Value> try_value_at(Module& shader, TokenIndex first);

}  // namespace tenon::wgsl
