#include "history/output_copier.h"

#include <gmock/gmock.h>

#include "base/async/virtual_loop.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "base/testing.h"

namespace heliostat {
namespace {

// Plays the nodes of one attempt. tests/local/test_outputs.py runs the real ones.
class CopyingOutputs : public testing::Test {
 protected:
  struct FakeNode {
    StringMap files;
    TaskGroup process;
  };

  CopyingOutputs() { store_->Limit({.age = 24h, .bytes = 200}); }

  static std::string Listing(const StringMap& files) {
    NodeOutputs listing;
    for (const auto& [path, text] : files) {
      listing.files[path] = {.bytes = std::ssize(text),
                             .changed_ns = static_cast<uint32_t>(std::hash<std::string>()(text))};
    }
    return WriteJson(listing.ToJson());
  }

  Task<> Serve(std::string id, const StringMap& files) {
    while (NodeLink* link = copier_->LinkTo(id, "pod-" + id)) {
      const Json asked = co_await link->AwaitQuestion();
      const JsonView question = asked;
      const std::string path = PercentDecode(question["read"].Text()).value();
      link->TakeAnswer(
          question["id"].Text(),
          path.empty() ? Listing(files) : files.at(path).substr(question["offset"].Int().value()));
    }
  }

  void Start(const std::string& id) {
    nodes_[id].process.Spawn(Serve(id, nodes_[id].files));
    Wait(1ms);
  }
  void Wait(Duration duration) { loop_.Run(loop_.Sleep(duration)); }
  void End() {
    copier_->End(/*driver_started=*/true);
    loop_.Run(copier_->AwaitLastCopy());
  }
  void Restart() {
    for (auto& [id, node] : nodes_) node.process.Cancel();
    copier_.reset();
    store_.emplace(loop_, folder_.path()).Limit({.age = 24h, .bytes = 200});
    copier_.emplace(loop_, *store_, attempt_, store_->Load(attempt_).value());
  }

  // "a:x=text" for each file that can be read, and "a?" for a node with no last listing.
  std::string Contents() {
    Strings parts;
    for (const NodeOutputs& node : copier_->outputs()) {
      if (!node.is_final) parts.push_back(node.id + "?");
      for (const auto& [path, file] : node.files) {
        parts.push_back(Format("{}:{}={}", node.id, path,
                               loop_.Run(copier_->Read(node.id, path, 0)).value_or("(lost)")));
      }
    }
    return Join(parts, " ");
  }

  VirtualLoop loop_;
  ScratchFolder folder_;
  AttemptId attempt_{"ns", "uid", 1};
  std::optional<OutputStore> store_{std::in_place, loop_, folder_.path()};
  std::optional<OutputCopier> copier_{std::in_place, loop_, *store_, attempt_};
  std::map<std::string, FakeNode> nodes_;
};

TEST_F(CopyingOutputs, KeepsTheLastVersionOfEachFileAndNoDeletedOne) {
  Start("b");
  Start("a");
  nodes_["b"].files = {{"model", "old"}, {"scratch", "x"}};
  Wait(10s);
  nodes_["b"].files = {{"model", "new"}};
  nodes_["a"].files = {{"part", "1"}};
  End();
  Restart();
  EXPECT_EQ(Contents(), "b:model=new a:part=1");
  EXPECT_EQ(ListDirectory(attempt_.PathIn(folder_.path()) / "b").size(), 2);
}

TEST_F(CopyingOutputs, AJobThatWritesNothingWaitsForNothingAndLeavesNothing) {
  Start("a");
  const Time ended = loop_.Now();
  End();
  EXPECT_EQ(loop_.Now(), ended);
  EXPECT_TRUE(copier_->wrote_nothing());
  EXPECT_EQ(store_->Load(attempt_), std::nullopt);
}

TEST_F(CopyingOutputs, NoNodeAtAllIsNotTakenForNoFiles) {
  End();
  EXPECT_FALSE(copier_->wrote_nothing());
}

TEST_F(CopyingOutputs, KeepsWhatALostNodeHadWritten) {
  nodes_["a"].files = {{"early", "1"}};
  Start("a");
  Wait(3s);
  nodes_["a"].process.Cancel();
  End();
  EXPECT_EQ(Contents(), "a? a:early=1");
}

TEST_F(CopyingOutputs, AfterARestartWaitsForTheNodesThatItKnew) {
  Start("a");
  Restart();
  nodes_["a"].files = {{"late", "1"}};
  copier_->End(/*driver_started=*/true);
  Wait(10s);
  Start("a");
  End();
  EXPECT_EQ(Contents(), "a:late=1");
}

TEST_F(CopyingOutputs, AFileThatOutgrowsTheLimitIsNamedAndReadFromItsNode) {
  const std::string large(101, 'x');
  nodes_["a"].files = {{"model", "stale"}, {"small", "1"}};
  Start("a");
  Wait(3s);
  nodes_["a"].files["model"] = large;
  End();
  EXPECT_EQ(DescribeUnkeptFiles(copier_->outputs()), "model (101 B) in pod pod-a");
  EXPECT_EQ(Contents(), Format("a:model={} a:small=1", large));
  nodes_["a"].process.Cancel();
  EXPECT_EQ(Contents(), "a:model=(lost) a:small=1");
}

TEST_F(CopyingOutputs, OldAttemptsMakeRoomButNotWithinAnHour) {
  const AttemptId others[] = {{"ns", "older", 1}, {"ns", "newer", 1}};
  for (const AttemptId& other : others) {
    ASSERT_TRUE(store_->Open(other));
    store_->Charge(other, 100);
    store_->Close(other);
    Wait(1s);
  }
  EXPECT_FALSE(store_->HasRoomFor(attempt_, 50));
  Wait(1h);
  EXPECT_TRUE(store_->HasRoomFor(attempt_, 50));
  EXPECT_FALSE(store_->Load(others[0]));
  EXPECT_TRUE(store_->Load(others[1]));
  Wait(24h);
  store_->Prune();
  EXPECT_FALSE(store_->Load(others[1]));
}

}  // namespace
}  // namespace heliostat
