// What reaches the operating system: files, processes and the database.
#include "base/files.h"

#include <array>

#include <gmock/gmock.h>

#include "base/database.h"
#include "base/process.h"
#include "base/testing.h"

namespace heliostat {
namespace {

TEST(Files, AreWrittenWholeAndReadInPart) {
  const ScratchFolder folder;
  const Path file = folder / "file";
  ASSERT_TRUE(WriteFile(file, "a much longer text"));
  ASSERT_TRUE(WriteFile(file, "0123456789"));
  EXPECT_EQ(ReadFile(file).value(), "0123456789");
  EXPECT_EQ(ReadFileAt(file, 2, 3).value(), "234");
  EXPECT_EQ(ReadFileAt(file, -2, 99).value(), "89");
  EXPECT_EQ(ReadFileAt(file, -99, 2).value(), "01");
  ASSERT_TRUE(ReplaceFile(file, "new"));
  EXPECT_EQ(ReadFile(file).value(), "new");
  EXPECT_EQ(ListDirectory(folder.path()), std::vector{file});
}

TEST(Files, AFailureNamesTheFile) {
  const ScratchFolder folder;
  EXPECT_EQ(
      OutcomeOf(ReadFile(folder / "x")),
      Format("NotFound: cannot open {}/x: No such file or directory", folder.path().native()));
}

TEST(Files, ALockLastsAsLongAsItsDescriptor) {
  const ScratchFolder folder;
  const Path file = folder / "lock";
  Fd shared = LockFile(file, Lock::kShared).value();
  EXPECT_EQ(OutcomeOf(TryLockFile(file, Lock::kShared)), "ok");
  EXPECT_EQ(OutcomeOf(TryLockFile(file, Lock::kExclusive)),
            Format("Conflict: {} is in use", file.native()));
  shared = Fd();
  EXPECT_EQ(OutcomeOf(TryLockFile(file, Lock::kExclusive)), "ok");
}

TEST(Files, RemovingATreeFollowsNoLink) {
  const ScratchFolder folder;
  ASSERT_TRUE(MakeDirectories(folder / "tree/locked"));
  ASSERT_TRUE(MakeDirectories(folder / "kept/inner"));
  std::filesystem::create_symlink(folder / "kept", folder / "tree/locked/link");
  std::filesystem::permissions(folder / "tree/locked", std::filesystem::perms::owner_read);
  EXPECT_EQ(OutcomeOf(RemoveTree(folder / "tree")), "ok");
  EXPECT_FALSE(Exists(folder / "tree"));
  EXPECT_TRUE(IsDirectory(folder / "kept/inner"));
}

TEST(Files, WithinGoesByWholeNames) {
  for (const char* path : {"/a", "/a/", "/a/b", "/a/b/../c"}) EXPECT_TRUE(IsWithin(path, "/a"));
  for (const char* path : {"/", "/ab", "a", "/a/../b", "/a/b/../../c"}) {
    EXPECT_FALSE(IsWithin(path, "/a")) << path;
  }
}

TEST(Process, EndsAsAShellWouldReportIt) {
  const auto exit_code = [](const char* script) {
    return AwaitExit(Spawn({.argv = {"sh", "-c", script}}).value());
  };
  EXPECT_EQ(exit_code("exit 3"), 3);
  EXPECT_EQ(exit_code("kill -TERM $$"), 143);
}

TEST(Process, FailsWithWhatItPrinted) {
  EXPECT_EQ(OutcomeOf(RunToEnd({.argv = {"true"}})), "ok");
  EXPECT_EQ(OutcomeOf(RunToEnd({.argv = {"false"}})), "Unavailable: false exited with code 1");
  EXPECT_EQ(OutcomeOf(RunToEnd({.argv = {"sh", "-c", "echo $A$HOME >&2; exit 1"},
                                .environment = StringMap{{"A", "only this"}}})),
            "Unavailable: only this");
  EXPECT_EQ(OutcomeOf(RunToEnd({.argv = {"/no/such"}})),
            "NotFound: cannot start /no/such: No such file or directory");
}

class DatabaseFile : public ::testing::Test {
 protected:
  // With the first `version` migrations. The third is broken.
  Result<Database> Open(size_t version) {
    static constexpr auto kMigrations = std::to_array<std::string_view>(
        {"CREATE TABLE t (a)", "ALTER TABLE t ADD b DEFAULT 7", "DELETE FROM t; nonsense"});
    return Database::Open(folder_ / "db", std::span(kMigrations).first(version));
  }
  std::vector<Strings> Rows(size_t version) {
    return Open(version).value().Run("SELECT * FROM t").value();
  }

  ScratchFolder folder_;
};

TEST_F(DatabaseFile, MigratesOneWholeStepAtATime) {
  const std::string text("it's\0binary", 11);
  ASSERT_TRUE(Open(1).value().Run("INSERT INTO t VALUES (?)", {text}));
  EXPECT_THAT(OutcomeOf(Open(3)), ::testing::EndsWith("near \"nonsense\": syntax error"));
  EXPECT_EQ(Rows(2), (std::vector<Strings>{{text, "7"}}));
}

TEST_F(DatabaseFile, AFailedTransactionLeavesNothing) {
  Database database = Open(1).value();
  const auto insert_then = [&](int64_t value, const Result<>& ending) {
    return OutcomeOf(database.Transaction([&]() -> Result<> {
      TRY(database.Run("INSERT INTO t VALUES (?)", {value}));
      return ending;
    }));
  };
  EXPECT_EQ(insert_then(1, Fail(Code::kDenied, "no")), "Denied: no");
  EXPECT_EQ(insert_then(2, {}), "ok");
  EXPECT_EQ(Rows(1), std::vector<Strings>{Strings{"2"}});
}

}  // namespace
}  // namespace heliostat
