
#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/object_names.h"
#include "cli/output/columns.h"
#include "cli/output/console.h"
#include "client/objects.h"

namespace heliostat {
namespace {

class GetCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("KIND", words_, "jobs, services, cronjobs, clusters or pods");
    flags.AddChoice("-o,--output", format_, "json yaml wide name", "The format");
    flags.Add("-l,--selector", labels_, "Only those with these labels");
    flags.Add("-A,--all-namespaces", all_namespaces_, "In every namespace");
    flags.Add("--all", with_history_, "Jobs: also those that only history remembers");
    flags.Add("--limit", limit_, "With --all: how many of the newest of those, if not 100");
    AddFlags(flags, target_options_);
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
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
    CO_TRY_ASSIGN(const Objects objects, co_await Fetch(*target));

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
      CO_TRY_ASSIGN(objects.emplace_back(), co_await target.Get(named_.kind, name));
    }
    co_return objects;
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
  TargetOptions target_options_;
};

}  // namespace

SubcommandPtr MakeGet() { return std::make_unique<GetCommand>(); }

}  // namespace heliostat
