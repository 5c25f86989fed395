#include "api/crd.h"
#include "api/name_rules.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/target.h"
#include "operator/installation.h"

namespace heliostat {
namespace {

class InstallCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--apply", apply_,
              "Apply the objects to the cluster of --context, instead of printing them");
    flags.Add("--image", installation_.image, "The operator's image, in a registry of yours");
    flags.Add("--submitter-image", installation_.submitter_image,
              "The submitter's; empty for each job's Ray image");
    flags.Add("--watch-namespace", watched_,
              "Serve only these namespaces, and have rights only there");
    flags.Add("--history-claim", installation_.history_claim,
              "Keep history on this PersistentVolumeClaim, in the operator's namespace");
    flags.Add("--crds", wants_crds_, "Include the CRDs; with --apply, replace any that exist");
    flags.Add("--only-crd", only_crd_, "Print just this one: RayJob or RayCluster");
    target_flags_.Declare(flags);
  }

  Result<> CheckUsage() override {
    if (!target_flags_.space.empty()) installation_.space = target_flags_.space;
    installation_.watched_spaces = Split(watched_, ',');
    installation_.with_crds = wants_crds_ || apply_;
    for (const std::string& space : Split(
             watched_.empty() ? installation_.space : watched_ + "," + installation_.space, ',')) {
      if (const Complaint complaint = CheckDnsLabel(space))
        return Fail(Code::kInvalid, "the namespace \"{}\" {}", space, *complaint);
    }
    if (!only_crd_.empty() && only_crd_ != "RayJob" && only_crd_ != "RayCluster") {
      return Fail(Code::kInvalid, "--only-crd takes RayJob or RayCluster");
    }
    if (apply_ && !target_flags_.cluster.names_cluster())
      return Fail(Code::kInvalid, "--apply needs --context");
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    if (!only_crd_.empty()) {
      PrintDocument(BuildCrd(only_crd_ == "RayJob" ? Kind::kRayJob : Kind::kRayCluster), "yaml");
      co_return 0;
    }
    if (!apply_) {
      for (const auto& [kind, object] : installation_.Objects()) {
        Print("---\n");
        PrintDocument(object, "yaml");
      }
      if (!wants_crds_)
        Say("the CRDs are left out, so as not to replace KubeRay's; --crds adds them");
      co_return 0;
    }
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_flags_));
    for (const auto& [kind, object] : installation_.Objects()) {
      const Object wanted(object);
      CO_TRY_ASSIGN(const std::string_view outcome, co_await Apply(target->store(), kind, wanted));
      Print(Format("{}/{} {}\n", Lower(NameOf(kind)), wanted.name(), outcome));
    }
    co_return 0;
  }

 private:
  Async<std::string_view> Apply(ObjectStore& store, Kind kind, const Object& wanted) const {
    const Result<Object> existing = co_await store.Get(kind, wanted.key());
    if (FailedWith(existing, Code::kNotFound)) {
      CO_TRY(co_await store.Create(kind, wanted.json()));
      co_return "created";
    }
    if (kind == Kind::kNamespace || (kind == Kind::kCustomResourceDefinition && !wants_crds_)) {
      if (!FailedWith(existing, Code::kDenied)) CO_TRY(existing);
      co_return "left as it is";
    }
    CO_TRY(existing);
    CO_TRY_ASSIGN(const Object patched, co_await store.Patch(kind, wanted.key(), wanted.json()));
    co_return patched.version() == existing->version() ? "unchanged" : "configured";
  }

  Installation installation_{.image = Format("heliostat:{}", kVersion),
                             .submitter_image = Format("heliostat-submit:{}", kVersion)};
  std::string watched_;
  std::string only_crd_;
  bool apply_ = false;
  bool wants_crds_ = false;
  TargetFlags target_flags_;
};

}  // namespace

SubcommandPtr MakeInstall() { return std::make_unique<InstallCommand>(); }

}  // namespace heliostat
