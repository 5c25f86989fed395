#include "daemons/operator/operator.h"

#include "backends/kube/credentials.h"
#include "base/log.h"
#include "base/os/process.h"
#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/output/console.h"
#include "plan/scheduling/batch_scheduler.h"

namespace heliostat {
namespace {

class OperatorCommand : public Subcommand {
 public:
  // Accepts flags with one dash, as KubeRay does, and drops the --zap-* flags of its logger.
  void Normalize(Strings& words) override {
    for (std::string& word : words) {
      if (word.size() > 2 && word[0] == '-' && word[1] != '-') word.insert(0, "-");
    }
    for (auto word = words.begin(); word != words.end();) {
      if (!word->starts_with("--zap-")) {
        ++word;
        continue;
      }
      options_.notices.push_back(Format("{} has no effect here, since it is for KubeRay's logger",
                                        Cut(*word, "=").before));
      const bool takes_next =
          !word->contains('=') && *word != "--zap-devel" && word + 1 != words.end();
      word = words.erase(word, word + (takes_next ? 2 : 1));
    }
  }

  void Declare(Flags& flags) override {
    Settings& settings = options_.settings;
    flags.Add("--dry-run", dry_run_, "Print what the operator would change now, and exit");
    flags.Add("--submitter-image IMAGE", settings.submitter_image,
              "The image of submitter pods; if empty, they use each job's Ray image");
    flags.Add("--submitter-image-pull-secret NAME", settings.submitter_pull_secrets,
              "Pull that image with this Secret, in the namespaces that have it");
    flags.Add("--kuberay-entrypoint-parsing", settings.parse_entrypoint_twice,
              "Have the submitter pod's shell parse each entrypoint first, as KubeRay does");
    flags.Add("--inject-multi-host", settings.inject_multi_host,
              "Give TPU and multi-host pods their host names and variables (default true)");
    AddFlags(flags, kube_options_);
    flags.Add("--config FILE", options_.config_file,
              "Read KubeRay's Configuration file, and read it again when it changes");
    flags.Add("--history-dir DIR", options_.history_folder,
              "Keep history, shipped code and outputs in this folder");
    flags.Add("--history-is-temporary", options_.history_is_temporary,
              "Treat that folder as an emptyDir: use at most 3 GiB, and warn that it is temporary");
    flags.Add("--history-addr ADDRESS", options_.history_address,
              "Serve history at this address (default :8084)");
    flags.Add("--watch-namespace NAMES", options_.watch_namespaces,
              "Watch only these namespaces, separated by commas");
    flags.Add("--metrics-addr ADDRESS", options_.metrics_address,
              "Serve /metrics at this address (default :8080)");
    flags.Add("--health-probe-bind-address ADDRESS", options_.probe_address,
              "Serve /healthz and /readyz at this address (default :8082)");
    flags.Add("--enable-metrics", options_.object_metrics,
              "Add KubeRay's metrics for each RayCluster, RayJob and RayService");
    flags.Add("--enable-leader-election", options_.leader_election,
              "Act only while holding the leader's Lease (default true)");
    flags.Add("--leader-election-namespace NAME", options_.lease_namespace,
              "Keep the Lease in this namespace (default: the pod's)");
    flags.Add("--qps N", qps_, "Limit the API requests a second for each kind (default: no limit)");
    flags.Add("--burst", burst_, "With --qps: allow bursts of this many requests (default 200)");
    flags.Add("--use-kubernetes-proxy", options_.use_proxy,
              "Reach Ray's dashboards through the API server's proxy");
    flags.Add("--feature-gates GATES", options_.feature_gates,
              "Set KubeRay's feature gates, as NAME=true or NAME=false, separated by commas");
    flags.AddChoice("--log-stdout-encoder", options_.log_format, "json console",
                    "The format of the log on standard output (default json)");
    flags.Add("--log-file-path FILE", options_.log_file, "Also write the log to this file");
    flags.AddChoice("--log-file-encoder", options_.log_file_format, "json console",
                    "The format of the log in that file");
    flags.Add("--reconcile-concurrency", options_.concurrency,
              "Ignored, because objects are always reconciled concurrently");
    flags.Add("--forced-cluster-upgrade", forced_upgrade_, "Ignored, as it is by KubeRay");
    flags.Add(
        "--batch-scheduler NAME", options_.batch_scheduler,
        "Have this scheduler place every cluster's pods: " + Join(BatchSchedulerNames(), ", "));
    flags.Add("--enable-batch-scheduler", options_.enable_batch_scheduler,
              "The same as --batch-scheduler=volcano");
    flags.Add("--default-token-auth", settings.default_token_auth,
              "Protect each new cluster with a token, unless its manifest says otherwise");
    flags.Add("--webhook-configuration NAME", options_.webhook_configuration,
              "Serve this ValidatingWebhookConfiguration, and write its CA bundle");
    flags.Add("--webhook-addr ADDRESS", options_.webhook_address,
              "Serve the webhook at this address (default :9443)");
  }

  Result<> CheckUsage() override {
    if (!qps_.empty()) options_.requests_per_second = ParseDouble(qps_).value_or(0);
    if (forced_upgrade_)
      options_.notices.emplace_back("--forced-cluster-upgrade has no effect here, nor in KubeRay");
    options_.burst = burst_.value_or(options_.burst);
    TRY_ASSIGN(resolved_, options_.Resolve(CurrentEnvironment()));
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(const ClusterAccess access, FindCluster());
    CO_TRY_ASSIGN(ApiServer server, OpenApiServer(loop, access));
    ApiConnection connection(loop, std::move(server));
    if (dry_run_) {
      CO_TRY_ASSIGN(const Strings changes,
                    co_await PreviewOperator(loop, connection, resolved_, access.ns));
      for (const std::string& change : changes) Print(change + "\n");
      if (changes.empty()) Say("nothing would change");
      co_return 0;
    }
    CO_TRY(ConfigureLog({.json = resolved_.log_format == "json",
                         .file = resolved_.log_file,
                         .file_json = resolved_.log_file_format == "json"}));

    CO_TRY(co_await RunOperator(loop, connection, options_, access.ns));
    co_return 0;
  }

 private:
  Result<ClusterAccess> FindCluster() const {
    if (!kube_options_.names_cluster() && GetEnv("KUBECONFIG").empty()) {
      if (auto own = LoadInCluster(CurrentEnvironment())) return *std::move(own);
    }
    return kube_options_.Load();
  }

  OperatorOptions options_;  // Has the flags alone, without the config file or the environment.
  OperatorOptions resolved_;
  KubeOptions kube_options_;
  bool dry_run_ = false;
  std::string qps_;
  std::optional<int64_t> burst_;

  bool forced_upgrade_ = false;
};

}  // namespace

SubcommandPtr MakeOperator() { return std::make_unique<OperatorCommand>(); }

}  // namespace heliostat
