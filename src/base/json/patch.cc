#include "base/json/patch.h"

#include <algorithm>

#include "base/json/text.h"
#include "base/quantity.h"

namespace heliostat {
namespace {

// The keys and indexes of a JSON pointer (RFC 6901). An empty pointer means the whole document.
using Pointer = Strings;

Result<Pointer> ReadPointer(JsonView operation, std::string_view field) {
  if (!operation[field].json().is_string())
    return Fail(Code::kInvalid, "\"{}\" must be a string", field);
  const std::string text = operation[field].Text();
  if (!text.empty() && text[0] != '/')
    return Fail(Code::kInvalid, "\"{}\" must start with /", field);
  Pointer pointer;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '/') {
      pointer.emplace_back();
    } else if (text[i] != '~') {
      pointer.back() += text[i];
    } else if (++i < text.size() && (text[i] == '0' || text[i] == '1')) {
      pointer.back() += text[i] == '0' ? '~' : '/';
    } else {
      return Fail(Code::kInvalid, "in \"{}\", ~ must be followed by 0 or 1", field);
    }
  }
  return pointer;
}

Result<size_t> IndexBelow(size_t end, const std::string& step) {
  const int64_t index = ParseInt(step).value_or(-1);
  if (index < 0 || std::to_string(index) != step)
    return Fail(Code::kInvalid, "\"{}\" is not an index", step);
  if (static_cast<size_t>(index) >= end)
    return Fail(Code::kInvalid, "index {} is past the end of the list", index);
  return index;
}

Result<Json*> Find(Json& root, std::span<const std::string> steps) {
  Json* value = &root;
  for (const std::string& step : steps) {
    if (JsonArray* items = value->if_array()) {
      TRY_ASSIGN(const size_t index, IndexBelow(items->size(), step));
      value = &(*items)[index];
    } else {
      value = value->is_object() ? value->get_object().if_contains(step) : nullptr;
      if (value == nullptr) return Fail(Code::kInvalid, "there is no \"{}\"", step);
    }
  }
  return value;
}

Result<Json*> FindParent(Json& root, const Pointer& path) {
  return Find(root, std::span(path).first(path.size() - 1));
}

// Compares like ==, except that 1 equals 1.0.
bool Equivalent(const Json& a, const Json& b) {
  if (a.is_array() && b.is_array())
    return std::ranges::equal(a.get_array(), b.get_array(), Equivalent);
  if (a.is_object() && b.is_object()) {
    return a.get_object().size() == b.get_object().size() &&
           std::ranges::all_of(a.get_object(), [&](const auto& field) {
             const Json* other = b.get_object().if_contains(field.key());
             return other != nullptr && Equivalent(field.value(), *other);
           });
  }
  if (a.is_double() || b.is_double()) return JsonView(a).Number() == JsonView(b).Number();
  return a == b;
}

enum class InList : uint8_t { kInsert, kOverwrite };

Result<> Put(Json& root, const Pointer& path, Json value, InList in_list) {
  if (!NestsWithin(value, kMaxNesting - std::ssize(path))) {
    return Fail(Code::kInvalid, "the result would be nested more than {} levels deep", kMaxNesting);
  }
  if (path.empty()) {
    root = std::move(value);
    return {};
  }
  TRY_ASSIGN(Json* const parent, FindParent(root, path));
  const std::string& last = path.back();
  JsonArray* items = parent->if_array();
  if (parent->is_object()) {
    parent->get_object().insert_or_assign(last, std::move(value));
  } else if (items == nullptr) {
    return Fail(Code::kInvalid, "only an object or a list can hold \"{}\"", last);
  } else if (in_list == InList::kOverwrite) {
    TRY_ASSIGN(const size_t index, IndexBelow(items->size(), last));
    (*items)[index] = std::move(value);
  } else if (last == "-") {
    items->push_back(std::move(value));
  } else {
    TRY_ASSIGN(const size_t index, IndexBelow(items->size() + 1, last));
    items->insert(items->begin() + index, std::move(value));
  }
  return {};
}

Result<Json> Take(Json& root, const Pointer& path) {
  if (path.empty()) return Fail(Code::kInvalid, "the whole document cannot be removed");
  TRY_ASSIGN(Json* const parent, FindParent(root, path));
  TRY_ASSIGN(Json* const place, Find(*parent, std::span(path).last(1)));
  Json value = std::move(*place);
  if (parent->is_array()) {
    parent->get_array().erase(place);
  } else {
    parent->get_object().stable_erase(path.back());
  }
  return value;
}

Result<> Move(Json& root, const Pointer& from, const Pointer& path) {
  if (from == path) {
    TRY(Find(root, from));
    return {};
  }
  if (std::ranges::mismatch(from, path).in1 == from.end()) {
    return Fail(Code::kInvalid, "a value cannot move into itself");
  }
  TRY_ASSIGN(Json value, Take(root, from));
  return Put(root, path, std::move(value), InList::kInsert);
}

Result<> Copy(Json& root, const Pointer& from, const Pointer& path, size_t& copied_bytes) {
  TRY_ASSIGN(const Json* value, Find(root, from));
  copied_bytes += WriteJson(*value).size();
  if (copied_bytes > kMaxCopiedBytes) {
    return Fail(Code::kInvalid, "one patch may copy at most {}", FormatBytes(kMaxCopiedBytes));
  }
  return Put(root, path, *value, InList::kInsert);
}

Result<> Apply(Json& root, JsonView operation, size_t& copied_bytes) {
  const std::string op = operation["op"].Text();
  TRY_ASSIGN(const Pointer path, ReadPointer(operation, "path"));
  if (op == "remove") {
    TRY(Take(root, path));
    return {};
  }
  if (op == "move" || op == "copy") {
    TRY_ASSIGN(const Pointer from, ReadPointer(operation, "from"));
    return op == "move" ? Move(root, from, path) : Copy(root, from, path, copied_bytes);
  }
  if (op != "add" && op != "replace" && op != "test") {
    return Fail(Code::kInvalid, "\"op\" must be add, remove, replace, move, copy or test");
  }
  // Null is a value here, and a view would read it as absent.
  const Json* value = operation.json().get_object().if_contains("value");
  if (value == nullptr) return Fail(Code::kInvalid, "\"value\" is missing");
  if (op != "test")
    return Put(root, path, *value, op == "add" ? InList::kInsert : InList::kOverwrite);
  TRY_ASSIGN(const Json* found, Find(root, path));
  if (!Equivalent(*found, *value)) return Fail(Code::kInvalid, "the value is different");
  return {};
}

}  // namespace

Result<> ApplyJsonPatch(Json& target, JsonView patch) {
  if (!patch.json().is_array())
    return Fail(Code::kInvalid, "a JSON patch must be a list of operations");
  if (patch.json().get_array().size() > kMaxPatchOperations) {
    return Fail(Code::kInvalid, "a JSON patch may have at most {} operations", kMaxPatchOperations);
  }
  Json draft = target;
  size_t copied_bytes = 0;
  for (int number = 1; const JsonView operation : patch.Items()) {
    TRY(Within(Format("operation {} ({} \"{}\")", number++, operation["op"].Text("?"),
                      operation["path"].Text()),
               Apply(draft, operation, copied_bytes)));
  }
  target = std::move(draft);
  return {};
}

}  // namespace heliostat
