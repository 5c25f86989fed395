#pragma once

#include <cstdint>
#include <string_view>

namespace heliostat {

enum class Isolation : uint8_t {
  kNamespaces,  // A pod has its own address, host name, mounts and process table.
  kNone,        // Plain processes on the loopback address.
};

inline std::string_view NameOf(Isolation isolation) {
  return isolation == Isolation::kNone ? "none" : "namespaces";
}

inline Isolation IsolationNamed(std::string_view name) {
  return name == "none" ? Isolation::kNone : Isolation::kNamespaces;
}

}  // namespace heliostat
