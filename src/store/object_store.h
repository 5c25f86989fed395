#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "api/core/object.h"
#include "base/async/task.h"

namespace heliostat {

// Some of the objects of one kind. An empty field restricts nothing.
struct Scope {
  Kind kind = Kind::kRayJob;
  std::string ns;
  std::string labels;  // A label selector.
  std::string name;
};

struct Change {
  enum class Type : uint8_t { kAdded, kModified, kDeleted, kBookmark };

  Type type = Type::kAdded;
  Object object;  // In a bookmark, the object has only a resourceVersion.
};

// Objects with Kubernetes' semantics: versions, watches, owners and finalizers. A write that names
// a `metadata.resourceVersion` fails with kConflict unless that is still the current one.
// A write that fails with kUnavailable may have happened all the same.
class ObjectStore {
 public:
  ObjectStore() = default;
  ObjectStore(const ObjectStore&) = delete;
  ObjectStore& operator=(const ObjectStore&) = delete;
  virtual ~ObjectStore() = default;

  virtual Async<Object> Get(Kind kind, Key key) = 0;
  // Returns the version at which the list was taken. Fails with kInvalid if the kind has no CRD.
  virtual Async<std::string> List(Scope scope, std::function<void(Object)> on_object) = 0;
  // Reports each change after version `since`, until the store ends the watch. Fails with kExpired
  // if that version is too old.
  virtual Async<> Watch(Scope scope, std::string since, std::function<void(Change)> on_change) = 0;

  virtual Async<Object> Create(Kind kind, Json object) = 0;
  virtual Async<Object> Replace(Kind kind, Json object) = 0;
  // Both take a merge patch. Patch cannot change `status`, and PatchStatus changes nothing else.
  virtual Async<Object> Patch(Kind kind, Key key, Json patch) = 0;
  virtual Async<Object> PatchStatus(Kind kind, Key key, Json patch) = 0;
  // Fails with kConflict if `uid` is given and is not the object's. Returns the object if it is
  // still terminating, and no object if it is gone. Its dependents are deleted in the background.
  virtual Async<Object> Delete(Kind kind, Key key, std::string uid) = 0;

  Async<Objects> ListAll(Scope scope);
};

// Later changes to a kind have larger versions.
int64_t VersionNumber(std::string_view version);

}  // namespace heliostat
