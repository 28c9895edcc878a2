#pragma once

#include "wgsl/expression_parser.hpp"

namespace tenon::wgsl {

/// Checks a function's body, from its opening brace, and records the names that it refers to.
void parse_body(ExpressionParser& parser);

}  // namespace tenon::wgsl
