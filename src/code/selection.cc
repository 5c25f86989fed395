#include "code/selection.h"

#include <dirent.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <tuple>

#include <climits>

#include "base/os/process.h"
#include "base/os/user_folders.h"
#include "base/quantity.h"
#include "code/credential_files.h"
#include "code/ignore_rules.h"
#include "code/tracked_files.h"

namespace heliostat {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxIgnoreFileBytes = size_t{16} << 20U;
constexpr const char* kExcludeFile = ".git/info/exclude";

// Adds the rules of an ignore file, if it exists. Like git, this does not follow a symlink.
Result<> AddFile(const Path& file, const std::string& folder, const std::string& source,
                 IgnoreRules& rules) {
  struct stat status{};
  if (lstat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  TRY_ASSIGN(const std::string text, ReadFile(file, kMaxIgnoreFileBytes));
  rules.Add(text, folder, source);
  return {};
}

// In a worktree or a submodule, `.git` is a file that names the repository's folder.
Path ExcludeFileOf(const Path& top) {
  const auto first_line = [](const Path& file) -> std::string {
    std::error_code error;
    if (!fs::is_regular_file(file, error)) return "";
    return std::string(Trim(Cut(ReadFile(file, PATH_MAX).value_or(""), "\n").before));
  };
  const std::string link = first_line(top / ".git");
  const Path own = top / (link.empty() ? ".git" : Cut(link, "gitdir: ").after);
  return own / first_line(own / "commondir") / "info/exclude";
}

Result<Strings> NamesIn(const Path& folder) {
  const std::unique_ptr<DIR, decltype([](DIR* open) { closedir(open); })> listing(
      opendir(folder.c_str()));
  if (!listing) return FailUnreadable(folder);
  Strings names;
  for (errno = 0; const dirent* entry = readdir(listing.get()); errno = 0) {
    if (const std::string_view name = entry->d_name; name != "." && name != "..")
      names.emplace_back(name);
  }
  if (errno != 0) return FailUnreadable(folder);
  std::ranges::sort(names);
  return names;
}

// Walks one folder, and adds its entries to `tree` with `prefix` in front of their paths.
class Walk {
 public:
  Walk(const Selection& selection, Path root, std::string prefix, Tree& tree)
      : selection_(selection), root_(std::move(root)), prefix_(std::move(prefix)), tree_(tree) {
    fixed_[0].Add(Join(selection.default_excludes, "\n"), "", "default");
    fixed_[1].Add(Join(selection.excludes, "\n"), "", "excludes");
  }

  Result<> Run() {
    TRY_ASSIGN(Rules rules, RulesFromAbove());
    return Enter("", std::move(rules));
  }

 private:
  struct Rules {
    IgnoreRules git;  // Matches paths that are prefixed with `above_`.
    IgnoreRules ray;
    std::shared_ptr<TrackedFiles> tracked;  // Null outside a repository.
    // The rule by which git ignores this folder, which is entered only for its tracked files.
    std::optional<std::string> ignored_by;
    bool is_forced = false;  // A `!` rule in .rayignore overrides git for this folder.
  };

  // Returns the git rules that the root inherits from the repository around it.
  Result<Rules> RulesFromAbove() {
    Rules rules;
    Path top = root_;
    while (!Exists(top / ".git") && top.has_relative_path()) top = top.parent_path();
    if (!selection_.reads_gitignore || top == root_ || !Exists(top / ".git")) return rules;
    rules.tracked = TrackedFilesOf(top, "");
    TRY(AddFile(ExcludeFileOf(top), "", (top / kExcludeFile).lexically_relative(root_), rules.git));
    for (const Path& step : root_.lexically_relative(top)) {
      const Path file = top / above_ / ".gitignore";
      TRY(AddFile(file, above_, file.lexically_relative(root_), rules.git));
      above_ += step.native() + "/";
    }
    return rules;
  }

  // `folder` is empty, or ends in a slash.
  Result<> Enter(const std::string& folder, Rules rules) {
    TRY_ASSIGN(const Strings names, NamesIn(root_ / folder));
    const auto add = [&](const std::string& name, const std::string& place, IgnoreRules& kind) {
      return AddFile(root_ / folder / name, place, prefix_ + folder + name, kind);
    };
    const auto has = [&](const char* name) { return std::ranges::binary_search(names, name); };
    if (selection_.reads_gitignore && has(".git")) {
      rules.git = {};
      rules.ignored_by.reset();
      rules.tracked = TrackedFilesOf(root_ / folder, folder);
      TRY(AddFile(ExcludeFileOf(root_ / folder), above_ + folder, prefix_ + folder + kExcludeFile,
                  rules.git));
    }
    if (selection_.reads_gitignore && has(".gitignore"))
      TRY(add(".gitignore", above_ + folder, rules.git));
    if (has(".rayignore")) TRY(add(".rayignore", folder, rules.ray));

    for (const std::string& name : names) {
      if (std::ssize(tree_.entries) > 2 * selection_.max_files)
        break;  // The tree is over the limit, and these entries are enough for the error message.
      TRY(Visit(folder + name, rules));
    }
    return {};
  }

  // A repository with no index tracks nothing yet.
  std::shared_ptr<TrackedFiles> TrackedFilesOf(const Path& top, const std::string& folder) const {
    if (IsDirectory(top / ".git") && !Exists(top / ".git/index")) return nullptr;
    return std::make_shared<TrackedFiles>(root_ / folder, folder);
  }

  std::optional<std::string> OwnExcludingRule(const std::string& path, bool is_folder,
                                              const Rules& rules) const {
    if (is_folder && std::ranges::count(selection_.own_folders, root_ / path) > 0)
      return "Heliostat's own folder";
    for (const IgnoreRules* kind : {&fixed_[0], &fixed_[1], &rules.ray}) {
      if (std::optional<std::string> rule = kind->ExcludingRule(path, is_folder)) return rule;
    }
    return std::nullopt;
  }

  bool IsTracked(const std::string& path, bool is_folder, const Rules& rules) {
    const Result<bool> is_tracked = rules.tracked ? rules.tracked->Has(path, is_folder) : false;
    if (!is_tracked) {
      tree_.warnings.push_back(
          Format("git cannot list the tracked files, so tracked files that match .gitignore are "
                 "not shipped: {}",
                 is_tracked.error().message));
    }
    return is_tracked.value_or(false);
  }

  Result<> Visit(const std::string& path, const Rules& rules) {
    const std::string source = root_.native() + "/" + path;
    struct stat status{};
    if (lstat(source.c_str(), &status) != 0)
      return errno == ENOENT ? Result<>() : FailUnreadable(source);
    const bool is_folder = S_ISDIR(status.st_mode);
    const auto leave_out = [&](std::string rule, Omission::Cause cause) {
      tree_.left_out.push_back({prefix_ + path + (is_folder ? "/" : ""), std::move(rule), cause});
      return Result<>();
    };
    if (std::optional<std::string> rule = OwnExcludingRule(path, is_folder, rules))
      return leave_out(*std::move(rule), Omission::Cause::kOther);
    const bool is_forced = rules.ray.ForceIncludes(path, is_folder);
    if (!is_forced && HoldsCredentials(path, source, status))
      return leave_out("it may hold credentials", Omission::Cause::kCredentials);
    std::optional<std::string> ignored_by;
    if (!is_forced && !rules.is_forced)
      ignored_by =
          rules.ignored_by ? rules.ignored_by : rules.git.ExcludingRule(above_ + path, is_folder);
    if (ignored_by && !IsTracked(path, is_folder, rules))
      return leave_out(*std::move(ignored_by), Omission::Cause::kGit);
    if (!is_folder) return Add(path, source, status, rules);

    Rules inside = rules;
    inside.ignored_by = std::move(ignored_by);
    inside.is_forced = rules.is_forced || is_forced;
    return Add(path, source, status, inside);
  }

  // For a folder, `rules` are the rules that apply inside it.
  Result<> Add(const std::string& path, const std::string& source, const struct stat& status,
               const Rules& rules) {
    if (ToValidUtf8(path) != path)
      return Fail(Code::kInvalid, "the name of {:?} is not UTF-8; rename it, or leave it out",
                  source);

    TreeEntry entry{.path = prefix_ + path, .base = static_cast<uint16_t>(tree_.bases.size() - 1)};
    if (S_ISDIR(status.st_mode)) {
      const size_t before = tree_.entries.size();
      TRY(Enter(path + "/", rules));
      if (tree_.entries.size() > before) return {};
      entry.type = TreeEntry::Type::kFolder;
    } else if (S_ISREG(status.st_mode)) {
      entry.type =
          (status.st_mode & S_IXUSR) != 0 ? TreeEntry::Type::kExecutable : TreeEntry::Type::kFile;
      entry.stamp = Stamp::Of(status);
    } else if (!S_ISLNK(status.st_mode)) {
      return Skip(entry.path, "it is a socket, a FIFO or a device");
    } else if (entry.target = TargetWithin(source); entry.target.empty()) {
      return Skip(entry.path, "it is a link that points outside the shipped folder");
    } else if (ToValidUtf8(entry.target) != entry.target) {
      return Fail(Code::kInvalid, "the target of the link {} is not UTF-8", source);
    } else {
      entry.type = TreeEntry::Type::kLink;
    }
    tree_.entries.push_back(std::move(entry));
    return {};
  }

  Result<> Skip(const std::string& path, const std::string& reason) {
    tree_.left_out.push_back({path, reason});
    tree_.warnings.push_back(Format("skipping {}: {}", path, reason));
    return {};
  }

  // Returns the symlink's target as a relative path, or the empty string if it leaves the tree.
  std::string TargetWithin(const Path& link) const {
    std::error_code error;
    const Path target = fs::read_symlink(link, error);
    const Path end = fs::weakly_canonical(link.parent_path() / target, error);  // Fails on a loop.
    if (!error && !IsWithin(end, root_)) return "";
    const Path from_root =
        (link.parent_path().lexically_relative(root_) / target).lexically_normal();
    if (target.is_relative() && !from_root.empty() && *from_root.begin() != "..") return target;
    // The target is absolute, or passes through the root's parent, so it would break on a node.
    const Path named = (link.parent_path() / target).lexically_normal();
    if (IsWithin(named, root_)) return named.lexically_relative(link.parent_path());
    return error ? "" : end.lexically_relative(link.parent_path());
  }

  const Selection& selection_;
  Path root_;
  std::string prefix_;
  Tree& tree_;
  std::array<IgnoreRules, 2> fixed_;
  std::string above_;  // The path from the top of the repository to `root_`.
};

Result<Path> RealPath(const Path& path) {
  std::error_code error;
  Path real = fs::canonical(path, error);
  if (error) return Fail(Code::kNotFound, "cannot ship {}: {}", path.native(), error.message());
  return real;
}

// Warns of the first few paths omitted for `cause`, with folders first and hidden paths last.
void WarnOfOmissions(Tree& tree, Omission::Cause cause, std::string_view why) {
  constexpr size_t kMaxNamed = 5;
  Strings paths;
  for (const Omission& omission : tree.left_out) {
    if (omission.cause == cause) paths.push_back(ToValidUtf8(omission.path));
  }
  if (paths.empty()) return;
  std::ranges::sort(paths, {}, [](const std::string& path) {
    return std::tuple(path.starts_with('.'), !path.ends_with('/'), std::string_view(path));
  });
  const size_t named = std::min(paths.size(), kMaxNamed);
  tree.warnings.push_back(
      Format("not shipping {}{}, which {}; to ship one, add a line such as `!{}` to .rayignore",
             Join(std::span(paths).first(named), ", "),
             named < paths.size() ? Format(" and {} more", paths.size() - named) : "", why,
             paths.front()));
}

Result<Tree> Finish(Tree tree, const Selection& selection) {
  std::ranges::sort(tree.entries, {}, &TreeEntry::path);
  WarnOfOmissions(tree, Omission::Cause::kCredentials, "may hold credentials");
  WarnOfOmissions(tree, Omission::Cause::kGit, "git ignores");
  if (tree.CountFiles() == 0 && !tree.left_out.empty()) {
    const auto& [path, rule, cause] = tree.left_out.back();
    tree.warnings.push_back(
        Format("no file in {} is shipped; {} is left out by {}", tree.label, path, rule));
  }
  const bool has_too_many =
      tree.CountFiles() > selection.max_files || std::ssize(tree.entries) > 2 * selection.max_files;
  if (!has_too_many && tree.CountBytes() <= selection.max_bytes) return tree;
  return Fail(
      Code::kInvalid,
      "{} is over the limit of {}; leave some of these out with .rayignore or `excludes`:\n{}",
      tree.label,
      has_too_many ? Count(selection.max_files, "file") : FormatBytes(selection.max_bytes),
      Join(tree.LargestFolders(has_too_many), "\n"));
}

}  // namespace

Path CodeCacheFolder() {
  if (const Path home = GetEnv("HELIOSTAT_HOME"); IsDirectory(home)) return home / "hashes";
  return UserCacheFolder();
}

Selection Selection::FromEnvironment(Strings excludes) {
  StringMap variables = CurrentEnvironment();
  const auto defaults =
      variables.emplace("RAY_OVERRIDE_RUNTIME_ENV_DEFAULT_EXCLUDES", ".git,.venv,venv,__pycache__")
          .first;
  Selection selection{.excludes = std::move(excludes),
                      .reads_gitignore = variables["RAY_IGNORE_GITIGNORE"] != "1"};
  for (const std::string& pattern : Split(defaults->second, ','))
    selection.default_excludes.emplace_back(Trim(pattern));
  for (const Path& folder :
       {CodeCacheFolder(), Path(variables["HELIOSTAT_HOME"]), UserStateFolder()}) {
    std::error_code error;
    if (!folder.empty())
      selection.own_folders.push_back(fs::weakly_canonical(fs::absolute(folder, error), error));
  }
  return selection;
}

Result<Tree> SelectFolder(const Path& folder, const Selection& selection) {
  TRY_ASSIGN(const Path root, RealPath(folder));
  if (!IsDirectory(root))
    return Fail(Code::kInvalid, "cannot ship {}: it is not a folder", folder.native());
  Tree tree{.label = root, .bases = {root}};
  TRY(Walk(selection, root, "", tree).Run());
  return Finish(std::move(tree), selection);
}

Result<Tree> SelectModules(const std::vector<Path>& modules, const Selection& selection) {
  Tree tree;
  Strings names;
  for (const Path& module : modules) {
    TRY_ASSIGN(const Path real, RealPath(module));
    Path named = fs::absolute(module).lexically_normal();
    if (!named.has_filename()) named = named.parent_path();
    const std::string name = named.filename();
    if (std::ranges::count(names, name) > 0)
      return Fail(Code::kInvalid, "py_modules has two modules called {}", name);
    names.push_back(name);
    tree.bases.push_back(named.parent_path());
    struct stat status{};
    if (IsDirectory(real)) {
      TRY(Walk(selection, real, name + "/", tree).Run());
    } else if (stat(real.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
      tree.entries.push_back({.path = name,
                              .base = static_cast<uint16_t>(tree.bases.size() - 1),
                              .stamp = Stamp::Of(status)});
    } else {
      return Fail(Code::kInvalid, "cannot ship {}: it is neither a folder nor a file",
                  module.native());
    }
  }
  tree.label = Join(names, ", ");
  return Finish(std::move(tree), selection);
}

}  // namespace heliostat
