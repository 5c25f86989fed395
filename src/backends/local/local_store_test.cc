#include "backends/local/local_store.h"

#include <gmock/gmock.h>

#include "base/async/virtual_loop.h"
#include "base/testing.h"

namespace heliostat {
namespace {

// Objects are Services unless a test says otherwise, since those have no special treatment.
class Storing : public ::testing::Test {
 protected:
  static constexpr Kind kKind = Kind::kService;

  Result<Object> Create(const std::string& name, const std::string& fields = "{}",
                        Kind kind = kKind) {
    Json object = FromYaml(fields);
    At(object, {"metadata", "name"}) = name;
    At(object, {"metadata", "namespace"}) = "team";
    return loop_.Run(store_->Create(kind, std::move(object)));
  }
  Result<Object> Patch(const std::string& name, const std::string& patch) {
    return loop_.Run(store_->Patch(kKind, {"team", name}, FromYaml(patch)));
  }
  Result<Object> PatchStatus(const std::string& name, const std::string& patch) {
    return loop_.Run(store_->PatchStatus(kKind, {"team", name}, FromYaml(patch)));
  }
  Result<Object> Delete(const std::string& name, const std::string& uid = "", Kind kind = kKind) {
    return loop_.Run(store_->Delete(kind, {"team", name}, uid));
  }
  Object Find(const std::string& name) { return store_->Find(kKind, {"team", name}); }
  std::string OwnedBy(const Strings& owners) {
    std::string references;
    for (const std::string& name : owners) references += "{uid: '" + Find(name).uid() + "'},";
    return "metadata: {ownerReferences: [" + references + "]}";
  }

  void Settle() { loop_.Run(loop_.Sleep(1s)); }
  std::string Names(const Scope& scope = {kKind}) {
    Settle();
    Strings names;
    const Objects objects = loop_.Run(store_->ListAll(scope)).value();
    for (const Object& object : objects) names.push_back(object.name());
    return Join(names, " ");
  }

  // Records a watch's events (+ added, ~ modified, - deleted), and then how the watch ended.
  Task<> Watch(Scope scope, std::string since) {
    const Result<> end = co_await store_->Watch(scope, since, [this](const Change& change) {
      seen_.push_back(Format("{}{}@{}", "+~-"[std::to_underlying(change.type)],
                             change.object.name(), change.object.version()));
    });
    seen_.push_back(OutcomeOf(end));
  }
  std::string Seen() {
    Settle();
    return Join(std::exchange(seen_, {}), " ");
  }

  Result<> Reopen() {
    store_.emplace(loop_, LocalStore::Options());
    TRY_ASSIGN(StoreFile file, StoreFile::Open(path_));
    return store_->Attach(std::move(file));
  }
  // Closes the store and runs `sql` directly on its file.
  void Tamper(std::string_view sql) {
    store_.reset();
    const std::vector<std::string_view> migrations(1);
    ASSERT_TRUE(Database::Open(path_, migrations).value().Run(sql));
  }

  ScratchFolder folder_;
  const Path path_ = folder_ / "store.db";
  VirtualLoop loop_;
  std::optional<LocalStore> store_{std::in_place, loop_, LocalStore::Options()};
  Strings seen_;
  TaskGroup watches_;
};

TEST_F(Storing, CreationSetsWhatTheServerOwns) {
  const Object object =
      Create("a", "{status: {x: 1}, metadata: {uid: mine, deletionTimestamp: now}}").value();
  EXPECT_THAT(object.uid(), ::testing::MatchesRegex("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"));
  EXPECT_EQ(object.json(), FromYaml(R"({apiVersion: v1, kind: Service, metadata: {
      name: a, namespace: team, resourceVersion: "1", generation: 1,
      creationTimestamp: "2027-01-15T08:00:00Z", uid: ")" +
                                    object.uid() + "\"}}"));
  EXPECT_EQ(OutcomeOf(Create("a")), "AlreadyExists: Service \"a\" already exists");
  EXPECT_EQ(Create("a", "{}", Kind::kPod).value()["status"]["phase"].Text(), "Pending");
}

TEST_F(Storing, AGeneratedNameAvoidsThoseInUse) {
  int draws = 0;
  store_.emplace(loop_, LocalStore::Options{.entropy = [&] { return std::to_string(draws++); }});
  const std::string first = Create("", "metadata: {generateName: a-}").value().name();
  draws = 0;
  const std::string second = Create("", "metadata: {generateName: a-}").value().name();
  EXPECT_THAT(second, ::testing::MatchesRegex("a-[a-z0-9]{5}"));
  EXPECT_NE(second, first);
}

TEST_F(Storing, AnyChangeMovesTheVersionAndOnlyTheSpecMovesTheGeneration) {
  const auto counters = [](const Result<Object>& object) {
    return object.value().version() + "/" + object->metadata()["generation"].ScalarText();
  };
  EXPECT_EQ(counters(Create("a", "spec: {port: 1}")), "1/1");
  EXPECT_EQ(counters(Patch("a", "spec: {port: 1}")), "1/1");
  EXPECT_EQ(counters(Patch("a", "spec: {port: 2}")), "2/2");
  EXPECT_EQ(counters(Patch("a", "metadata: {labels: {k: v}}")), "3/2");
  EXPECT_EQ(counters(PatchStatus("a", "status: {up: true}")), "4/2");
}

TEST_F(Storing, StatusAndTheRestAreWrittenApart) {
  ASSERT_TRUE(Create("a"));
  ASSERT_TRUE(PatchStatus("a", "{spec: {stray: 1}, status: {up: true}}"));
  ASSERT_TRUE(Patch("a", "{spec: {port: 1}, status: {up: false}, metadata: {name: b}}"));
  EXPECT_EQ(Find("a")["spec"].json(), FromYaml("port: 1"));
  ASSERT_TRUE(loop_.Run(store_->Replace(kKind, NewObject(kKind, {"team", "a"}))));
  EXPECT_FALSE(Find("a")["spec"].exists());
  EXPECT_EQ(Find("a")["status"].json(), FromYaml("up: true"));
}

TEST_F(Storing, RefusesWritesThatRestOnThePast) {
  const Object old = Create("a").value();
  ASSERT_TRUE(Patch("a", "{metadata: {resourceVersion: '1'}, spec: {port: 1}}"));
  const std::string modified = "Conflict: Service \"a\" has been modified; read it again";
  EXPECT_EQ(OutcomeOf(Patch("a", "metadata: {resourceVersion: '1'}")), modified);
  EXPECT_EQ(OutcomeOf(PatchStatus("a", "metadata: {resourceVersion: '1'}")), modified);
  EXPECT_EQ(OutcomeOf(loop_.Run(store_->Replace(kKind, old.json()))), modified);

  const std::string replaced = "Conflict: Service \"a\" has been replaced by another";
  EXPECT_EQ(OutcomeOf(Delete("a", "other")), replaced);
  EXPECT_EQ(OutcomeOf(Patch("a", "{metadata: {uid: other}, spec: null}")), replaced);
  EXPECT_EQ(OutcomeOf(Patch("a", "[]")), "Invalid: a patch must be a JSON object");
  EXPECT_EQ(OutcomeOf(Patch("b", "{}")), "NotFound: Service \"b\" not found");
  EXPECT_EQ(Find("a").version(), "2");
}

TEST_F(Storing, AdmissionSeesNewObjectsAndChangedSpecs) {
  bool strict = false;
  const auto admit = [&](Kind, const Object&, bool is_new) -> Result<> {
    if (strict) return Fail(Code::kInvalid, "{}", is_new ? "new" : "changed");
    return {};
  };
  store_.emplace(loop_, LocalStore::Options{.admit = admit});
  ASSERT_TRUE(Create("a", "{spec: {port: 1}, metadata: {finalizers: [f]}}"));
  strict = true;
  EXPECT_EQ(OutcomeOf(Create("b")), "Invalid: new");
  EXPECT_EQ(OutcomeOf(Patch("a", "spec: {port: 2}")), "Invalid: changed");
  EXPECT_EQ(OutcomeOf(Patch("a", "metadata: {finalizers: null}")), "ok");
}

TEST_F(Storing, AFinalizerHoldsADeletedObject) {
  ASSERT_TRUE(Create("a", "metadata: {finalizers: [f, g]}"));
  EXPECT_TRUE(Delete("a").value().is_deleting());
  EXPECT_EQ(Delete("a").value().version(), "2");
  ASSERT_TRUE(Patch("a", "metadata: {finalizers: [g], deletionTimestamp: null}"));
  EXPECT_TRUE(Find("a").is_deleting());
  ASSERT_TRUE(Patch("a", "metadata: {finalizers: []}"));
  EXPECT_EQ(Names(), "");
}

TEST_F(Storing, APodLingersUntilItIsReleased) {
  ASSERT_TRUE(Create("p", "spec: {terminationGracePeriodSeconds: 0}", Kind::kPod));
  ASSERT_TRUE(Delete("p", "", Kind::kPod));
  EXPECT_EQ(Names({Kind::kPod}), "p");
  ASSERT_TRUE(store_->ReleasePod({"team", "p"}));
  EXPECT_EQ(Names({Kind::kPod}), "");
}

TEST_F(Storing, DependentsFollowTheirLastOwner) {
  ASSERT_TRUE(Create("a"));
  ASSERT_TRUE(Create("b"));
  ASSERT_TRUE(Create("child", OwnedBy({"a"})));
  ASSERT_TRUE(Create("grandchild", OwnedBy({"child"})));
  ASSERT_TRUE(Create("shared", OwnedBy({"a", "b"})));
  const std::string too_late = OwnedBy({"a"});
  EXPECT_FALSE(Delete("a").value());
  ASSERT_TRUE(Create("a"));
  EXPECT_EQ(Names(), "a b shared");
  ASSERT_TRUE(Create("orphan", too_late));
  EXPECT_EQ(Names(), "a b shared");
}

TEST_F(Storing, ListsAScope) {
  ASSERT_TRUE(Create("a", "metadata: {labels: {k: v}}"));
  ASSERT_TRUE(Create("b"));
  EXPECT_EQ(Names({kKind, "team", "k=v"}), "a");
  EXPECT_EQ(Names({kKind, "", "", "b"}), "b");
  EXPECT_EQ(Names({kKind, "other"}), "");
  EXPECT_TRUE(FailedWith(loop_.Run(store_->ListAll({kKind, "", "=="})), Code::kInvalid));
}

TEST_F(Storing, AWatchCatchesUpAndThenFollows) {
  ASSERT_TRUE(Create("a"));
  ASSERT_TRUE(Create("b"));
  watches_.Spawn(Watch({kKind}, "1"));
  EXPECT_EQ(Seen(), "+b@2");
  ASSERT_TRUE(Create("p", "{}", Kind::kPod));
  ASSERT_TRUE(Patch("a", "spec: {port: 1}"));
  ASSERT_TRUE(Delete("b"));
  EXPECT_EQ(Seen(), "~a@4 -b@5");
}

TEST_F(Storing, AWatchSeesObjectsEnterAndLeaveItsSelector) {
  watches_.Spawn(Watch({kKind, "", "k=in"}, "0"));
  ASSERT_TRUE(Create("a"));
  ASSERT_TRUE(Patch("a", "metadata: {labels: {k: in}}"));
  ASSERT_TRUE(Patch("a", "metadata: {labels: {k: out}}"));
  ASSERT_TRUE(Delete("a"));
  EXPECT_EQ(Seen(), "+a@2 -a@3");
}

TEST_F(Storing, AWatchExpiresWhenTooFarBehindOrAhead) {
  for (int i = 1; i <= 257; ++i) ASSERT_TRUE(Create(Format("s{}", i)));
  for (const char* since : {"0", "1", "258"}) watches_.Spawn(Watch({kKind, "", "", "s2"}, since));
  EXPECT_EQ(Seen(),
            "Expired: too old resource version: 0 +s2@2 Expired: too old resource version: 258");
}

TEST_F(Storing, ReopeningKeepsObjectsAndNeverReusesAVersion) {
  ASSERT_TRUE(Reopen());
  const Object kept = Create("a", "spec: {share: 0.1, whole: 1.0, text: é}").value();
  ASSERT_TRUE(Create("b"));
  ASSERT_TRUE(Delete("b"));
  ASSERT_TRUE(Reopen());
  EXPECT_EQ(Names(), "a");
  EXPECT_EQ(Find("a").json(), kept.json());
  EXPECT_EQ(Create("c").value().version(), "4");
  watches_.Spawn(Watch({kKind}, "2"));
  EXPECT_EQ(Seen(), "Expired: too old resource version: 2");
}

TEST_F(Storing, ReopeningFinishesAnInterruptedCollection) {
  ASSERT_TRUE(Reopen());
  ASSERT_TRUE(Create("a"));
  ASSERT_TRUE(Create("child", OwnedBy({"a"})));
  ASSERT_TRUE(Delete("a"));
  ASSERT_TRUE(Reopen());
  EXPECT_TRUE(Find("child"));
  EXPECT_EQ(Names(), "");
}

TEST_F(Storing, AWriteThatMissesTheDiskDoesNotHappen) {
  ASSERT_TRUE(Reopen());
  Tamper("CREATE TRIGGER t BEFORE UPDATE ON last_change BEGIN SELECT RAISE(FAIL, 'full'); END");
  ASSERT_TRUE(Reopen());
  EXPECT_EQ(OutcomeOf(Create("a")), Format("Unavailable: {}: full", path_.native()));
  EXPECT_EQ(Names(), "");
  ASSERT_TRUE(Reopen());
  EXPECT_EQ(Names(), "");
}

TEST_F(Storing, AFileFromALaterReleaseIsRefusedAndLeftAlone) {
  ASSERT_TRUE(Reopen());
  Tamper("PRAGMA user_version = 99");
  const std::string before = ReadFile(path_).value();
  EXPECT_EQ(OutcomeOf(Reopen()),
            Format("Invalid: {} has format 99, and this release reads formats up to 1; upgrade "
                   "heliostat",
                   path_.native()));
  EXPECT_TRUE(ReadFile(path_).value() == before);
}

TEST_F(Storing, ADamagedFileIsNamed) {
  ASSERT_TRUE(Reopen());
  Tamper("INSERT INTO objects VALUES ('Pod', 'team', 'p', '{')");
  EXPECT_EQ(OutcomeOf(Reopen()),
            Format("Internal: {} is damaged: Pod p cannot be read", path_.native()));
}

}  // namespace
}  // namespace heliostat
