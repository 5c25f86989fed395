#include "plan/render.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/local_service.h"
#include "cli/manifest_files.h"

namespace heliostat {
namespace {

constexpr int64_t kMostPods = 10'000;

class RenderCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    files_.Declare(flags);
    flags.AddChoice("-o,--output", format_, "json yaml", "The format, if not YAML");
    flags.Add("-n,--namespace", space_, "The namespace");
    flags.Add("--local", local_, "As this machine would make them, and not Kubernetes");
  }

  Result<> CheckUsage() override { return files_.CheckGiven(); }

  Async<int> Run(IoLoop& /*loop*/) override {
    const Settings settings = local_ ? LocalSettings() : Settings{.can = {.max_pods = kMostPods}};
    CO_TRY_ASSIGN(ManifestSet set, ReadManifestFiles(files_.All()));
    AssignNamespace(set, space_, space_.empty() ? "default" : space_);
    AddRefusals(set, settings.can);
    CO_TRY(ReportFindings(set));
    JsonArray items;
    for (const Manifest& manifest : set.manifests) {
      items.push_back(manifest.object);
      for (Json& child : RenderChildren(manifest.kind, manifest.object, settings))
        items.push_back(std::move(child));
    }
    PrintDocument(ListOf(std::move(items)), format_);
    co_return 0;
  }

 private:
  FileArguments files_;
  std::string format_ = "yaml";
  std::string space_;
  bool local_ = false;
};

}  // namespace

SubcommandPtr MakeRender() { return std::make_unique<RenderCommand>(); }

}  // namespace heliostat
