#include "plan/render.h"

#include "backends/local/local_backend.h"
#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/output/console.h"
#include "client/manifest_files.h"
#include "plan/scheduling/batch_scheduler.h"

namespace heliostat {
namespace {

constexpr int64_t kMostPods = 10'000;

class RenderCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    files_.Declare(flags);
    flags.AddChoice("-o,--output", format_, "json yaml", "Print this format (default yaml)");
    AddFlags(flags, target_options_);
    flags.Add("--submitter-image IMAGE", submitter_image_,
              "Assume that the operator has this --submitter-image");
    flags.AddChoice("--batch-scheduler", batch_scheduler_, Join(BatchSchedulerNames(), " "),
                    "Assume that the operator has this --batch-scheduler");
    flags.Add("--local", local_, "Print the objects of a local run instead of those on Kubernetes");
  }

  Result<> CheckUsage() override { return files_.CheckGiven(); }

  Async<int> Run(IoLoop& /*loop*/) override {
    const Settings settings = local_ ? LocalSettings()
                                     : Settings{.can = {.max_pods = kMostPods},
                                                .batch_scheduler = batch_scheduler_,
                                                .submitter_image = submitter_image_};
    CO_TRY_ASSIGN(ManifestSet set, ReadManifestFiles(files_.All()));
    const std::string& ns = target_options_.ns;
    AssignNamespace(set, ns, ns.empty() ? "default" : ns);
    AddRefusals(set, settings.can);
    RefuseIfAllSkipped(set);
    CO_TRY(ReportFindings(set, Console()));
    ListPrinter list(format_);
    for (const Manifest& manifest : set.manifests) {
      list.Add(manifest.object);
      RenderChildren(manifest.kind, manifest.object, settings,
                     [&](const Json& child) { list.Add(child); });
    }
    list.Finish();
    co_return 0;
  }

 private:
  FileArguments files_;
  std::string format_ = "yaml";
  std::string submitter_image_;
  std::string batch_scheduler_;
  TargetOptions target_options_;
  bool local_ = false;
};

}  // namespace

SubcommandPtr MakeRender() { return std::make_unique<RenderCommand>(); }

}  // namespace heliostat
