#pragma once

#include <compare>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "api/kind.h"
#include "base/json/json.h"

namespace heliostat {

// Names one object of a kind.
struct Key {
  auto operator<=>(const Key&) const = default;

  std::string ns;
  std::string name;
};

inline Key KeyOf(JsonView object) {
  return {object["metadata"]["namespace"].Text(), object["metadata"]["name"].Text()};
}

struct Owner {
  bool Is(Kind wanted) const { return kind == NameOf(wanted) && KindOf(api_version, kind); }

  std::string api_version;
  std::string kind;
  std::string name;
  std::string uid;
};

// A Kubernetes object that never changes, and is cheap to copy. A default one stands for "no such
// object": it is false, and every field of it reads as absent. Views last as long as any copy does.
class Object {
 public:
  Object() = default;
  explicit Object(Json value) : value_(std::make_shared<const Json>(std::move(value))) {}

  explicit operator bool() const { return value_ != nullptr; }
  JsonView view() const { return value_ ? JsonView(*value_) : JsonView(); }
  const Json& json() const { return view().json(); }
  JsonView operator[](std::string_view field) const { return view()[field]; }

  JsonView metadata() const { return view()["metadata"]; }
  std::string name() const { return metadata()["name"].Text(); }
  std::string ns() const { return metadata()["namespace"].Text(); }
  Key key() const { return {ns(), name()}; }
  std::string uid() const { return metadata()["uid"].Text(); }
  std::string version() const { return metadata()["resourceVersion"].Text(); }
  Time created() const { return metadata()["creationTimestamp"].Timestamp().value_or(Time()); }
  bool is_deleting() const { return metadata()["deletionTimestamp"].exists(); }

  std::string Label(std::string_view key) const { return metadata()["labels"][key].Text(); }
  std::string Annotation(std::string_view key) const {
    return metadata()["annotations"][key].Text();
  }
  bool HasFinalizer(std::string_view finalizer) const;

  // The result is empty if nothing controls the object.
  Owner controller() const;
  bool IsControlledBy(const Object& owner) const;

 private:
  std::shared_ptr<const Json> value_;
};

using Objects = std::vector<Object>;

// Returns an object with nothing but its type, its name and `labels`.
Json NewObject(Kind kind, const Key& key, const StringMap& labels = {});
// Puts `child` in the namespace of `owner`, to be deleted with it.
void SetController(Json& child, Kind owner_kind, const Object& owner);

}  // namespace heliostat
