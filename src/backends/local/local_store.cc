#include "backends/local/local_store.h"

#include <algorithm>
#include <set>

#include "api/core/name_rules.h"
#include "api/validation.h"
#include "base/encoding.h"
#include "base/json/merge_patch.h"
#include "store/scope_filter.h"

namespace heliostat {
namespace {

// A watch that falls more than this many changes behind has to list again.
constexpr size_t kRecentChanges = 256;

std::string NewUid(std::string_view seed) {
  std::string uid = Hex(Sha256(seed)).substr(0, 32);
  for (const size_t position : {20, 16, 12, 8}) uid.insert(position, 1, '-');
  return uid;
}

void CopyField(Json& to, JsonView from, std::string_view name) {
  if (from[name].exists()) {
    At(to, {name}) = from[name].json();
  } else {
    MakeObject(to).erase(name);
  }
}

Result<> CheckUid(Kind kind, const Object& current, std::string_view uid) {
  if (uid.empty() || uid == current.uid()) return {};
  return Fail(Code::kConflict, "{} \"{}\" has been replaced by another", NameOf(kind),
              current.name());
}

Result<> CheckWrite(Kind kind, const Object& current, JsonView wanted) {
  if (!wanted.json().is_object()) return Fail(Code::kInvalid, "a patch must be a JSON object");
  TRY(CheckUid(kind, current, wanted["metadata"]["uid"].Text()));
  const std::string version = wanted["metadata"]["resourceVersion"].Text();
  if (version.empty() || version == current.version()) return {};
  return Fail(Code::kConflict, "{} \"{}\" has been modified; read it again", NameOf(kind),
              current.name());
}

}  // namespace

LocalStore::LocalStore(EventLoop& loop, Options options)
    : loop_(loop), options_(std::move(options)), changed_(loop) {
  if (!options_.entropy) options_.entropy = [] { return RandomBytes(16); };
}

Result<> LocalStore::Attach(StoreFile file) {
  TRY_ASSIGN(const StoreFile::Contents contents, file.Load());
  for (const auto& [kind, object] : contents.objects) objects_[kind][object.key()] = object;
  version_ = contents.version;
  file_ = std::move(file);
  CollectGarbageSoon();
  return {};
}

const std::map<Key, Object>& LocalStore::All(Kind kind) const {
  static const std::map<Key, Object> kNone;
  const auto found = objects_.find(kind);
  return found == objects_.end() ? kNone : found->second;
}

Object LocalStore::Find(Kind kind, const Key& key) const {
  const auto found = All(kind).find(key);
  return found == All(kind).end() ? Object() : found->second;
}

Result<Object> LocalStore::Existing(Kind kind, const Key& key) const {
  if (Object found = Find(kind, key)) return found;
  return Fail(Code::kNotFound, "{} \"{}\" not found", NameOf(kind), key.name);
}

Async<Object> LocalStore::Get(Kind kind, Key key) { co_return Existing(kind, key); }

Async<std::string> LocalStore::List(Scope scope, std::function<void(Object)> on_object) {
  CO_TRY_ASSIGN(const ScopeFilter filter, ScopeFilter::Of(scope));
  for (const auto& [key, object] : All(scope.kind)) {
    if (filter.Admits(object)) on_object(object);
  }
  co_return std::to_string(version_);
}

Async<> LocalStore::Watch(Scope scope, std::string since, std::function<void(Change)> on_change) {
  CO_TRY_ASSIGN(const ScopeFilter filter, ScopeFilter::Of(scope));
  for (int64_t position = VersionNumber(since);; ++position) {
    while (position == version_) co_await changed_.Wait();
    if (position > version_ || version_ - position > std::ssize(recent_)) {
      co_return Fail(Code::kExpired, "too old resource version: {}", position);
    }
    const Record record = *(recent_.end() - (version_ - position));
    if (record.kind != scope.kind) continue;
    const bool was_in = filter.Admits(record.before);
    if (!record.deleted && filter.Admits(record.after)) {
      on_change({was_in ? Change::Type::kModified : Change::Type::kAdded, record.after});
    } else if (was_in) {
      on_change({Change::Type::kDeleted, record.after});
    }
  }
}

Async<Object> LocalStore::Create(Kind kind, Json object) {
  MakeObject(object).erase("status");
  At(object, {"apiVersion"}) = InfoOf(kind).api_version;
  At(object, {"kind"}) = NameOf(kind);
  Json& metadata = At(object, {"metadata"});
  Key key{JsonView(metadata)["namespace"].Text(), JsonView(metadata)["name"].Text()};
  const std::string stem = JsonView(metadata)["generateName"].Text().substr(0, 58);
  if (key.name.empty() && !stem.empty()) {
    while (key.name.empty() || Find(kind, key)) key.name = stem + NameSuffix(options_.entropy());
    At(metadata, {"name"}) = key.name;
  }
  At(metadata, {"uid"}) = NewUid(options_.entropy());
  At(metadata, {"creationTimestamp"}) = FormatTime(loop_.Now());
  At(metadata, {"generation"}) = 1;
  for (const char* name : {"deletionTimestamp", "deletionGracePeriodSeconds"})
    CopyField(metadata, {}, name);

  if (options_.admit) CO_TRY(options_.admit(kind, Object(object), true));
  if (Find(kind, key))
    co_return Fail(Code::kAlreadyExists, "{} \"{}\" already exists", NameOf(kind), key.name);
  ApplyDefaults(kind, object);
  if (kind == Kind::kPod) At(object, {"status", "phase"}) = "Pending";
  co_return Commit(kind, {}, std::move(object));
}

Async<Object> LocalStore::Replace(Kind kind, Json object) {
  const JsonView metadata = JsonView(object)["metadata"];
  CO_TRY_ASSIGN(const Object before,
                Existing(kind, {metadata["namespace"].Text(), metadata["name"].Text()}));
  co_return Update(kind, before, std::move(object));
}

Async<Object> LocalStore::Patch(Kind kind, Key key, Json patch) {
  CO_TRY_ASSIGN(const Object before, Existing(kind, key));
  Json wanted = before.json();
  ApplyMergePatch(wanted, patch);
  co_return Update(kind, before, std::move(wanted));
}

Async<Object> LocalStore::PatchStatus(Kind kind, Key key, Json patch) {
  CO_TRY_ASSIGN(const Object before, Existing(kind, key));
  CO_TRY(CheckWrite(kind, before, patch));
  Json wanted = before.json();
  if (const JsonView changes = JsonView(patch)["status"]; changes.exists()) {
    ApplyMergePatch(At(wanted, {"status"}), changes.json());
  }
  co_return Commit(kind, before, std::move(wanted));
}

Result<Object> LocalStore::Update(Kind kind, const Object& before, Json wanted) {
  TRY(CheckWrite(kind, before, wanted));
  for (const char* name : {"apiVersion", "kind", "status"}) CopyField(wanted, before.view(), name);
  for (const char* name :
       {"name", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp",
        "deletionTimestamp", "deletionGracePeriodSeconds"}) {
    CopyField(At(wanted, {"metadata"}), before.metadata(), name);
  }
  for (const std::string& finalizer : JsonView(wanted)["metadata"]["finalizers"].TextItems()) {
    if (!before.is_deleting() || before.HasFinalizer(finalizer)) continue;
    return Fail(Code::kInvalid, "{} \"{}\" is being deleted, and takes no new finalizer",
                NameOf(kind), before.name());
  }
  // Admit only spec changes, so an object that a later release rejects can lose its finalizer.
  const bool spec_is_kept =
      before["spec"].exists() && JsonView(wanted)["spec"].json() == before["spec"].json();
  if (options_.admit && !spec_is_kept) TRY(options_.admit(kind, Object(wanted), false));
  ApplyDefaults(kind, wanted);
  if (JsonView(wanted)["spec"].json() != before["spec"].json()) {
    At(wanted, {"metadata", "generation"}) = before.metadata()["generation"].Int().value_or(0) + 1;
  }
  return Commit(kind, before, std::move(wanted));
}

Async<Object> LocalStore::Delete(Kind kind, Key key, std::string uid) {
  CO_TRY_ASSIGN(const Object object, Existing(kind, key));
  CO_TRY(CheckUid(kind, object, uid));
  CO_TRY(BeginDeletion(kind, object));
  co_return Find(kind, key);
}

Result<Object> LocalStore::BeginDeletion(Kind kind, const Object& object) {
  if (object.is_deleting()) return object;
  Json wanted = object.json();
  At(wanted, {"metadata", "deletionTimestamp"}) = FormatTime(loop_.Now());
  At(wanted, {"metadata", "deletionGracePeriodSeconds"}) =
      kind == Kind::kPod
          ? std::max<int64_t>(object["spec"]["terminationGracePeriodSeconds"].Int().value_or(30), 1)
          : 0;
  return Commit(kind, object, std::move(wanted));
}

Result<> LocalStore::ReleasePod(const Key& key) {
  TRY_ASSIGN(const Object pod, Existing(Kind::kPod, key));
  Json wanted = pod.json();
  At(wanted, {"metadata", "deletionGracePeriodSeconds"}) = 0;
  TRY(Commit(Kind::kPod, pod, std::move(wanted)));
  return {};
}

Result<Object> LocalStore::Commit(Kind kind, const Object& before, Json wanted) {
  if (before && wanted == before.json()) return before;
  At(wanted, {"metadata", "resourceVersion"}) = std::to_string(version_ + 1);
  Object after(std::move(wanted));
  const bool deleted = after.is_deleting() && after.metadata()["finalizers"].Items().empty() &&
                       after.metadata()["deletionGracePeriodSeconds"].Int() == 0;
  if (file_) {
    const StoreFile::Changes earlier = unsaved_;
    unsaved_[{kind, after.key()}] = deleted ? Object() : after;
    const Result<> saved = SaveChanges(version_ + 1);
    if (!saved && (!before || (options_.must_be_saved && options_.must_be_saved(before, after)))) {
      unsaved_ = earlier;
      TRY(saved);
    }
  }

  ++version_;
  if (deleted) {
    objects_[kind].erase(after.key());
  } else {
    objects_[kind][after.key()] = after;
  }
  recent_.push_back({kind, before, after, deleted});
  if (recent_.size() > kRecentChanges) recent_.pop_front();
  changed_.Notify();
  if (deleted ||
      after.metadata()["ownerReferences"].json() != before.metadata()["ownerReferences"].json()) {
    CollectGarbageSoon();
  }
  return after;
}

Result<> LocalStore::SaveChanges(int64_t version) {
  if (!file_ || unsaved_.empty()) return {};
  Result<> saved = file_->Write(unsaved_, version);
  if (saved) {
    unsaved_.clear();
  } else {
    next_save_ = loop_.After(500ms, [this] { std::ignore = SaveChanges(version_); });
  }
  return saved;
}

void LocalStore::CollectGarbageSoon(Duration delay) {
  collector_ = loop_.After(delay, [this] { CollectGarbage(); });
}

void LocalStore::CollectGarbage() {
  std::set<std::string> uids;
  for (const auto& [kind, objects] : objects_) {
    for (const auto& [key, object] : objects) uids.insert(object.uid());
  }
  const auto exists = [&](JsonView owner) { return uids.contains(owner["uid"].Text()); };
  std::vector<std::pair<Kind, Object>> orphans;
  for (const auto& [kind, objects] : objects_) {
    for (const auto& [key, object] : objects) {
      const std::vector<JsonView> owners = object.metadata()["ownerReferences"].Items();
      if (!owners.empty() && std::ranges::none_of(owners, exists))
        orphans.emplace_back(kind, object);
    }
  }
  for (const auto& [kind, object] : orphans) {
    if (!BeginDeletion(kind, object)) CollectGarbageSoon(1s);
  }
}

}  // namespace heliostat
