#include "base/yaml/reader.h"

#include <algorithm>
#include <map>

#include <yaml.h>

#include "base/encoding.h"
#include "base/json/text.h"
#include "base/yaml/scalar.h"

namespace heliostat {
namespace {

template <typename T>
using Read = std::expected<T, YamlError>;

// The bytes that each value counts toward the limit on alias expansion, besides its text.
constexpr size_t kBytesPerValue = 32;

std::string_view View(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

Position PositionOf(yaml_mark_t mark) {
  return {static_cast<int>(mark.line) + 1, static_cast<int>(mark.column) + 1};
}

Position PositionOfByte(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return {static_cast<int>(std::ranges::count(before, '\n')) + 1,
          static_cast<int>(before.size() - (before.rfind('\n') + 1)) + 1};
}

constexpr std::string_view kNoBreakSpace = "\u00A0";
constexpr std::string_view kNoBreakSpaceAdvice =
    "this line has a no-break space (U+00A0), as text copied from a web page may; replace it with "
    "a plain space, or put the value in quotes to keep it";

// Whether `text` has a no-break space where YAML needs a plain space, to indent or to separate.
bool HasStrayNoBreakSpace(std::string_view text) {
  return text.starts_with(kNoBreakSpace) || text.ends_with(kNoBreakSpace) ||
         text.contains(":\u00A0") || text.starts_with("-\u00A0");
}

// Replaces libyaml's "unexpected token" error with a common cause, if one is found: a code fence, a
// tab or a no-break space. libyaml stops on the cause's line, or on the next that is not blank.
YamlError WithPlainCause(std::string_view text, YamlError error) {
  std::optional<YamlError> nearest;
  for (int number = 1; number <= error.position.line && !text.empty(); ++number) {
    const Halves halves = Cut(text, "\n");
    text = halves.after;
    const std::string_view line = Trim(halves.before);
    const size_t tab = halves.before.find('\t');
    const bool is_last = number == error.position.line;
    if (is_last && line.starts_with("```"))
      return {{number, 1}, "this line is a Markdown code fence; remove both fences"};
    if (is_last && tab < halves.before.find_first_not_of(" \t-"))
      return {{number, static_cast<int>(tab) + 1}, "this line is indented with a tab; use spaces"};
    if (HasStrayNoBreakSpace(line)) {
      nearest = {{number, 1}, std::string(kNoBreakSpaceAdvice)};
    } else if (!is_last && !line.empty()) {
      nearest.reset();
    }
  }
  return nearest.value_or(std::move(error));
}

struct Node {
  Json value;
  Position position;
  size_t bytes = kBytesPerValue;  // With aliases expanded.
  int height = 0;

  void Include(const Node& child) {
    bytes += child.bytes;
    height = std::max(height, child.height + 1);
  }
};

class Reader {
 public:
  explicit Reader(std::string_view text) : text_(text) {
    CHECK(yaml_parser_initialize(&parser_) == 1);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text.data()),
                                 text.size());
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Read<std::vector<YamlDocument>> ReadStream() {
    std::vector<YamlDocument> documents;
    while (Advance() && event_.type != YAML_STREAM_END_EVENT) {
      if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
      anchors_.clear();
      Node root;
      if (!Advance()) break;
      source_ = SourceMap(PositionOf(event_.start_mark));
      if (!ReadNode(0, root)) break;
      if (!root.value.is_null()) documents.push_back({std::move(root.value), std::move(source_)});
    }
    if (error_) return std::unexpected(*error_);
    return documents;
  }

  // Whether the error came from libyaml, and not from one of this class's own checks.
  bool could_not_parse() const { return parser_.error != YAML_NO_ERROR; }

 private:
  // The methods below return false once `error_` is set.
  bool Refuse(Position position, std::string message) {
    error_ = YamlError{position, std::move(message)};
    return false;
  }

  bool Advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 1) return true;
    const std::string_view problem = parser_.problem == nullptr ? "bad YAML" : parser_.problem;
    if (parser_.error == YAML_READER_ERROR) {
      return Refuse(PositionOfByte(text_, parser_.problem_offset),
                    Format("this is not UTF-8 text: {}", problem));
    }
    if (parser_.context == nullptr) {
      return Refuse(PositionOf(parser_.problem_mark), std::string(problem));
    }
    return Refuse(PositionOf(parser_.problem_mark),
                  Format("{} {} (from line {})", problem, parser_.context,
                         PositionOf(parser_.context_mark).line));
  }

  bool ReadNode(int depth, Node& node) {
    node.position = PositionOf(event_.start_mark);
    const std::string anchor(Anchor());
    if (event_.type == YAML_ALIAS_EVENT) return ReadAlias(depth, anchor, node);
    if (event_.type == YAML_SCALAR_EVENT) {
      if (!ReadScalar(node)) return false;
    } else if (depth >= kMaxNesting) {
      return RefuseNesting(node);
    } else if (!(event_.type == YAML_SEQUENCE_START_EVENT ? ReadSequence(depth, node)
                                                          : ReadMapping(depth, node))) {
      return false;
    }
    if (anchor.empty()) return true;
    anchors_[anchor] = {.value = node.value, .bytes = node.bytes, .height = node.height};
    return ChargeCopy(node);
  }

  bool ReadChild(std::string_view step, Position position, int depth, Node& child) {
    if (++values_ > kMaxYamlValues)
      return Refuse(position, Format("has more than {} values", kMaxYamlValues));
    const size_t opened = source_.Open(step, position);
    const bool is_read = ReadNode(depth + 1, child);
    source_.Close(opened);
    return is_read;
  }

  std::string_view Anchor() const {
    switch (event_.type) {
      case YAML_ALIAS_EVENT: return View(event_.data.alias.anchor);
      case YAML_SCALAR_EVENT: return View(event_.data.scalar.anchor);
      case YAML_SEQUENCE_START_EVENT: return View(event_.data.sequence_start.anchor);
      default: return View(event_.data.mapping_start.anchor);
    }
  }

  bool RefuseNesting(const Node& node) {
    return Refuse(node.position, Format("nested more than {} levels deep", kMaxNesting));
  }

  bool ChargeCopy(const Node& node) {
    copied_bytes_ += node.bytes;
    return copied_bytes_ <= kMaxYamlBytes ||
           Refuse(node.position,
                  Format("anchors and aliases expand to more than {} MiB", kMaxYamlBytes >> 20U));
  }

  bool ReadAlias(int depth, const std::string& anchor, Node& node) {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      return Refuse(node.position, Format("no anchor &{} comes before this alias", anchor));
    }
    node.bytes = found->second.bytes;
    node.height = found->second.height;
    if (depth + node.height > kMaxNesting) return RefuseNesting(node);
    if (!ChargeCopy(node)) return false;
    node.value = found->second.value;
    return true;
  }

  bool ReadScalar(Node& node) {
    const auto& scalar = event_.data.scalar;
    const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const std::string_view tag = Cut(View(scalar.tag), "tag:yaml.org,2002:").after;
    node.bytes += text.size();
    if (scalar.style == YAML_LITERAL_SCALAR_STYLE) MarkLiteralBlock(node.position.line + 1, text);
    if (scalar.plain_implicit == 1 && HasStrayNoBreakSpace(text))
      return Refuse(node.position, std::string(kNoBreakSpaceAdvice));
    if (tag == "binary") {
      const auto bytes = DecodeBase64(Join(Words(text), ""));
      if (!bytes) return Refuse(node.position, "this !!binary value is not base64");
      node.value = *bytes;
    } else if (scalar.plain_implicit == 1 || (!tag.empty() && tag != "str")) {
      auto value = ResolvePlainScalar(text);
      if (!value) return Refuse(node.position, value.error().message);
      node.value = *std::move(value);
    } else {
      node.value = text;
    }
    return true;
  }

  // libyaml does not tell a block's indentation, so it is measured on the first line with text.
  void MarkLiteralBlock(int first_line, std::string_view block) {
    const std::string_view blank = block.substr(0, block.find_first_not_of(" \n"));
    for (const int64_t line = first_line + std::ranges::count(blank, '\n'); line_ < line; ++line_)
      from_line_ = Cut(from_line_, "\n").after;
    const size_t kept = blank.size() - (blank.rfind('\n') + 1);
    const size_t written = std::min(from_line_.find_first_not_of(' '), from_line_.size());
    source_.MarkLiteralBlock({first_line, static_cast<int>(written - std::min(kept, written)) + 1});
  }

  bool ReadSequence(int depth, Node& node) {
    JsonArray& items = node.value.emplace_array();
    node.height = 1;
    while (Advance()) {
      if (event_.type == YAML_SEQUENCE_END_EVENT) return true;
      Node item;
      if (!ReadChild(std::to_string(items.size()), PositionOf(event_.start_mark), depth, item))
        return false;
      node.Include(item);
      items.push_back(std::move(item.value));
    }
    return false;
  }

  bool ReadMapping(int depth, Node& node) {
    JsonObject& fields = node.value.emplace_object();
    JsonObject merged;
    node.height = 1;
    while (Advance()) {
      if (event_.type == YAML_MAPPING_END_EVENT) {
        // insert() keeps the mapping's own fields.
        for (auto& field : merged) fields.insert(std::move(field));
        return true;
      }
      const bool plain = event_.type == YAML_SCALAR_EVENT && event_.data.scalar.plain_implicit == 1;
      Node key;
      Node value;
      if (!ReadNode(depth + 1, key) || !Advance() ||
          !ReadChild(JsonView(key.value).ScalarText(), key.position, depth, value))
        return false;
      node.Include(key);
      node.Include(value);
      const bool ok =
          plain && key.value == "<<" ? Merge(value, merged) : AddField(key, std::move(value), node);
      if (!ok) return false;
    }
    return false;
  }

  bool AddField(const Node& key, Node value, Node& mapping) {
    if (key.value.is_structured() || key.value.is_null()) {
      return Refuse(key.position,
                    "a key must be text (is this a template whose {{ }} was not filled in?)");
    }
    const std::string name = JsonView(key.value).ScalarText();
    if (!mapping.value.get_object().emplace(name, std::move(value.value)).second) {
      return Refuse(key.position, Format("the key \"{}\" is repeated", name));
    }
    return true;
  }

  // Of several merged mappings, the earlier wins.
  bool Merge(const Node& from, JsonObject& merged) {
    const JsonView value = from.value;
    for (const JsonView mapping : value.json().is_array() ? value.Items() : std::vector{value}) {
      if (!mapping.json().is_object()) {
        return Refuse(from.position, "<< takes a mapping or a list of mappings");
      }
      for (const auto& field : mapping.json().get_object()) merged.insert(field);
    }
    return true;
  }

  std::string_view text_;
  std::string_view from_line_ = text_;  // The text from the start of line `line_`.
  int64_t line_ = 1;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, Node> anchors_;
  SourceMap source_;
  size_t values_ = 0;
  size_t copied_bytes_ = 0;
  std::optional<YamlError> error_;
};

// libyaml refuses some JSON (escaped surrogate pairs, long keys, objects back to back) and
// misreads some (U+0085 in a string becomes a space).
std::optional<std::vector<YamlDocument>> ReadJsonStream(std::string_view text) {
  if (!Trim(text).starts_with('{')) return std::nullopt;
  std::vector<YamlDocument> documents;
  while (!text.empty()) {
    auto value = TakeJson(text);
    if (!value || !NestsWithin(*value, kMaxNesting)) return std::nullopt;
    documents.push_back({.value = *std::move(value)});
  }
  return documents;
}

}  // namespace

Read<std::vector<YamlDocument>> ReadYaml(std::string_view text) {
  if (text.size() > kMaxYamlBytes) {
    return std::unexpected(YamlError{{}, Format("larger than {} MiB", kMaxYamlBytes >> 20U)});
  }
  text = WithoutByteOrderMark(text);
  if (text.empty()) return {};
  Reader reader(text);
  auto documents = reader.ReadStream();
  if (!documents && !reader.could_not_parse()) return documents;
  auto json = ReadJsonStream(text);
  if (!json && !documents) return std::unexpected(WithPlainCause(text, documents.error()));
  if (!json) return documents;
  if (documents && !documents->empty()) json->front().source = std::move(documents->front().source);
  return *std::move(json);
}

Result<YamlDocument> ReadYamlMapping(const Path& path) {
  TRY_ASSIGN(const std::string text, ReadFile(path, kMaxYamlBytes + 1));
  auto documents = ReadYaml(text);
  if (!documents) {
    const YamlError& error = documents.error();
    return Fail(Code::kInvalid, "{}:{}:{}: {}", path.native(), error.position.line,
                error.position.column, error.message);
  }
  if (documents->empty()) return YamlDocument{JsonObject()};
  if (documents->size() > 1 || !documents->front().value.is_object()) {
    return Fail(Code::kInvalid, "{} must hold one YAML mapping", path.native());
  }
  return std::move(documents->front());
}

}  // namespace heliostat
