#include "code/packer.h"

#include <gtest/gtest.h>

#include "base/async/virtual_loop.h"
#include "base/encoding.h"
#include "base/testing.h"
#include "code/selection.h"

namespace heliostat {
namespace {

class MemoryBlobStore : public BlobStore {
 public:
  Async<Strings> Missing(Strings names) override {
    std::erase_if(names, [this](const std::string& name) { return blobs.contains(name); });
    co_return names;
  }

  Async<> Put(std::string name, std::string bytes) override {
    blobs[name] = std::move(bytes);
    co_return {};
  }

  StringMap blobs;
};

class PackerTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(MakeDirectories(folder_ / "tree"));
    for (int file = 0; file < 300; ++file) Edit(file);
  }

  void Edit(int file) {
    ASSERT_TRUE(WriteFile(folder_ / Format("tree/{}", file), RandomBytes(5000)));
  }

  Snapshot Take() {
    return Snapshot::Take([this] { return SelectFolder(folder_ / "tree", {}); }, folder_ / "cache")
        .value();
  }

  Packed Send() { return loop_.Run(SendPacks(Take(), blobs_)).value(); }

  VirtualLoop loop_;
  ScratchFolder folder_;
  MemoryBlobStore blobs_;
};

TEST_F(PackerTest, SendsNothingTwiceEvenWithNoCache) {
  EXPECT_GT(Send().sent_bytes, 1'500'000);
  EXPECT_EQ(Send().sent_bytes, 0);
  ASSERT_TRUE(RemoveTree(folder_ / "cache"));
  EXPECT_EQ(Send().sent_bytes, 0);
}

TEST_F(PackerTest, SendsAgainWhatTheStoreHasLost) {
  const Packed first = Send();
  Edit(7);
  blobs_.blobs.erase(first.content_packs.at(0));
  const Packed second = Send();
  EXPECT_GT(second.sent_bytes, 1'500'000);
  for (const std::string& pack : second.content_packs) EXPECT_TRUE(blobs_.blobs.contains(pack));
}

TEST_F(PackerTest, ManyEditsStaySmallAndLeaveFewPacks) {
  Send();
  int64_t sent = 0;
  for (int file = 0; file < 100; ++file) {
    Edit(file);
    const Packed packed = Send();
    sent += packed.sent_bytes;
    EXPECT_LE(packed.content_packs.size(), 26);
  }
  EXPECT_LT(sent / 100, 32'000);
}

TEST_F(PackerTest, AFileThatChangesAfterTheSnapshotIsNeverSent) {
  const Snapshot snapshot = Take();
  Edit(7);
  EXPECT_TRUE(FailedWith(loop_.Run(SendPacks(snapshot, blobs_)), Code::kConflict));
  EXPECT_TRUE(blobs_.blobs.empty());
}

TEST_F(PackerTest, WithoutACacheFolderNothingInTheCurrentFolderIsRemoved) {
  const Path earlier = std::filesystem::current_path();
  std::filesystem::current_path(folder_ / "tree");
  ASSERT_TRUE(WriteFile(".stamps", "the user's"));
  const Snapshot snapshot =
      Snapshot::Take([this] { return SelectFolder(folder_ / "tree", {}); }, "").value();
  Edit(7);
  EXPECT_TRUE(FailedWith(loop_.Run(SendPacks(snapshot, blobs_)), Code::kConflict));
  std::filesystem::current_path(earlier);
  EXPECT_EQ(ReadFile(folder_ / "tree/.stamps").value_or(""), "the user's");
}

TEST_F(PackerTest, TooManyFilesAreRefused) {
  EXPECT_TRUE(SelectFolder(folder_ / "tree", {.max_files = 300}));
  EXPECT_TRUE(OutcomeOf(SelectFolder(folder_ / "tree", {.max_files = 299}))
                  .contains("over the limit of 299 files"));
}

}  // namespace

}  // namespace heliostat
