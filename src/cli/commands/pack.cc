#include "base/quantity.h"
#include "cli/commands/commands.h"
#include "cli/output/console.h"
#include "code/selection.h"
#include "code/snapshot.h"

namespace heliostat {
namespace {

void PrintList(const Tree& tree) {
  std::string text = "Ships:\n";
  for (const TreeEntry& entry : tree.entries) {
    text += "  " + entry.path;
    if (entry.type == TreeEntry::Type::kLink) text += " -> " + entry.target;
    text += entry.type == TreeEntry::Type::kFolder ? "/\n" : "\n";
  }
  if (!tree.left_out.empty()) text += "\nLeft out:\n";
  for (const auto& [path, rule, cause] : tree.left_out) text += Format("  {}  ({})\n", path, rule);
  text += Format("\nLargest folders:\n{}\n\n{}, {}\n", Join(tree.LargestFolders(), "\n"),
                 Count(tree.CountFiles(), "file"), FormatBytes(tree.CountBytes()));
  Print(EscapeControls(text));
}

Json Describe(const Snapshot& snapshot) {
  JsonArray entries;
  for (const TreeEntry& entry : snapshot.tree.entries) {
    JsonObject described{{"path", entry.path},
                         {"type", entry.type == TreeEntry::Type::kFolder ? "folder" : "file"}};
    if (entry.type == TreeEntry::Type::kLink)
      described = {{"path", entry.path}, {"type", "link"}, {"target", entry.target}};
    if (entry.has_content())
      described.insert({{"bytes", entry.stamp.size},
                        {"executable", entry.type == TreeEntry::Type::kExecutable}});
    entries.push_back(std::move(described));
  }
  JsonArray left_out;
  for (const auto& [path, rule, cause] : snapshot.tree.left_out)
    left_out.push_back(JsonObject{{"path", path}, {"rule", rule}});
  return JsonObject{{"digest", snapshot.digest},
                    {"entries", std::move(entries)},
                    {"leftOut", std::move(left_out)}};
}

class PackCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("DIR", folder_, "The folder to examine");
    flags.Required();
    flags.Add("--list", list_,
              "List the files that would be shipped, and the rule that leaves out each other one");
    flags.Add("--exclude PATTERN", excludes_,
              "Leave out the files that match, as a runtime env's `excludes` does");
    flags.AddChoice("-o,--output", format_, "json yaml",
                    "Print the digest and both lists in this format");
  }

  Async<int> Run(IoLoop& /*loop*/) override {
    const Selection selection = Selection::FromEnvironment(excludes_);
    CO_TRY_ASSIGN(
        const Snapshot snapshot,
        Snapshot::Take([&] { return SelectFolder(folder_, selection); }, CodeCacheFolder()));
    for (const std::string& warning : snapshot.tree.warnings) Say("{}", warning);
    if (!format_.empty()) {
      PrintDocument(Describe(snapshot), format_);
      co_return 0;
    }
    if (list_) PrintList(snapshot.tree);
    Print(snapshot.digest + "\n");
    co_return 0;
  }

 private:
  std::string folder_;
  Strings excludes_;
  std::string format_;
  bool list_ = false;
};

}  // namespace

SubcommandPtr MakePack() { return std::make_unique<PackCommand>(); }

}  // namespace heliostat
