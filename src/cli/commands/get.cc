#include <algorithm>
#include <map>
#include <set>

#include "api/labels.h"
#include "cli/commands/commands.h"
#include "cli/history_client.h"
#include "cli/object_names.h"
#include "cli/output/columns.h"
#include "cli/output/console.h"
#include "cli/target.h"

namespace heliostat {
namespace {

class GetCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("KIND", words_, "jobs, clusters or pods");
    flags.AddChoice("-o,--output", format_, "json yaml wide name", "The format");
    flags.Add("-l,--selector", labels_, "Only those with these labels");
    flags.Add("-A,--all-namespaces", all_namespaces_, "In every namespace");
    flags.Add("--all", with_history_, "Jobs: also those that only history remembers");
    flags.Add("--limit", limit_, "With --all: how many of the newest of those, if not 100");
    target_flags_.Declare(flags);
  }

  Result<> CheckUsage() override {
    TRY_ASSIGN(named_, ObjectNames::Parse(words_));
    if (!named_.names.empty() && (all_namespaces_ || !labels_.empty())) {
      return Fail(Code::kInvalid, "a name cannot be combined with --selector or --all-namespaces");
    }
    if (with_history_ ? named_.kind != Kind::kRayJob || !named_.names.empty()
                      : limit_.has_value()) {
      return Fail(Code::kInvalid, "--all is for `get jobs` with no name, and --limit needs --all");
    }
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_flags_));
    CO_TRY_ASSIGN(Objects objects, co_await Fetch(*target));
    if (with_history_) CO_TRY(co_await AddRecorded(*target, objects));
    if (format_ == "json" || format_ == "yaml") {
      JsonArray items;
      for (const Object& object : objects) items.push_back(object.json());
      PrintDocument(named_.names.size() == 1 ? items[0] : ListOf(items), format_);
    } else if (format_ == "name") {
      for (const Object& object : objects)
        Print(Format("{}/{}\n", NounFor(named_.kind), object.name()));
    } else if (objects.empty()) {
      Say("there are no {}s{}", NounFor(named_.kind),
          all_namespaces_ ? "" : " in namespace " + target->ns());
    } else {
      PrintTable(Tabulate(objects, loop.Now()));
    }
    co_return 0;
  }

 private:
  Async<Objects> Fetch(Target& target) const {
    if (named_.names.empty()) {
      const bool all_pods = named_.kind == Kind::kPod && labels_.empty();
      co_return co_await target.store().ListAll(
          {named_.kind, all_namespaces_ ? "" : target.ns(),
           all_pods ? std::string(label::kCluster) : labels_});
    }
    Objects objects;
    for (const std::string& name : named_.names) {
      CO_TRY_ASSIGN(objects.emplace_back(), co_await target.Get(named_.kind, name));
    }
    co_return objects;
  }

  // They end up in the order of their creation.
  Async<> AddRecorded(Target& target, Objects& jobs) const {
    CO_TRY_ASSIGN(HistoryClient::Page page,
                  co_await HistoryClient(target).Jobs(all_namespaces_ ? "" : target.ns(), labels_,
                                                      limit_.value_or(100)));
    std::set<std::string> live;
    for (const Object& job : jobs) live.insert(job.uid());
    std::multimap<Time, Object> by_age;
    std::ranges::reverse(page.jobs);
    for (const Object& job : page.jobs) {
      if (live.contains(job.uid())) continue;
      Json marked = job.json();
      At(marked, {"apiVersion"}) = InfoOf(Kind::kRayJob).api_version;
      At(marked, {"kind"}) = NameOf(Kind::kRayJob);
      At(marked, {"metadata", "annotations", annotation::kDeleted}) = "true";
      by_age.emplace(job.created(), Object(std::move(marked)));
    }
    for (const Object& job : jobs) by_age.emplace(job.created(), job);
    jobs.clear();
    for (const auto& [created, job] : by_age) jobs.push_back(job);
    if (page.has_more) Say("history has older jobs; --limit shows more");
    co_return {};
  }

  std::vector<Strings> Tabulate(const Objects& objects, Time now) const {
    std::vector<Strings> rows(1);
    for (const Object& object : objects) {
      auto columns = ColumnsFor(named_.kind, object, format_ == "wide", now);
      if (all_namespaces_) columns.insert(columns.begin(), {"NAMESPACE", object.ns()});
      rows.emplace_back();
      for (auto& [heading, cell] : columns) {
        if (rows.size() == 2) rows.front().push_back(std::move(heading));
        rows.back().push_back(std::move(cell));
      }
    }
    return rows;
  }

  Strings words_;
  ObjectNames named_;
  std::string format_;
  std::string labels_;
  bool all_namespaces_ = false;
  bool with_history_ = false;
  std::optional<int64_t> limit_;
  TargetFlags target_flags_;
};

}  // namespace

SubcommandPtr MakeGet() { return std::make_unique<GetCommand>(); }

}  // namespace heliostat
