#include "api/labels.h"
#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/object_names.h"
#include "cli/output/console.h"
#include "client/jobs.h"
#include "client/manifest_files.h"
#include "client/objects.h"
#include "client/runs.h"

namespace heliostat {
namespace {

class DeleteCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("KIND", words_, "job, service, cronjob, cluster or pod");
    flags.Add("-f,--filename FILE", files_, "Delete the objects that this manifest names");
    flags.Add("-l,--selector SELECTOR", selector_,
              "Delete the objects of KIND that have these labels");
    flags.Add("--all", all_, "Delete every object of KIND in the namespace");
    flags.Add("--ignore-not-found", ignore_missing_, "Do not fail if an object does not exist");
    flags.Add("--no-wait", no_wait_, "Do not wait until the objects and their pods are gone");
    AddFlags(flags, target_options_);
  }

  Result<> CheckUsage() override {
    if (!files_.empty()) {
      return words_.empty() && !all_ && selector_.empty()
                 ? Result<>()
                 : Fail(Code::kInvalid, "give either --filename or names");
    }
    TRY_ASSIGN(named_, ObjectNames::Parse(words_));
    if (named_.names.empty() != takes_list() || (all_ && !selector_.empty()))
      return Fail(Code::kInvalid, "give either names or --all or --selector");
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
    CO_TRY_ASSIGN(const auto chosen, co_await Choose(*target));
    int code = 0;
    TaskGroup notice;
    std::vector<std::pair<Kind, Object>> deleted;
    for (const auto& [kind, key] : chosen) {
      const Result<Object> object = co_await Find(*target, kind, key);
      const Result<Object> outcome =
          object ? co_await target->store().Delete(kind, object->key(), object->uid()) : object;
      if (outcome) {
        // An operator is sure to act within seconds only on a RayJob's finalizer.
        if (kind == Kind::kRayJob && outcome->HasFinalizer(finalizer::kRayJob) && notice.empty())
          notice.Spawn(target->ReportIfIgnored(kind, *outcome));
        deleted.emplace_back(kind, *object);
        Print(Format("{}/{} deleted\n", NounFor(kind), key.name));
      } else if (!FailedWith(outcome, Code::kNotFound) || !(ignore_missing_ || takes_list())) {
        Say("{}", outcome.error().message);
        code = kExitFailure;
      }
    }
    for (const auto& [kind, object] : deleted) {
      if (!no_wait_) CO_TRY(co_await AwaitDeletion(*target, kind, object));
    }
    co_return code;
  }

 private:
  bool takes_list() const { return all_ || !selector_.empty(); }

  static Async<Object> Find(Target& target, Kind kind, Key key) {
    if (!IsRunId(key.name)) co_return co_await target.store().Get(kind, key);
    CO_TRY_ASSIGN(const FoundObject run,
                  co_await FindObject(target, {kind}, key.name, /*with_history=*/false));
    co_return run.object;
  }

  Async<std::vector<std::pair<Kind, Key>>> Choose(Target& target) const {
    std::vector<std::pair<Kind, Key>> chosen;
    for (const std::string& name : named_.names)
      chosen.push_back({named_.kind, {target.ns(), name}});
    if (takes_list()) {
      CO_TRY_ASSIGN(const Objects all,
                    co_await ListObjects(target, {named_.kind, target.ns(), selector_}));
      if (all.empty() && !all_)
        Say("no {} in namespace {} matches {}", NounFor(named_.kind), target.ns(), selector_);
      for (const Object& object : all) chosen.emplace_back(named_.kind, object.key());
    }
    if (files_.empty()) co_return chosen;
    CO_TRY_ASSIGN(ManifestSet set, ReadManifestFiles(files_));
    AssignNamespace(set, target_options_.ns, target.ns());
    for (const Manifest& manifest : set.manifests) {
      chosen.emplace_back(manifest.kind, KeyOf(manifest.object));
      if (!KeyOf(manifest.object).name.empty()) continue;
      set.errors.push_back(
          {manifest.origin, {{"metadata", "generateName"}, "does not say which object to delete"}});
    }
    RefuseIfAllSkipped(set);
    CO_TRY(ReportFindings(set, Console()));
    co_return chosen;
  }

  Strings words_;
  ObjectNames named_;
  Strings files_;
  std::string selector_;
  bool all_ = false;
  bool ignore_missing_ = false;
  bool no_wait_ = false;
  TargetOptions target_options_;
};

}  // namespace

SubcommandPtr MakeDelete() { return std::make_unique<DeleteCommand>(); }

}  // namespace heliostat
