#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "backends/local/store_file.h"
#include "base/async/signal.h"
#include "store/object_store.h"

namespace heliostat {

// An in-process API server with a garbage collector. Watch is the only call that ever suspends.
class LocalStore : public ObjectStore {
 public:
  struct Options {
    // Called before an object is created or its spec is changed, and may refuse the write.
    std::function<Result<>(Kind, const Object& wanted, bool is_new)> admit;
    // Returns whether to refuse this change if it cannot be saved. A creation is always refused.
    // Other changes are kept in memory and saved later, so that jobs can be ended on a full disk.
    std::function<bool(const Object& before, const Object& after)> must_be_saved;
    // A source of unique text, for uids and generated names.
    std::function<std::string()> entropy;
  };

  LocalStore(EventLoop& loop, Options options);

  // Loads the objects in `file`, and saves every later change to it. Call this before any write.
  Result<> Attach(StoreFile file);

  Async<Object> Get(Kind kind, Key key) override;
  Async<std::string> List(Scope scope, std::function<void(Object)> on_object) override;
  Async<> Watch(Scope scope, std::string since, std::function<void(Change)> on_change) override;
  Async<Object> Create(Kind kind, Json object) override;
  Async<Object> Replace(Kind kind, Json object) override;
  Async<Object> Patch(Kind kind, Key key, Json patch) override;
  Async<Object> PatchStatus(Kind kind, Key key, Json patch) override;
  Async<Object> Delete(Kind kind, Key key, std::string uid) override;

  // A deleted pod stays in the store until the code that runs it calls this, as a kubelet would.
  Result<> ReleasePod(const Key& key);

  Object Find(Kind kind, const Key& key) const;
  const std::map<Key, Object>& All(Kind kind) const;
  bool has_unsaved_changes() const { return !unsaved_.empty(); }
  // Notified after each change.
  Signal& changed() { return changed_; }

 private:
  struct Record {
    Kind kind;
    Object before;
    Object after;  // For a deletion, the object as it last was.
    bool deleted;
  };

  Result<Object> Existing(Kind kind, const Key& key) const;
  Result<Object> Update(Kind kind, const Object& before, Json wanted);
  Result<Object> BeginDeletion(Kind kind, const Object& object);
  // Stores `wanted`, or removes it if its deletion has nothing left to wait for.
  Result<Object> Commit(Kind kind, const Object& before, Json wanted);
  // Writes the unsaved changes, and tries again later if that fails.
  Result<> SaveChanges(int64_t version);
  void CollectGarbageSoon(Duration delay = 0ms);
  void CollectGarbage();

  EventLoop& loop_;
  Options options_;
  std::optional<StoreFile> file_;
  std::map<Kind, std::map<Key, Object>> objects_;
  int64_t version_ = 0;
  std::deque<Record> recent_;  // The changes that lead up to `version_`.
  Signal changed_;
  StoreFile::Changes unsaved_;
  Timer next_save_;
  Timer collector_;
};

}  // namespace heliostat
