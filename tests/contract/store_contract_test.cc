// What the engine assumes of an API server. CONTRACT_STORE chooses which one is held to it:
// "kubernetes" for that of KUBECONFIG, the path of the local service's socket, or "model" for the
// store that the simulator runs on.
#include <gmock/gmock.h>

#include "backends/kube/credentials.h"
#include "backends/kube/rest_store.h"
#include "backends/local/local_store.h"
#include "base/async/signal.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "base/os/process.h"
#include "base/yaml/reader.h"
#include "net/socket.h"
#include "store/object_store.h"

namespace heliostat {
namespace {

using testing::ElementsAre;

Json Yaml(std::string_view fields) {
  return ReadYaml(Format("{{{}}}", fields)).value().at(0).value;
}

template <typename T>
std::optional<Code> CodeOf(const Result<T>& result) {
  return result ? std::nullopt : std::optional(result.error().code);
}

class StoreContract : public testing::Test {
 protected:
  StoreContract() {
    const std::string choice = GetEnv("CONTRACT_STORE");
    CHECK(!choice.empty() && "set CONTRACT_STORE");
    RecordProperty("server", choice);
    if (choice == "model") {
      store_ = std::make_unique<LocalStore>(loop_, LocalStore::Options());
      return;
    }
    ApiServer server{.dial = [this, choice] { return DialSocket(choice); }, .host = "localhost"};
    if (choice == "kubernetes") {
      server = OpenApiServer(loop_, LoadKubeconfig("", "", CurrentEnvironment()).value()).value();
    }
    connection_.emplace(loop_, std::move(server));
    store_ = std::make_unique<RestStore>(*connection_);
  }

  Async<StreamPtr> DialSocket(Path path) { co_return OpenStream(loop_, ConnectUnix(path).value()); }

  // No operator touches it.
  Json NewCluster(std::string_view metadata = "") const {
    Json cluster =
        Yaml(Format("apiVersion: ray.io/v1, kind: RayCluster, metadata: {{{}}}", metadata));
    const Json pod = Yaml("spec: {containers: [{name: ray, image: ray}]}");
    At(cluster, {"spec"}) =
        Yaml("managedBy: kueue.x-k8s.io/multikueue, workerGroupSpecs: [{groupName: g}]");
    At(cluster, {"spec", "headGroupSpec", "template"}) = pod;
    At(MakeArray(At(cluster, {"spec", "workerGroupSpecs"}))[0], {"template"}) = pod;
    At(cluster, {"metadata", "namespace"}) = key_.ns;
    At(cluster, {"metadata", "name"}) = key_.name;
    return cluster;
  }

  Result<Object> Create(Json object) { return loop_.Run(store_->Create(kKind, std::move(object))); }
  Result<Object> Get() { return loop_.Run(store_->Get(kKind, key_)); }
  Result<Object> Patch(std::string_view patch) {
    return loop_.Run(store_->Patch(kKind, key_, Yaml(patch)));
  }
  Result<Object> PatchStatus(std::string_view patch) {
    return loop_.Run(store_->PatchStatus(kKind, key_, Yaml(patch)));
  }
  Result<Object> Delete(const std::string& uid = "") {
    return loop_.Run(store_->Delete(kKind, key_, uid));
  }

  void Await(const std::function<bool()>& holds) {
    for (int tries = 0; tries < 1200 && !holds(); ++tries) loop_.Run(loop_.Sleep(50ms));
    ASSERT_TRUE(holds());
  }

  static constexpr Kind kKind = Kind::kRayCluster;
  IoLoop loop_;
  Key key_{GetEnv("CONTRACT_NAMESPACE").empty() ? "default" : GetEnv("CONTRACT_NAMESPACE"),
           "c" + Hex(RandomBytes(4))};
  std::optional<ApiConnection> connection_;
  std::unique_ptr<ObjectStore> store_;
};

TEST_F(StoreContract, CreationGivesAnIdentityAndDefaultsAndHappensOnce) {
  EXPECT_EQ(CodeOf(Get()), Code::kNotFound);
  const Object created = Create(NewCluster()).value();

  EXPECT_EQ(created.uid().size(), 36);
  EXPECT_EQ(created.metadata()["generation"].Int(), 1);
  EXPECT_EQ(created["spec"]["workerGroupSpecs"][0]["numOfHosts"].Int(), 1);
  EXPECT_EQ(Get()->json(), created.json());
  EXPECT_EQ(CodeOf(Create(NewCluster())), Code::kAlreadyExists);
}

TEST_F(StoreContract, AGeneratedNameGainsFiveCharacters) {
  Json cluster = NewCluster("generateName: stem-");
  MakeObject(At(cluster, {"metadata"})).erase("name");

  EXPECT_THAT(Create(cluster)->name(), testing::MatchesRegex("stem-[a-z0-9]{5}"));
}

TEST_F(StoreContract, VersionsRiseWithEachChangeAndGuardWrites) {
  const Object first = Create(NewCluster()).value();
  const std::string guard = Format("metadata: {{resourceVersion: '{}'}}", first.version());

  const Object second = Patch(guard + ", spec: {rayVersion: a}").value();

  EXPECT_GT(VersionNumber(second.version()), VersionNumber(first.version()));
  EXPECT_EQ(second.metadata()["generation"].Int(), 2);
  EXPECT_EQ(Patch("spec: {rayVersion: a}")->version(), second.version());
  EXPECT_EQ(CodeOf(Patch(guard + ", spec: {rayVersion: b}")), Code::kConflict);
  EXPECT_EQ(CodeOf(PatchStatus(guard + ", status: {reason: b}")), Code::kConflict);
}

TEST_F(StoreContract, StatusAndSpecAreWrittenApart) {
  ASSERT_TRUE(Create(NewCluster()));
  ASSERT_TRUE(PatchStatus("status: {reason: kept}, spec: {rayVersion: dropped}"));

  const Object cluster = Patch("status: {reason: dropped}, metadata: {labels: {a: b}}").value();

  EXPECT_EQ(cluster["status"]["reason"].Text(), "kept");
  EXPECT_FALSE(cluster["spec"]["rayVersion"].exists());
  EXPECT_EQ(cluster.metadata()["generation"].Int(), 1);
}

TEST_F(StoreContract, DeletionChecksTheUidAndWaitsForFinalizers) {
  const Object cluster = Create(NewCluster("finalizers: [example.com/hold]")).value();
  EXPECT_EQ(CodeOf(Delete("00000000-0000-0000-0000-000000000000")), Code::kConflict);

  EXPECT_TRUE(Delete(cluster.uid())->is_deleting());
  EXPECT_EQ(CodeOf(Patch("metadata: {finalizers: [example.com/hold, example.com/late]}")),
            Code::kInvalid);
  ASSERT_TRUE(Patch("metadata: {finalizers: []}"));

  EXPECT_EQ(CodeOf(Get()), Code::kNotFound);
  EXPECT_EQ(CodeOf(Delete()), Code::kNotFound);
}

TEST_F(StoreContract, DependentsFollowTheirOwner) {
  Json child = NewObject(Kind::kConfigMap, key_);
  SetController(child, kKind, Create(NewCluster()).value());
  ASSERT_TRUE(loop_.Run(store_->Create(Kind::kConfigMap, child)));

  EXPECT_FALSE(Delete().value());

  Await([&] { return CodeOf(loop_.Run(store_->Get(Kind::kConfigMap, key_))) == Code::kNotFound; });
}

TEST_F(StoreContract, AWatchResumesFromAListAndSeesObjectsLeaveItsSelector) {
  const Scope scope{kKind, key_.ns, "watched=" + key_.name};
  const std::string since = loop_.Run(store_->List(scope, [](const Object&) { FAIL(); })).value();
  ASSERT_TRUE(Create(NewCluster(Format("labels: {{watched: {}}}", key_.name))));
  ASSERT_TRUE(Patch("spec: {rayVersion: a}"));
  const Object last = Patch("metadata: {labels: {watched: null}}").value();

  std::vector<Change::Type> types;
  std::string version;
  const auto watch = [&]() -> Task<> {
    std::ignore = co_await store_->Watch(scope, since, [&](const Change& change) {
      if (change.type == Change::Type::kBookmark) return;
      types.push_back(change.type);
      version = change.object.version();
    });
  };
  TaskGroup watching;
  watching.Spawn(watch());
  Await([&] { return types.size() == 3; });

  EXPECT_THAT(types,
              ElementsAre(Change::Type::kAdded, Change::Type::kModified, Change::Type::kDeleted));
  EXPECT_EQ(version, last.version());
}

}  // namespace
}  // namespace heliostat
