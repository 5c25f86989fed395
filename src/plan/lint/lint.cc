#include "plan/lint/lint.h"

#include "api/job/spec.h"
#include "api/labels.h"
#include "plan/lint/rules.h"

namespace heliostat {
namespace {

struct Rule {
  std::string_view name;
  void (*check)(const Field& spec);
};

constexpr Rule kJobRules[] = {{"IgnoredBesideArguments", lint::CheckLightArguments},
                              {"UnknownRuntimeEnvKey", lint::CheckRuntimeEnvKeys},
                              {"UnquotedEnvVar", lint::CheckRuntimeEnvValues},
                              {"UnknownPodField", lint::CheckSubmitterFields}};
constexpr Rule kClusterRules[] = {{"TpuTopologyMismatch", lint::CheckTopology},
                                  {"HeadTakesTasks", lint::CheckHeadCpus},
                                  {"UnknownStartFlag", lint::CheckStartFlags},
                                  {"HeadOnlyFlag", lint::CheckHeadOnlyFlags},
                                  {"UnknownPodField", lint::CheckPodFields}};
// Once the cluster exists, its pods show whether these matter.
constexpr Rule kPreflightRules[] = {{"HeadTooSmall", lint::CheckHeadSize},
                                    {"ObjectStoreTooSmall", lint::CheckObjectStore},
                                    {"NoDashboardPort", lint::CheckDashboardPort},
                                    {"NoImage", lint::CheckImages}};

// Gathers what is reported of one object.
class Review {
 public:
  Review(Kind kind, JsonView object) : kind_(kind), object_(object) {}

  Field spec() { return Field(object_, problems_)["spec"]; }
  bool has_cluster() const { return OwnClusterSpec(kind_, object_).exists(); }
  Field cluster() {
    if (!has_cluster()) return {JsonView(), problems_};
    return kind_ == Kind::kRayJob ? spec()["rayClusterSpec"] : spec();
  }

  static void Apply(std::span<const Rule> rules, const Field& spec) {
    for (const Rule& rule : rules) rule.check(spec.Under(rule.name));
  }

  void ApplyJobRules() {
    if (object_["metadata"]["annotations"][annotation::kEntrypointParsing].Text().empty()) {
      lint::CheckEscapes(spec().Under(kEscapedEntrypoint));
    }
    Apply(kJobRules, spec());
  }

  std::vector<Advice> Finish() {
    std::vector<Advice> advice;
    for (Problem& problem : problems_) advice.push_back({problem.rule, std::move(problem)});
    return advice;
  }

 private:
  Kind kind_;
  JsonView object_;
  Problems problems_;
};

}  // namespace

std::vector<Advice> LintJob(JsonView job) {
  Review review(Kind::kRayJob, job);
  review.ApplyJobRules();
  return review.Finish();
}

std::vector<Advice> LintCluster(JsonView cluster) {
  Review review(Kind::kRayCluster, cluster);
  Review::Apply(kClusterRules, review.spec());
  return review.Finish();
}

std::vector<Advice> Lint(Kind kind, JsonView object) {
  Review review(kind, object);
  if (kind == Kind::kRayJob) review.ApplyJobRules();
  if (review.has_cluster()) {
    Review::Apply(kClusterRules, review.cluster());
    Review::Apply(kPreflightRules, review.cluster());
  }
  return review.Finish();
}

std::vector<Advice> LintCleanUp(Kind kind, JsonView object) {
  Review review(kind, object);
  if (kind == Kind::kRayJob) lint::CheckCleanUp(review.spec().Under("ClusterLeftRunning"));
  return review.Finish();
}

std::vector<Advice> LintKeys(Kind kind, JsonView object, std::span<const JsonView> data_objects) {
  constexpr std::string_view kRule = "MissingKey";
  Review review(kind, object);
  lint::CheckKeys(review.spec().Under(kRule), review.cluster().Under(kRule), data_objects);
  return review.Finish();
}

std::vector<Advice> LintFit(Kind kind, JsonView object, std::span<const Object> nodes) {
  Review review(kind, object);
  if (review.has_cluster()) lint::CheckFit(review.cluster().Under("FitsNoNode"), nodes);
  return review.Finish();
}

}  // namespace heliostat
