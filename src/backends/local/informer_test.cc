// The informer is tested here because it needs a real store.
#include "store/informer.h"

#include <gmock/gmock.h>

#include "backends/local/local_store.h"
#include "base/async/virtual_loop.h"
#include "base/testing.h"

namespace heliostat {
namespace {

// A store whose lists and watches can be slow, or fail.
class DistantStore : public LocalStore {
 public:
  explicit DistantStore(EventLoop& loop) : LocalStore(loop, {}), clock_(loop) {}

  Async<std::string> List(Scope scope, std::function<void(Object)> on_object) override {
    ++lists;
    if (down) co_return Fail(Code::kUnavailable, "down");
    const auto version = co_await source->LocalStore::List(scope, on_object);
    co_await clock_.Sleep(list_delay);
    co_return version;
  }

  Async<> Watch(Scope scope, std::string since, std::function<void(Change)> on_change) override {
    deliver_ = on_change;
    const auto hold = [this](Change change) {
      if (change.object.version() == lost_version) return;
      held_.push_back(std::move(change));
      if (!lagging) CatchUp();
    };
    const Result<> end =
        co_await WithTimeout(clock_, 10s, source->LocalStore::Watch(scope, since, hold));
    co_return FailedWith(end, Code::kExpired) ? end : Result<>();
  }

  void CatchUp() {
    for (const Change& change : std::exchange(held_, {})) deliver_(change);
  }

  LocalStore* source = this;
  Duration list_delay{};
  bool down = false;
  bool lagging = false;
  std::string lost_version;
  int lists = 0;

 private:
  EventLoop& clock_;
  std::vector<Change> held_;
  std::function<void(Change)> deliver_;
};

class InformerTest : public ::testing::Test {
 protected:
  static constexpr Kind kKind = Kind::kService;

  Object Create(const std::string& name, const std::string& ns = "team") {
    return loop_.Run(store_.source->Create(kKind, NewObject(kKind, {ns, name}))).value();
  }
  Object Touch(const Object& object) {
    const Json patch = JsonObject{{"spec", ++touches_}};
    return loop_.Run(store_.Patch(kKind, object.key(), patch)).value();
  }
  Object Delete(const Object& object) {
    EXPECT_TRUE(loop_.Run(store_.Delete(kKind, object.key(), "")));
    return object;
  }

  // What the hooks were told since the last call: name@version for a change, -name for a loss.
  std::string Told(Duration wait = 1s) {
    loop_.Run(loop_.Sleep(wait));
    return Join(std::exchange(told_, {}), " ");
  }
  void StartLagging(std::string_view expected = "ok") {
    EXPECT_EQ(Told(), expected);
    store_.lagging = true;
  }
  std::string ToldOnCatchingUp() {
    loop_.Run(loop_.Sleep(1s));
    store_.CatchUp();
    return Told();
  }

  Informer::Hooks Hooks() {
    return {
        .on_change =
            [this](const Object& before, const Object& after) {
              told_.push_back(after ? after.name() + "@" + after.version() : "-" + before.name());
            },
        .on_sync = [this](const Result<>& result) { told_.push_back(OutcomeOf(result)); },
        .trim =
            [](const Object& object) {
              return Object(JsonObject{{"metadata", object.metadata().json()}});
            }};
  }

  VirtualLoop loop_;
  LocalStore fresh_store_{loop_, {}};
  DistantStore store_{loop_};
  int touches_ = 0;
  Strings told_;
  Informer informer_{loop_, store_, {kKind, "team"}, Hooks()};
};

TEST_F(InformerTest, ListsOnceAndThenFollowsItsScope) {
  const Object a = Create("a");
  EXPECT_FALSE(informer_.synced());
  EXPECT_EQ(Told(), "a@1 ok");
  EXPECT_TRUE(informer_.synced());
  EXPECT_FALSE(informer_.Observe(Create("b", "elsewhere")));
  Touch(a);
  EXPECT_EQ(Told(1min), "a@3");
  EXPECT_FALSE(informer_.Find(a.key())["spec"].exists());
  Delete(a);
  EXPECT_EQ(Told(), "-a");
  EXPECT_EQ(store_.lists, 1);
}

TEST_F(InformerTest, BacksOffWhileTheStoreIsDown) {
  store_.down = true;
  EXPECT_EQ(Told(100ms), "Unavailable: down Unavailable: down");
  Told(1min);
  EXPECT_LT(store_.lists, 70);
  store_.down = false;
  Create("a");
  EXPECT_EQ(Told(2s), "a@1 ok");
}

TEST_F(InformerTest, ListsAgainWhenItsWatchExpiresAndReportsOnlyTheDifference) {
  const Object a = Create("a");
  const Object b = Create("b");
  Create("c");
  EXPECT_EQ(Told(), "a@1 b@2 c@3 ok");
  Delete(a);
  for (int i = 0; i < 300; ++i) Touch(b);
  EXPECT_EQ(Told(), "-a b@304 ok");
}

TEST_F(InformerTest, StartsOverWhenTheStoreDoes) {
  Touch(Touch(Create("a")));
  Create("b");
  EXPECT_EQ(Told(), "a@3 b@4 ok");
  store_.source = &fresh_store_;
  Create("a");
  EXPECT_EQ(Told(1min), "-a -b a@1 ok");
}

TEST_F(InformerTest, ALateWatchDoesNotUndoAWrite) {
  StartLagging();
  const Object written = Touch(Create("a"));
  EXPECT_TRUE(informer_.Observe(written));
  EXPECT_EQ(Told(), "a@2");
  Touch(written);
  EXPECT_EQ(ToldOnCatchingUp(), "a@3");
}

TEST_F(InformerTest, ALateAnswerDoesNotUndoTheWatch) {
  const Object a = Delete(Create("a"));
  EXPECT_EQ(Told(), "ok");
  informer_.Observe(a);
  Create("a");
  EXPECT_EQ(Told(), "a@3");
  informer_.ObserveDeletion(a);
  EXPECT_EQ(Told(), "");
}

TEST_F(InformerTest, ALateWatchDoesNotBringBackWhatWasDeleted) {
  const Object a = Create("a");
  StartLagging("a@1 ok");
  Touch(a);
  informer_.ObserveDeletion(Delete(a));
  EXPECT_EQ(Told(), "-a");
  Create("a");
  EXPECT_EQ(ToldOnCatchingUp(), "a@4");
}

TEST_F(InformerTest, ALateWatchDoesNotBringBackAnEarlierBearerOfTheName) {
  StartLagging();
  for (int round = 0; round < 2; ++round) {
    const Object a = Create("a");
    informer_.Observe(a);
    informer_.ObserveDeletion(Delete(a));
  }
  EXPECT_EQ(Told(), "a@1 -a a@3 -a");
  EXPECT_EQ(ToldOnCatchingUp(), "");
}

TEST_F(InformerTest, ALateWatchDoesNotShowWhatWasDeletedUnseen) {
  StartLagging();
  informer_.ObserveDeletion(Delete(Create("a")));
  EXPECT_EQ(ToldOnCatchingUp(), "");
}

TEST_F(InformerTest, WhatWasWronglySaidToBeGoneComesBack) {
  const Object a = Create("a");
  EXPECT_EQ(Told(), "a@1 ok");
  informer_.ObserveDeletion(a);
  EXPECT_EQ(Told(), "-a");
  EXPECT_EQ(Told(2min), "a@1 ok");
}

TEST_F(InformerTest, ALateDeletionSparesTheSuccessor) {
  const Object a = Create("a");
  StartLagging("a@1 ok");
  Delete(a);
  informer_.Observe(Create("a"));
  EXPECT_EQ(ToldOnCatchingUp(), "a@3");
}

TEST_F(InformerTest, ASlowListUndoesNothingThatWasWrittenMeanwhile) {
  store_.list_delay = 5s;
  const Object changed = Create("changed");
  const Object deleted = Create("deleted");
  EXPECT_EQ(Told(), "changed@1 deleted@2");
  informer_.Observe(Touch(changed));
  informer_.ObserveDeletion(Delete(deleted));
  informer_.Observe(Create("new"));
  const Object brief = Create("brief");
  informer_.Observe(brief);
  informer_.ObserveDeletion(Delete(brief));
  EXPECT_EQ(Told(), "changed@3 -deleted new@5 brief@6 -brief");
  EXPECT_EQ(Told(1min), "ok");
  EXPECT_EQ(informer_.objects().size(), 2U);
}

TEST_F(InformerTest, FindsAChangeThatTheWatchHasLost) {
  const Object a = Create("a");
  EXPECT_EQ(Told(), "a@1 ok");
  store_.lost_version = "2";
  Touch(a);
  EXPECT_EQ(Told(4min), "");
  EXPECT_EQ(Told(2min), "a@2 ok");
}

TEST_F(InformerTest, CompressesWhatIsNotReadAndGivesItBackWhole) {
  Objects made;
  for (int number = 0; number < 200; ++number) made.push_back(Create(Format("s{}", number)));
  Told(5s);
  const auto is_compressed = [](const auto& entry) { return entry.second.is_compressed(); };
  EXPECT_GE(std::ranges::count_if(informer_.objects(), is_compressed), 200 - 64);

  for (const Object& object : made)
    EXPECT_EQ(informer_.Find(object.key()).metadata().json(), object.metadata().json());
  EXPECT_EQ(std::ranges::count_if(informer_.objects(), is_compressed), 0);
  Told(5s);
  EXPECT_EQ(std::ranges::count_if(informer_.objects(), is_compressed), 200 - 64);
}

}  // namespace
}  // namespace heliostat
