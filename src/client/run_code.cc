#include "client/run_code.h"

#include <set>

#include "api/labels.h"
#include "base/cleanup.h"
#include "base/encoding.h"
#include "base/quantity.h"
#include "client/history_client.h"
#include "client/runs.h"
#include "code/stored_tree.h"
#include "net/command_output.h"

namespace heliostat {
namespace {

// Beyond these limits a file is only named, since nobody reads such a diff.
constexpr size_t kMostPatches = 200;
constexpr int64_t kLargestPatchedFile = int64_t{256} << 10U;

Async<StoredTree> OpenCodeOf(HistoryClient& history, const Object& job,
                             size_t most_bytes = SIZE_MAX) {
  const std::string shipment = job.Annotation(annotation::kCode);
  if (shipment.empty()) {
    const std::string commit = job.Annotation(annotation::kGitCommit);
    co_return Fail(Code::kNotFound, "job {} shipped no code (use `run --working-dir` to ship it){}",
                   RunIdOf(job), commit.empty() ? "" : "; it ran at git commit " + commit);
  }
  co_return Within(
      "job " + RunIdOf(job),
      co_await StoredTree::Open(std::bind_front(&HistoryClient::ReadBlob, &history, job.ns()),
                                shipment, most_bytes));
}

// One of the two trees that are compared.
struct Side {
  const TreeEntry* Find(const std::string& path) const {
    const auto found = tree.entries().find(path);
    return found == tree.entries().end() || found->second.type == TreeEntry::Type::kFolder
               ? nullptr
               : &found->second;
  }

  StoredTree tree;
  Path folder;
  Strings wanted;  // The files to fetch into `folder`.
};

std::string DescribeEntry(const TreeEntry* entry) {
  if (entry == nullptr) return "absent";
  if (!entry->has_content()) return "a link to " + entry->target;
  return Format("{} of {}",
                entry->type == TreeEntry::Type::kExecutable ? "an executable" : "a file",
                FormatBytes(entry->stamp.size));
}

bool IsPatchable(const TreeEntry* entry) {
  return entry == nullptr || (entry->has_content() && entry->stamp.size <= kLargestPatchedFile);
}

// Returns "" if the contents are equal.
Async<std::string> UnifiedDiff(IoLoop& loop, const std::string& path, const Side& a,
                               const Side& b) {
  const auto file_in = [&](const Side& side) {
    return side.Find(path) != nullptr ? (side.folder / path).native() : "/dev/null";
  };
  CO_TRY_ASSIGN(CommandOutput diff,
                co_await RunCommand(loop, {.argv = {"diff", "-u", "-L", "a/" + path, "-L",
                                                    "b/" + path, file_in(a), file_in(b)}}));
  if (diff.exit_code > 1) co_return Fail(Code::kInternal, "diff failed: {}", Trim(diff.err));
  co_return std::move(diff.out);
}

}  // namespace

Async<int64_t> CheckOutCode(Target& target, Object job, Path folder) {
  if (Exists(folder) && (!IsDirectory(folder) || !ListDirectory(folder).empty()))
    co_return Fail(Code::kAlreadyExists, "{} is not an empty folder, so nothing was written",
                   folder.native());
  HistoryClient history(target);
  CO_TRY_ASSIGN(const StoredTree tree, co_await OpenCodeOf(history, job));
  Strings paths;
  int64_t files = 0;
  for (const auto& [path, entry] : tree.entries()) {
    paths.push_back(path);
    files += entry.type == TreeEntry::Type::kFolder ? 0 : 1;
  }
  CO_TRY(MakeDirectories(folder, 0777));
  CO_TRY(Within(Format("{} is incomplete", folder.native()),
                co_await tree.Restore(std::move(paths), folder)));
  co_return files;
}

Async<std::vector<FileDifference>> CompareCode(Target& target, Object first, Object second,
                                               size_t most_bytes) {
  std::error_code error;
  const Path scratch =
      std::filesystem::temp_directory_path(error) / ("heliostat-diff-" + Hex(RandomBytes(8)));
  const Cleanup remove_scratch([&] { std::ignore = RemoveTree(scratch); });
  HistoryClient history(target);
  Side a{.folder = scratch / "a"};
  Side b{.folder = scratch / "b"};
  CO_TRY_ASSIGN(a.tree, co_await OpenCodeOf(history, first, most_bytes));
  CO_TRY_ASSIGN(b.tree, co_await OpenCodeOf(history, second, most_bytes));

  std::set<std::string> paths;
  for (const Side* side : {&a, &b}) {
    for (const auto& [path, entry] : side->tree.entries()) paths.insert(path);
  }
  std::vector<FileDifference> differences;
  std::vector<size_t> patched;
  for (const std::string& path : paths) {
    const TreeEntry* before = a.Find(path);
    const TreeEntry* after = b.Find(path);
    const bool is_in_both = before != nullptr && after != nullptr;
    if (before == after || (is_in_both && std::tie(before->type, before->target, before->hashes) ==
                                              std::tie(after->type, after->target, after->hashes)))
      continue;
    if (patched.size() < kMostPatches && IsPatchable(before) && IsPatchable(after)) {
      patched.push_back(differences.size());
      if (before != nullptr) a.wanted.push_back(path);
      if (after != nullptr) b.wanted.push_back(path);
    }
    const std::string_view only_one = before == nullptr ? "added" : "removed";
    differences.push_back({path, is_in_both ? "changed" : only_one,
                           Format("{} differs: it was {}, and is {}\n", path, DescribeEntry(before),
                                  DescribeEntry(after))});
  }

  // The image that the chart runs has no `diff`, and no folder to write in.
  if (!patched.empty() && !FindProgram("diff", GetEnv("PATH"))) {
    target.listener().Notice(
        "only the names of changed files are shown, since comparing their lines needs the program "
        "`diff`");
    patched.clear();
  }
  if (patched.empty()) co_return differences;
  CO_TRY(MakeDirectories(scratch));
  for (const Side* side : {&a, &b}) CO_TRY(co_await side->tree.Restore(side->wanted, side->folder));
  for (const size_t index : patched) {
    CO_TRY_ASSIGN(std::string patch,
                  co_await UnifiedDiff(target.loop(), differences[index].path, a, b));
    if (!patch.empty()) differences[index].patch = std::move(patch);
  }
  co_return differences;
}

}  // namespace heliostat
