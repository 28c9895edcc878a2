#pragma once

#include <functional>

#include <tenon/shader/shader_layout.hpp>

#include "base/report.hpp"
#include "base/text.hpp"

namespace tenon {

/// The item whose binding has that name, or else that alias; null if there is none. Refuses a name that two share.
template <class Items, class BindingOf = std::identity>
[[nodiscard]] auto find_binding(Items& items, std::string_view name, const BindingOf& binding_of = {}) {
  decltype(items.data()) found = nullptr;
  for (const auto key : {&Binding::name, &Binding::alias}) {
    for (auto& item : items) {
      if (binding_of(item).*key != name || name.empty()) continue;
      if (found != nullptr) {
        const auto other = key == &Binding::name ? &Binding::alias : &Binding::name;
        fail(Id::name_ambiguous, "'{}' could mean '{}' or '{}'; use one of those names", name,
             binding_of(*found).*other, binding_of(item).*other);
      }
      found = &item;
    }
    if (found != nullptr) break;
  }
  return found;
}

/// The same, where there must be one.
template <class Items, class BindingOf = std::identity>
[[nodiscard]] auto& binding_named(Items& items, std::string_view name, const BindingOf& binding_of = {}) {
  if (auto* const found = find_binding(items, name, binding_of)) return *found;
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(binding_of(item).name);
  fail(with_note(error(Id::name_unknown, "the shader has no binding '{}'", name), suggest(name, names)));
}

}  // namespace tenon
