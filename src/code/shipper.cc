#include "code/shipper.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/json/text.h"
#include "base/quantity.h"
#include "base/yaml/reader.h"
#include "code/packer.h"
#include "code/selection.h"
#include "code/zip.h"

namespace heliostat {
namespace {

constexpr std::string_view kUnpacker =
#include "embedded/heliostat_unpack.py.inc"
    ;
constexpr std::string_view kHook =
#include "embedded/heliostat_site.py.inc"
    ;
constexpr std::string_view kOutputServer =
#include "embedded/heliostat_outputs.py.inc"
    ;
constexpr const char* kHookName = "sitecustomize.py";

constexpr int64_t kSmallTree = int64_t{1} << 20U;
constexpr size_t kMaxPlainZipEntries = 20'000;
constexpr size_t kMaxPackageBytes = size_t{100} << 20U;  // Ray's limit.
constexpr int kMaxShipTries = 3;

bool IsLocal(const std::string& location) { return !location.empty() && !location.contains("://"); }

Result<ZipMember> MemberFor(const Tree& tree, const TreeEntry& entry) {
  if (entry.type == TreeEntry::Type::kFolder)
    return ZipMember{.name = entry.path + "/", .mode = 0755};
  ZipMember member{
      .name = entry.path,
      .mode = static_cast<mode_t>(entry.type == TreeEntry::Type::kExecutable ? 0755 : 0644)};
  if (entry.stamp.size > 0) {
    TRY_ASSIGN(member.content, tree.ReadChunk(entry, 0));
  }
  return member;
}

// Adds Heliostat's sitecustomize.py. The user's own moves to .heliostat/, and runs afterwards.
void AddHook(std::vector<ZipMember>& members) {
  for (ZipMember& member : members) {
    if (member.name == kHookName) member.name.insert(0, ".heliostat/");
  }
  members.push_back({kHookName, std::string(kHook)});
}

ZipMember OutputServer() { return {".heliostat/outputs.py", std::string(kOutputServer)}; }

Result<std::string> WithOutputServer(std::string zip) {
  std::vector<ZipMember> members = {OutputServer()};
  TRY_ASSIGN(std::optional<std::string> own_hook, ReadZipMember(zip, kHookName));
  if (own_hook) members.push_back({kHookName, *std::move(own_hook)});
  AddHook(members);
  return Zip(members, std::move(zip));
}

class Shipper {
 public:
  Shipper(JsonView env, BlobStore& blobs, bool collects_outputs,
          std::function<void(const std::string&)> say)
      : env_(env),
        blobs_(blobs),
        collects_outputs_(collects_outputs),
        say_(std::move(say)),
        selection_(Selection::FromEnvironment(env["excludes"].TextItems())) {}

  Async<Shipment> Run() {
    std::vector<Path> modules;
    for (const std::string& module : env_["py_modules"].TextItems()) {
      if (!IsLocal(module)) continue;
      if (module.ends_with(".whl")) {
        CO_TRY(AddFile(module, {.wheel = Path(module).filename()}));
      } else {
        modules.emplace_back(module);
      }
    }
    if (!modules.empty())
      CO_TRY(co_await AddTree([&] { return SelectModules(modules, selection_); }, {}));

    const std::string folder = env_["working_dir"].Text();
    if (IsLocal(folder) && folder.ends_with(".zip") && !IsDirectory(folder)) {
      CO_TRY(AddFile(folder, {.is_working_dir = true}));
    } else if (IsLocal(folder)) {
      CO_TRY(co_await AddTree([&] { return SelectFolder(folder, selection_); },
                              {.is_working_dir = true}));
    }
    co_return std::move(shipment_);
  }

 private:
  void Add(Package package, std::string bytes) {
    package.blob = Hex(Sha256(bytes));
    package.bytes = std::move(bytes);
    shipment_.digest = package.blob;
    shipment_.packages.push_back(std::move(package));
  }

  Result<> AddFile(const Path& path, Package package) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error))
      return Fail(Code::kNotFound, "cannot ship {}: there is no such file", path.native());
    TRY_ASSIGN(std::string bytes, ReadFile(path, kMaxPackageBytes + 1));
    if (package.is_working_dir && collects_outputs_ && bytes.size() <= kMaxPackageBytes) {
      TRY_ASSIGN(bytes, Within(path.native(), WithOutputServer(std::move(bytes))));
    }
    if (bytes.size() > kMaxPackageBytes)
      return Fail(Code::kInvalid,
                  "{} is over Ray's limit of 100 MiB for one file; ship a folder instead",
                  path.native());
    Add(std::move(package), std::move(bytes));
    return {};
  }

  Async<> AddTree(std::function<Result<Tree>()> select, Package package) {
    for (int tries = 1;; ++tries) {
      CO_TRY_ASSIGN(const Snapshot snapshot, Snapshot::Take(select, CodeCacheFolder()));
      const Result<std::string> sent = co_await AddSnapshot(snapshot, package);
      if (FailedWith(sent, Code::kConflict) && tries < kMaxShipTries) continue;
      CO_TRY(sent);
      shipment_.digest = snapshot.digest;
      const Tree& tree = snapshot.tree;
      for (const std::string& warning : tree.warnings) say_(warning);
      say_(Format("shipping {}: {}, {}{}", tree.label, Count(tree.CountFiles(), "file"),
                  FormatBytes(tree.CountBytes()), *sent));
      co_return {};
    }
  }

  // Returns the end of the "shipping" message, which says how much was uploaded.
  Async<std::string> AddSnapshot(const Snapshot& snapshot, Package package) {
    const Tree& tree = snapshot.tree;
    const bool is_small =
        tree.CountBytes() < kSmallTree && tree.entries.size() < kMaxPlainZipEntries;
    // Ray would unzip a link as a file.
    package.is_stub =
        !is_small || std::ranges::count(tree.entries, TreeEntry::Type::kLink, &TreeEntry::type) > 0;

    std::vector<ZipMember> members;
    for (const TreeEntry& entry : tree.entries) {
      if (package.is_stub && !(package.is_working_dir && IsNeededBeforePython(entry))) continue;
      CO_TRY_ASSIGN(members.emplace_back(), MemberFor(tree, entry));
    }
    Packed packed;
    if (!is_small) {
      CO_TRY_ASSIGN(packed, co_await SendPacks(snapshot, blobs_));
    } else if (package.is_stub) {
      CO_TRY_ASSIGN(std::string pack, PackWhole(snapshot));
      members.push_back(
          {.name = ".heliostat/heliostat.pack", .content = std::move(pack), .compress = false});
    }
    if (package.is_stub) {
      const JsonObject ticket{{"digest", snapshot.digest},
                              {"listing", ToJson(packed.listing_packs)},
                              {"content", ToJson(packed.content_packs)}};
      members.push_back({".heliostat/unpack.py", std::string(kUnpacker)});
      members.push_back({".heliostat/ticket.json", WriteJson(ticket)});
    }
    const bool has_outputs = package.is_working_dir && collects_outputs_;
    if (has_outputs) members.push_back(OutputServer());
    if (has_outputs || package.is_stub) AddHook(members);
    CO_TRY_ASSIGN(std::string zip, Zip(members));
    Add(std::move(package), std::move(zip));
    for (Strings* packs : {&packed.listing_packs, &packed.content_packs})
      std::ranges::move(*packs, std::back_inserter(shipment_.packs));
    co_return is_small ? "" : Format("; sent {}", FormatBytes(packed.sent_bytes));
  }

  // pip and a `py_executable` read the working dir before sitecustomize.py can unpack the tree.
  bool IsNeededBeforePython(const TreeEntry& entry) const {
    if (!reads_early_ || !entry.has_content() || entry.stamp.size > kChunkBytes ||
        entry.path == kHookName)
      return false;
    const bool is_project_file = entry.path.contains("requirements") ||
                                 entry.path.contains("constraints") ||
                                 entry.path == "pyproject.toml" || entry.path == "uv.lock" ||
                                 entry.path == ".python-version";
    return is_project_file || env_text_.contains(entry.path);
  }

  JsonView env_;
  BlobStore& blobs_;
  bool collects_outputs_;
  std::function<void(const std::string&)> say_;
  Selection selection_;
  std::string env_text_ = WriteJson(env_.json());
  bool reads_early_ =
      env_["py_executable"].exists() || env_text_.contains("RAY_RUNTIME_ENV_CREATE_WORKING_DIR");
  Shipment shipment_;
};

}  // namespace

Strings LocalPathsIn(JsonView runtime_env) {
  Strings paths = runtime_env["py_modules"].TextItems();
  paths.push_back(runtime_env["working_dir"].Text());
  std::erase_if(paths, std::not_fn(IsLocal));
  return paths;
}

Result<> InlinePackageFiles(Json& runtime_env) {
  for (const char* installer : {"pip", "uv"}) {
    if (!JsonView(runtime_env)[installer].exists()) continue;
    const bool is_nested = JsonView(runtime_env)[installer]["packages"].exists();
    Json& packages =
        is_nested ? At(runtime_env, {installer, "packages"}) : At(runtime_env, {installer});
    if (!packages.is_string()) continue;
    TRY_ASSIGN(const std::string text,
               Within(installer, ReadFile(JsonView(packages).Text(), kMaxYamlBytes)));
    JsonArray& lines = packages.emplace_array();
    for (const std::string& line : Split(WithoutByteOrderMark(text), '\n')) {
      if (!Trim(line).empty()) lines.emplace_back(Trim(line));
    }
  }
  const std::string conda = JsonView(runtime_env)["conda"].Text();
  if (conda.ends_with(".yml") || conda.ends_with(".yaml")) {
    TRY_ASSIGN(YamlDocument document, Within("conda", ReadYamlMapping(conda)));
    At(runtime_env, {"conda"}) = std::move(document.value);
  }
  return {};
}

Async<Shipment> Ship(JsonView runtime_env, BlobStore& blobs, bool collects_outputs,
                     std::function<void(const std::string&)> say) {
  co_return co_await Shipper(runtime_env, blobs, collects_outputs, std::move(say)).Run();
}

}  // namespace heliostat
