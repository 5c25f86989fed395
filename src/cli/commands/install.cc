#include <algorithm>

#include "api/core/name_rules.h"
#include "api/crd.h"
#include "base/version.h"
#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/install/installer.h"
#include "cli/install/site.h"
#include "cli/output/console.h"
#include "plan/scheduling/batch_scheduler.h"

namespace heliostat {
namespace {

class InstallCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--apply", apply_,
              "Apply the objects to the cluster of --context, instead of printing them");
    flags.Add("--wait", waits_, "With --apply, wait until the operator is ready");
    flags.Add("--image IMAGE", installation_.image,
              "The operator's image, in a registry that the cluster can pull from");
    flags.Add("--submitter-image IMAGE", installation_.submitter_image,
              "The image of submitter pods; if empty, they use each job's Ray image");
    flags.Add("--watch-namespace NAMES", watched_,
              "Confine the operator and its rights to these namespaces, separated by commas");
    flags.AddChoice(
        "--history-storage", storage_, "auto claim emptyDir none",
        "Where to keep history (default auto: a claim if there is a default storage class)");
    flags.Add("--history-claim NAME", installation_.users_claim,
              "Keep history on this existing PersistentVolumeClaim in the operator's namespace");
    flags.Add("--history-caller GROUP", installation_.history_callers,
              "Let this group of users ask the operator for history; may be repeated");
    flags.AddChoice("--batch-scheduler", installation_.batch_scheduler,
                    Join(BatchSchedulerNames(), " "),
                    "Have this batch scheduler place every cluster's pods");
    flags.Add("--default-token-auth", installation_.default_token_auth,
              "Protect each new cluster with a token, unless its manifest says otherwise");
    flags.Add("--webhook", wants_webhook_,
              "Install the webhook that checks manifests in `kubectl apply` (default true)");
    flags.Add("--crds", wants_crds_, "Include the CRDs; with --apply, replace any that exist");
    flags.Add("--only-crd KIND", only_crd_,
              "Print only the CRD of this kind: RayJob, RayService, RayCronJob or RayCluster");
    flags.Add("--crds-only", crds_only_, "With --apply, add or upgrade the CRDs and nothing else");
    flags.Add("--require-storage-class", requires_class_,
              "With --apply, fail at once if the cluster has no default storage class");
    flags.Add("--in-cluster", target_options_.cluster.in_cluster,
              "Use the cluster that this pod runs in");
    AddFlags(flags, target_options_);
  }

  Result<> CheckUsage() override {
    if (!target_options_.ns.empty()) installation_.ns = target_options_.ns;
    installation_.watched_namespaces = Split(watched_, ',');
    for (const std::string& ns :
         Split(watched_.empty() ? installation_.ns : watched_ + "," + installation_.ns, ',')) {
      if (const Complaint complaint = CheckDnsLabel(ns))
        return Fail(Code::kInvalid, "the namespace \"{}\" {}", ns, *complaint);
    }
    if (!only_crd_.empty() && std::ranges::count(kRayKinds, KindNamed(only_crd_)) == 0) {
      return Fail(Code::kInvalid, "--only-crd takes RayJob, RayService, RayCronJob or RayCluster");
    }
    if ((waits_ || crds_only_ || requires_class_) && !apply_)
      return Fail(Code::kInvalid, "--wait, --crds-only and --require-storage-class need --apply");
    if (storage_ != "auto" && !installation_.users_claim.empty())
      return Fail(Code::kInvalid, "give either --history-storage or --history-claim");
    if (apply_ && !target_options_.cluster.names_cluster())
      return Fail(Code::kInvalid, "--apply needs --context");
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    if (!only_crd_.empty()) {
      PrintDocument(BuildCrd(*KindNamed(only_crd_)), "yaml");
      co_return 0;
    }
    if (!apply_) {
      PrintObjects();
      co_return 0;
    }
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
    if (requires_class_) {
      CO_TRY_ASSIGN(const bool has_class, co_await HasDefaultStorageClass(target->store()));
      if (!has_class) {
        co_return Fail(Code::kInvalid,
                       "the cluster has no default storage class for history's claim. Set the "
                       "chart's historyStorageClass, or historyStorage=emptyDir");
      }
    }
    CO_TRY(co_await InstallCrds(*target, wants_crds_));
    if (crds_only_) co_return 0;
    CO_TRY_ASSIGN(const Site site, co_await Site::Survey(*target, installation_.ns));
    AdaptTo(site);
    CO_TRY(co_await InstallOperator(*target, installation_));
    if (waits_) CO_TRY(co_await AwaitOperator(*target, installation_));
    co_return 0;
  }

 private:
  using History = Installation::History;

  void PrintObjects() {
    const auto print = [](const Json& object) {
      Print("---\n");
      PrintDocument(object, "yaml");
    };
    for (const Kind kind : kRayKinds) {
      if (wants_crds_) print(BuildCrd(kind));
    }
    AdaptTo(Site());
    for (const auto& [kind, object] : installation_.Objects()) print(object);
    if (!wants_crds_)
      Say("the CRDs are left out, so as not to replace KubeRay's; --crds adds them");
  }

  History ChooseHistory(const Site& site) const {
    if (!installation_.users_claim.empty()) return History::kUsersClaim;
    if (storage_ == "claim") return History::kOurClaim;
    if (storage_ == "emptyDir") return History::kEmptyDir;
    // History needs admission policies, which are cluster-scoped.
    if (storage_ == "none" || !watched_.empty() || !site.has_admission_policies)
      return History::kNone;
    return site.has_storage ? History::kOurClaim : History::kEmptyDir;
  }

  void AdaptTo(const Site& site) {
    installation_.history = ChooseHistory(site);
    installation_.has_webhook = wants_webhook_ && watched_.empty() && site.has_admission_policies;
    installation_.sets_fs_group = !site.is_openshift;
    if (installation_.history_callers.empty()) installation_.history_callers = {site.everyone};
    if (storage_ != "auto") return;
    if (installation_.history == History::kEmptyDir) {
      Say("no default storage class is known, so history and shipped code go in an emptyDir, and "
          "are lost whenever the operator's pod is replaced. --history-storage claim or "
          "--history-claim keeps them");
    } else if (installation_.history == History::kNone) {
      Say("history and code shipping are off. They need Kubernetes 1.30, and with "
          "--watch-namespace also --history-storage");
    }
  }

  Installation installation_{.image = Format("heliostat:{}", kVersion),
                             .submitter_image = Format("heliostat-submit:{}", kVersion)};
  std::string watched_;
  std::string only_crd_;
  std::string storage_ = "auto";
  bool apply_ = false;
  bool waits_ = false;
  bool crds_only_ = false;
  bool requires_class_ = false;

  bool wants_crds_ = false;
  bool wants_webhook_ = true;
  TargetOptions target_options_;
};

}  // namespace

SubcommandPtr MakeInstall() { return std::make_unique<InstallCommand>(); }

}  // namespace heliostat
