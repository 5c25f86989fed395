#include "code/glob.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace heliostat {
namespace {

using Bytes = std::bitset<256>;

size_t Index(char c) { return static_cast<unsigned char>(c); }

Bytes WithoutSlash(Bytes bytes) { return bytes.reset('/'); }

std::optional<Bytes> NamedClass(std::string_view name) {
  static const std::map<std::string_view, int (*)(int)> kClasses = {
      {"alnum", isalnum}, {"alpha", isalpha}, {"blank", isblank}, {"cntrl", iscntrl},
      {"digit", isdigit}, {"graph", isgraph}, {"lower", islower}, {"print", isprint},
      {"punct", ispunct}, {"space", isspace}, {"upper", isupper}, {"xdigit", isxdigit}};
  const auto found = kClasses.find(name);
  if (found == kClasses.end()) return std::nullopt;
  Bytes bytes;
  for (int byte = 0; byte < 128; ++byte) bytes[byte] = found->second(byte) != 0;
  return bytes;
}

// Consumes one byte, which may be escaped with a backslash.
std::optional<size_t> TakeByte(std::string_view& text) {
  if (text.starts_with('\\')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  return Index(std::exchange(text, text.substr(1)).front());
}

// `text` starts after the opening bracket.
std::optional<Bytes> TakeClass(std::string_view& text) {
  const bool is_negated = text.starts_with('!') || text.starts_with('^');
  if (is_negated) text.remove_prefix(1);
  Bytes bytes;
  for (bool is_first = true; is_first || !text.starts_with(']'); is_first = false) {
    const size_t close = text.find(']');
    if (text.starts_with("[:") && close != std::string_view::npos && close > 2 &&
        text[close - 1] == ':') {
      const std::optional<Bytes> named = NamedClass(text.substr(2, close - 3));
      if (!named) return std::nullopt;
      bytes |= *named;
      text.remove_prefix(close + 1);
      continue;
    }
    const std::optional<size_t> low = TakeByte(text);
    std::optional<size_t> high = low;
    if (text.size() > 1 && text[0] == '-' && text[1] != ']') high = TakeByte(text = text.substr(1));
    if (!low || !high) return std::nullopt;
    for (size_t byte = *low; byte <= std::max(*low, *high); ++byte) bytes.set(byte);
  }
  text.remove_prefix(1);
  return WithoutSlash(is_negated ? ~bytes : bytes);
}

}  // namespace

Glob::Glob(std::string_view pattern) {
  const Bytes any = Bytes().set();
  for (std::string_view rest = pattern; !rest.empty();) {
    if (rest.starts_with('*')) {
      // git strips a literal prefix before matching, so the first wildcard also starts a component.
      const size_t at = pattern.size() - rest.size();
      const bool starts_component = pattern.find_first_of("*?[\\") == at || pattern[at - 1] == '/';
      const size_t stars = std::min(rest.find_first_not_of('*'), rest.size());
      rest.remove_prefix(stars);
      const bool is_double = stars > 1 && starts_component;
      if (is_double && rest.starts_with('/')) {
        rest.remove_prefix(1);
        tokens_.push_back({Token::Type::kFolders, any});
      } else {
        tokens_.push_back(
            {Token::Type::kMany,
             is_double && (rest.empty() || rest.starts_with("\\/")) ? any : WithoutSlash(any)});
      }
      continue;
    }
    std::optional<Bytes> bytes;
    if (rest.starts_with('?')) {
      rest.remove_prefix(1);
      bytes = WithoutSlash(any);
    } else if (rest.starts_with('[')) {
      bytes = TakeClass(rest = rest.substr(1));
    } else if (const std::optional<size_t> byte = TakeByte(rest)) {
      bytes = Bytes().set(*byte);
    }
    tokens_.push_back({Token::Type::kOne, bytes.value_or(Bytes())});
    if (!bytes) return;
  }
}

bool Glob::Matches(std::string_view path) const {
  if (tokens_.empty() || path.empty()) return false;
  // Fast path: the first or the last character rules out most patterns.
  for (const auto& [token, c] :
       {std::pair(&tokens_.front(), path.front()), std::pair(&tokens_.back(), path.back())}) {
    if (token->type == Token::Type::kOne && !token->bytes[Index(c)]) return false;
  }
  // reached[n] says whether the tokens so far match the first n bytes of the path.
  std::string reached(path.size() + 1, 0);
  reached[0] = 1;
  for (const Token& token : tokens_) {
    if (token.type == Token::Type::kOne) {
      for (size_t end = path.size(); end > 0; --end)
        reached[end] =
            static_cast<char>(reached[end - 1] != 0 && token.bytes[Index(path[end - 1])]);
      reached[0] = 0;
    } else {
      const size_t first = reached.find('\1');
      for (size_t end = first + 1; end <= path.size(); ++end) {
        const bool extends = token.type == Token::Type::kFolders
                                 ? path[end - 1] == '/'
                                 : reached[end - 1] != 0 && token.bytes[Index(path[end - 1])];
        if (extends) reached[end] = 1;
      }
    }
    if (!reached.contains('\1')) return false;
  }
  return reached.back() != 0;
}

}  // namespace heliostat
