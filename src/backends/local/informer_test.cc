// The mirror is tested here because it needs a real store.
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
  int lists = 0;

 private:
  EventLoop& clock_;
  std::vector<Change> held_;
  std::function<void(Change)> deliver_;
};

class Mirroring : public ::testing::Test {
 protected:
  static constexpr Kind kKind = Kind::kService;

  Object Create(const std::string& name, const std::string& space = "team") {
    return loop_.Run(store_.source->Create(kKind, NewObject(kKind, {space, name}))).value();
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

  Mirror::Hooks Hooks() {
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
  Mirror mirror_{loop_, store_, {kKind, "team"}, Hooks()};
};

TEST_F(Mirroring, ListsOnceAndThenFollowsItsScope) {
  const Object a = Create("a");
  EXPECT_FALSE(mirror_.synced());
  EXPECT_EQ(Told(), "a@1 ok");
  EXPECT_TRUE(mirror_.synced());
  EXPECT_FALSE(mirror_.Note(Create("b", "elsewhere")));
  Touch(a);
  EXPECT_EQ(Told(1min), "a@3");
  EXPECT_FALSE(mirror_.Find(a.key())["spec"].exists());
  Delete(a);
  EXPECT_EQ(Told(), "-a");
  EXPECT_EQ(store_.lists, 1);
}

TEST_F(Mirroring, BacksOffWhileTheStoreIsDown) {
  store_.down = true;
  EXPECT_EQ(Told(100ms), "Unavailable: down Unavailable: down");
  Told(1min);
  EXPECT_LT(store_.lists, 70);
  store_.down = false;
  Create("a");
  EXPECT_EQ(Told(2s), "a@1 ok");
}

TEST_F(Mirroring, ListsAgainWhenItsWatchExpiresAndReportsOnlyTheDifference) {
  const Object a = Create("a");
  const Object b = Create("b");
  Create("c");
  EXPECT_EQ(Told(), "a@1 b@2 c@3 ok");
  Delete(a);
  for (int i = 0; i < 300; ++i) Touch(b);
  EXPECT_EQ(Told(), "-a b@304 ok");
}

TEST_F(Mirroring, StartsOverWhenTheStoreDoes) {
  Touch(Touch(Create("a")));
  Create("b");
  EXPECT_EQ(Told(), "a@3 b@4 ok");
  store_.source = &fresh_store_;
  Create("a");
  EXPECT_EQ(Told(1min), "-a -b a@1 ok");
}

TEST_F(Mirroring, ALateWatchDoesNotUndoAWrite) {
  StartLagging();
  const Object written = Touch(Create("a"));
  EXPECT_TRUE(mirror_.Note(written));
  EXPECT_EQ(Told(), "a@2");
  Touch(written);
  EXPECT_EQ(ToldOnCatchingUp(), "a@3");
}

TEST_F(Mirroring, ALateAnswerDoesNotUndoTheWatch) {
  const Object a = Delete(Create("a"));
  EXPECT_EQ(Told(), "ok");
  mirror_.Note(a);
  Create("a");
  EXPECT_EQ(Told(), "a@3");
  mirror_.NoteGone(a);
  EXPECT_EQ(Told(), "");
}

TEST_F(Mirroring, ALateWatchDoesNotBringBackWhatWasDeleted) {
  const Object a = Create("a");
  StartLagging("a@1 ok");
  Touch(a);
  mirror_.NoteGone(Delete(a));
  EXPECT_EQ(Told(), "-a");
  Create("a");
  EXPECT_EQ(ToldOnCatchingUp(), "a@4");
}

TEST_F(Mirroring, ALateWatchDoesNotBringBackAnEarlierBearerOfTheName) {
  StartLagging();
  for (int round = 0; round < 2; ++round) {
    const Object a = Create("a");
    mirror_.Note(a);
    mirror_.NoteGone(Delete(a));
  }
  EXPECT_EQ(Told(), "a@1 -a a@3 -a");
  EXPECT_EQ(ToldOnCatchingUp(), "");
}

TEST_F(Mirroring, ALateWatchDoesNotShowWhatWasDeletedUnseen) {
  StartLagging();
  mirror_.NoteGone(Delete(Create("a")));
  EXPECT_EQ(ToldOnCatchingUp(), "");
}

TEST_F(Mirroring, WhatWasWronglySaidToBeGoneComesBack) {
  const Object a = Create("a");
  EXPECT_EQ(Told(), "a@1 ok");
  mirror_.NoteGone(a);
  EXPECT_EQ(Told(), "-a");
  EXPECT_EQ(Told(10min), "a@1 ok");
}

TEST_F(Mirroring, ALateDeletionSparesTheSuccessor) {
  const Object a = Create("a");
  StartLagging("a@1 ok");
  Delete(a);
  mirror_.Note(Create("a"));
  EXPECT_EQ(ToldOnCatchingUp(), "a@3");
}

TEST_F(Mirroring, ASlowListUndoesNothingThatWasWrittenMeanwhile) {
  store_.list_delay = 5s;
  const Object changed = Create("changed");
  const Object deleted = Create("deleted");
  EXPECT_EQ(Told(), "");
  mirror_.Note(Touch(changed));
  mirror_.NoteGone(Delete(deleted));
  mirror_.Note(Create("new"));
  const Object brief = Create("brief");
  mirror_.Note(brief);
  mirror_.NoteGone(Delete(brief));
  EXPECT_EQ(Told(), "changed@3 new@5 brief@6 -brief");
  EXPECT_EQ(Told(1min), "ok");
  EXPECT_EQ(mirror_.objects().size(), 2U);
}

}  // namespace
}  // namespace heliostat
