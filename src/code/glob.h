#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>
#include <vector>

namespace heliostat {

// A gitignore pattern. `*`, `?` and `[a-z]` match within one path component, and `**` between
// slashes matches any number of components. Matching takes O(pattern length * path length).
class Glob {
 public:
  // A malformed pattern matches nothing, as in git.
  explicit Glob(std::string_view pattern);

  bool Matches(std::string_view path) const;

 private:
  struct Token {
    enum class Type : uint8_t {
      kOne,      // One of `bytes`.
      kMany,     // Any number of `bytes`.
      kFolders,  // Nothing, or anything that ends in a slash.
    };

    Type type = Type::kOne;
    std::bitset<256> bytes;
  };

  std::vector<Token> tokens_;
};

}  // namespace heliostat
