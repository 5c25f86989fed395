#include "base/json/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/value_stack.hpp>

namespace heliostat {
namespace {

namespace json = boost::json;

// Lists and watch events wrap a user's document in a few more levels.
constexpr int kEnvelopeNesting = 16;

// NOLINTBEGIN(readability-identifier-naming): Boost.JSON fixes these names.
struct Builder {
  static constexpr size_t max_object_size = JsonObject::max_size();
  static constexpr size_t max_array_size = JsonArray::max_size();
  static constexpr size_t max_key_size = json::string::max_size();
  static constexpr size_t max_string_size = json::string::max_size();

  using Text = json::string_view;
  using Status = json::error_code&;

  bool on_document_begin(Status) { return stack.reset(), true; }
  static bool on_document_end(Status) { return true; }
  static bool on_object_begin(Status) { return true; }
  bool on_object_end(size_t size, Status) { return !Keeps() || (stack.push_object(size), true); }
  bool on_array_begin(Status) {
    if (std::exchange(follows_unwanted, false) || skipping > 0) ++skipping;
    return true;
  }
  bool on_array_end(size_t size, Status) {
    if (skipping > 0) {
      size = 0;
      --skipping;
    }
    return !Keeps() || (stack.push_array(size), true);
  }
  bool on_key_part(Text text, size_t, Status) { return !Keeps() || (stack.push_chars(text), true); }
  bool on_key(Text text, size_t size, Status) {
    if (!Keeps()) return true;
    follows_unwanted = !unwanted.empty() && size == unwanted.size() && text == unwanted;
    return stack.push_key(text), true;
  }
  bool on_string_part(Text text, size_t, Status) {
    return !Keeps() || (stack.push_chars(text), true);
  }
  bool on_string(Text text, size_t, Status) { return !Keeps() || (stack.push_string(text), true); }
  static bool on_number_part(Text, Status) { return true; }
  bool on_int64(int64_t number, Text, Status) {
    return !Keeps() || (stack.push_int64(number), true);
  }
  bool on_uint64(uint64_t number, Text, Status) {
    return !Keeps() || (stack.push_uint64(number), true);
  }
  bool on_double(double rough, Text text, Status) {
    return !Keeps() || (stack.push_double(ParseDouble(text).value_or(rough)), true);
  }
  bool on_bool(bool value, Status) { return !Keeps() || (stack.push_bool(value), true); }
  bool on_null(Status) { return !Keeps() || (stack.push_null(), true); }
  static bool on_comment_part(Text, Status) { return true; }
  static bool on_comment(Text, Status) { return true; }

  // Returns whether to keep the current token. Any token but `[` cancels a pending skip.
  bool Keeps() {
    follows_unwanted = false;
    return skipping == 0;
  }

  json::value_stack stack;
  Text unwanted;
  bool follows_unwanted = false;
  int skipping = 0;  // The depth of array nesting inside a skipped array.
};
// NOLINTEND(readability-identifier-naming)

class JsonWriter {
 public:
  explicit JsonWriter(bool indented) : indented_(indented) {}

  std::string Write(const Json& value) && {
    Value(value);
    return std::move(text_);
  }

 private:
  void Value(const Json& value) {
    switch (value.kind()) {
      case json::kind::null: text_ += "null"; break;
      case json::kind::bool_: text_ += value.get_bool() ? "true" : "false"; break;
      case json::kind::int64: text_ += std::to_string(value.get_int64()); break;
      case json::kind::uint64: text_ += std::to_string(value.get_uint64()); break;
      case json::kind::double_: Double(value.get_double()); break;
      case json::kind::string: String(value.get_string()); break;
      case json::kind::array: Container('[', value.get_array(), ']'); break;
      case json::kind::object: Container('{', value.get_object(), '}'); break;
    }
  }

  void Value(const json::key_value_pair& field) {
    String(field.key());
    text_ += indented_ ? ": " : ":";
    Value(field.value());
  }

  void Container(char open, const auto& members, char close) {
    text_ += open;
    ++depth_;
    for (const auto& member : members) {
      if (&member != members.begin()) text_ += ',';
      NewLine();
      Value(member);
    }
    --depth_;
    if (!members.empty()) NewLine();
    text_ += close;
  }

  void NewLine() {
    if (indented_) text_.append("\n").append(2 * depth_, ' ');
  }

  void Double(double number) {
    if (std::isinf(number)) number = std::copysign(std::numeric_limits<double>::max(), number);
    // Use an exponent only where Python does. By default, to_chars writes 100000.0 as 1e+05.
    const double size = std::abs(number);
    const auto format = size == 0 || (size >= 1e-4 && size < 1e16) ? std::chars_format::fixed
                                                                   : std::chars_format::scientific;
    std::array<char, 32> digits{};
    const std::string_view shortest(
        digits.data(), std::to_chars(digits.begin(), digits.end(), number, format).ptr);
    text_ += shortest;
    if (shortest.find_first_of(".e") == std::string_view::npos) text_ += ".0";
  }

  void String(std::string_view bytes) {
    text_ += '"';
    const bool is_ascii = std::ranges::all_of(bytes, [](unsigned char c) { return c < 0x80; });
    is_ascii ? Escaped(bytes) : Escaped(ToValidUtf8(bytes));
    text_ += '"';
  }

  void Escaped(std::string_view text) {
    const auto needs_escape = [](unsigned char c) {
      return c < 0x20 || c == '"' || c == '\\' || c == 0x7F;
    };
    while (true) {
      const auto plain =
          static_cast<size_t>(std::ranges::find_if(text, needs_escape) - text.begin());
      text_ += text.substr(0, plain);
      if (plain == text.size()) return;
      if (const char c = text[plain]; c == '"' || c == '\\') {
        text_ += {'\\', c};
      } else {
        text_ += c == '\n' ? "\\n" : Format("\\u{:04x}", static_cast<int>(c));
      }
      text.remove_prefix(plain + 1);
    }
  }

  bool indented_;
  size_t depth_ = 0;
  std::string text_;
};

Result<Json> Take(std::string_view& text, std::string_view unwanted) {
  json::parse_options options;
  options.max_depth = kMaxNesting + kEnvelopeNesting;
  json::basic_parser<Builder> parser(options);
  parser.handler().unwanted = unwanted;
  json::error_code error;
  const size_t used = parser.write_some(false, text.data(), text.size(), error);
  if (error) return Fail(Code::kInvalid, "bad JSON at byte {}: {}", used, error.message());
  text.remove_prefix(used);
  return parser.handler().stack.release();
}

}  // namespace

Result<Json> TakeJson(std::string_view& text) { return Take(text, ""); }

Result<Json> ParseJson(std::string_view text) { return ParseJsonWithout("", text); }

Result<Json> ParseJsonWithout(std::string_view unwanted, std::string_view text) {
  auto value = Take(text, unwanted);
  if (value && !text.empty()) return Fail(Code::kInvalid, "bad JSON: text follows the value");
  return value;
}

std::string WriteJson(const Json& value) { return JsonWriter(false).Write(value); }

std::string WriteIndentedJson(const Json& value) { return JsonWriter(true).Write(value) + "\n"; }

}  // namespace heliostat
