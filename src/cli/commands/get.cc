
#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/object_names.h"
#include "cli/output/columns.h"
#include "cli/output/console.h"
#include "cli/output/csv.h"
#include "client/objects.h"
#include "client/runs.h"
#include "client/sorting.h"

namespace heliostat {
namespace {

class GetCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("KIND", words_, "jobs, services, cronjobs, clusters or pods");
    flags.AddChoice("-o,--output", format_, "json yaml wide name csv",
                    "Print this format instead of the usual table");
    flags.Add("--sort-by FIELD", sort_by_,
              "Sort by metrics.NAME, parameters.NAME, or a path such as .metadata.name");
    flags.Add("--descending", descending_, "With --sort-by: put the largest first");
    flags.Add("-l,--selector SELECTOR", labels_, "List only the objects that have these labels");
    flags.Add("-A,--all-namespaces", all_namespaces_, "List the objects of every namespace");
    flags.Add("--all", with_history_,
              "For jobs: also list deleted and replaced jobs, from history");
    flags.Add("--limit", limit_,
              "With --all: list this many of the newest jobs in history (default 100)");
    AddFlags(flags, target_options_);
  }

  Result<> CheckUsage() override {
    TRY_ASSIGN(named_, ObjectNames::Parse(words_));
    if (!named_.names.empty() && (all_namespaces_ || !labels_.empty())) {
      return Fail(Code::kInvalid, "a name cannot be combined with --selector or --all-namespaces");
    }
    if (descending_ && sort_by_.empty())
      return Fail(Code::kInvalid, "--descending needs --sort-by");
    if (with_history_ ? named_.kind != Kind::kRayJob || !named_.names.empty()
                      : limit_.has_value()) {
      return Fail(Code::kInvalid, "--all is for `get jobs` with no name, and --limit needs --all");
    }
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
    CO_TRY_ASSIGN(Objects objects, co_await Fetch(*target));
    if (!sort_by_.empty()) SortObjects(objects, sort_by_, descending_, Console());

    if (format_ == "json" || format_ == "yaml") {
      JsonArray items;
      for (const Object& object : objects) items.push_back(object.json());
      PrintDocument(named_.names.size() == 1 ? items[0] : ListOf(items), format_);
    } else if (format_ == "name") {
      for (const Object& object : objects)
        Print(Format("{}/{}\n", NounFor(named_.kind), object.name()));
    } else if (objects.empty() && format_ != "csv") {
      Say("there are no {}s{}", NounFor(named_.kind),
          all_namespaces_ ? "" : " in namespace " + target->ns());
    } else {
      co_await PrintRows(*target, std::move(objects));
    }
    co_return 0;
  }

 private:
  Async<Objects> Fetch(Target& target) const {
    const Scope scope{named_.kind, all_namespaces_ ? "" : target.ns(), labels_};
    if (with_history_) {
      CO_TRY_ASSIGN(JobList list,
                    co_await ListJobsWithHistory(target, scope, limit_.value_or(100)));
      if (list.has_older) Say("history has older jobs; --limit shows more");
      co_return std::move(list.jobs);
    }
    if (named_.names.empty()) co_return co_await ListObjects(target, scope);
    Objects objects;
    for (const std::string& name : named_.names) {
      CO_TRY_ASSIGN(const FoundObject found,
                    co_await FindObject(target, {named_.kind}, name, IsRunId(name)));
      objects.push_back(found.exists() ? found.object : MarkedAsDeleted(found.object));
    }
    co_return objects;
  }

  Task<> PrintRows(Target& target, Objects objects) const {
    if (named_.kind == Kind::kRayJob)
      objects =
          co_await WithRunNumbers(target, all_namespaces_ ? "" : target.ns(), std::move(objects));
    const bool is_csv = format_ == "csv";
    // A list of all jobs would have a column for every metric of every project.
    const bool is_chosen = !labels_.empty() || !named_.names.empty() || !sort_by_.empty();
    const std::vector<Strings> rows = Tabulate(named_.kind, objects,
                                               {.is_wide = !format_.empty(),
                                                .is_for_programs = is_csv,
                                                .with_namespace = all_namespaces_,
                                                .with_results = is_chosen || is_csv},
                                               target.loop().Now());
    if (is_csv) {
      Print(ToCsv(rows));
    } else {
      PrintTable(rows);
    }
  }

  Strings words_;
  ObjectNames named_;
  std::string format_;
  std::string labels_;
  std::string sort_by_;
  bool descending_ = false;
  bool all_namespaces_ = false;
  bool with_history_ = false;
  std::optional<int64_t> limit_;
  TargetOptions target_options_;
};

}  // namespace

SubcommandPtr MakeGet() { return std::make_unique<GetCommand>(); }

}  // namespace heliostat
