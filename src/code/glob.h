#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>
#include <vector>

namespace heliostat {

// A pattern as git's ignore files spell it: `*`, `?` and `[a-z]` stay within one step of a path,
// and
// `**` between slashes crosses any number. Matching takes time in proportion to the two lengths.
class Glob {
 public:
  // A malformed pattern matches nothing, as in git.
  explicit Glob(std::string_view pattern);

  bool Matches(std::string_view path) const;

 private:
  struct Token {
    enum class Type : uint8_t {
      kOne,      // One of `bytes`.
      kMany,     // Any number of them.
      kFolders,  // Nothing, or anything that ends in a slash.
    };

    Type type = Type::kOne;
    std::bitset<256> bytes;
  };

  std::vector<Token> tokens_;
};

}  // namespace heliostat
