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
    flags.Add("--dry-run", dry_run_, "List what it would change now, and exit");
    flags.Add("--submitter-image", settings.submitter_image,
              "The small submitter's image; empty for the job's Ray image");
    flags.Add("--submitter-image-pull-secret", settings.submitter_pull_secrets,
              "A Secret for that image, if a job's namespace has it");
    flags.Add("--kuberay-entrypoint-parsing", settings.parse_entrypoint_twice,
              "Let a shell in the submitter pod parse entrypoints first");
    flags.Add("--inject-multi-host", settings.inject_multi_host,
              "Give TPU and multi-host pods their names and variables (default true)");
    AddFlags(flags, kube_options_);
    flags.Add("--config", options_.config_file,
              "KubeRay's Configuration file; edits apply as it runs");
    flags.Add("--history-dir", options_.history_folder,
              "Keep each attempt's record and log in this folder");
    flags.Add(
        "--history-is-temporary", options_.history_is_temporary,
        "That folder is an emptyDir: keep at most 3 GiB there, and say that it goes with the pod");
    flags.Add("--history-addr", options_.history_address, "Where to serve those (default :8084)");
    flags.Add("--watch-namespace", options_.watch_namespaces,
              "Only these namespaces, separated by commas");
    flags.Add("--metrics-addr", options_.metrics_address,
              "Where to serve /metrics (default :8080)");
    flags.Add("--health-probe-bind-address", options_.probe_address,
              "Where to serve /healthz and /readyz (default :8082)");
    flags.Add("--enable-metrics", options_.object_metrics,
              "Add series for each RayCluster and RayJob");
    flags.Add("--enable-leader-election", options_.leader_election,
              "Act only while holding the Lease (default true)");
    flags.Add("--leader-election-namespace", options_.lease_namespace,
              "The Lease's namespace, if not the pod's");
    flags.Add("--qps", qps_, "Requests a second for each kind (default: no limit)");
    flags.Add("--burst", burst_, "With --qps: requests at once for each kind (default 200)");
    flags.Add("--use-kubernetes-proxy", options_.use_proxy, "Reach Ray through the API server");
    flags.Add("--feature-gates", options_.feature_gates,
              "KubeRay's gates, as NAME=true or NAME=false, separated by commas");
    flags.AddChoice("--log-stdout-encoder", options_.log_format, "json console",
                    "The log's format (default json)");
    flags.Add("--log-file-path", options_.log_file, "Log to this file too");
    flags.AddChoice("--log-file-encoder", options_.log_file_format, "json console",
                    "The file's format");
    flags.Add("--reconcile-concurrency", options_.concurrency,
              "Accepted; objects are always handled side by side");
    flags.Add("--forced-cluster-upgrade", forced_upgrade_,
              "Accepted; it does nothing in KubeRay either");
    flags.Add("--batch-scheduler", options_.batch_scheduler,
              "Have this place every cluster's pods: " + Join(BatchSchedulerNames(), ", "));
    flags.Add("--enable-batch-scheduler", options_.enable_batch_scheduler,
              "The same as --batch-scheduler=volcano");
    flags.Add("--default-token-auth", settings.default_token_auth,
              "Give each new cluster a token, unless its manifest decides");
    flags.Add("--webhook-configuration", options_.webhook_configuration,
              "Serve this ValidatingWebhookConfiguration, and put a certificate in it");
    flags.Add("--webhook-addr", options_.webhook_address, "Where to serve it (default :9443)");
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
