#include "api/labels.h"
#include "cli/columns.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/object_names.h"
#include "cli/target.h"

namespace heliostat {
namespace {

class GetCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("WHAT", words_, "jobs, clusters or pods, and then any names");
    flags.AddChoice("-o,--output", format_, "json yaml wide name", "The format");
    flags.Add("-l,--selector", labels_, "Only those with these labels");
    flags.Add("-A,--all-namespaces", all_spaces_, "In every namespace");
    target_flags_.Declare(flags);
  }

  Result<> CheckUsage() override {
    TRY_ASSIGN(named_, ObjectNames::Parse(words_));
    if (!named_.names.empty() && (all_spaces_ || !labels_.empty())) {
      return Fail(Code::kInvalid, "a name cannot be combined with --selector or --all-namespaces");
    }
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_flags_));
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
          all_spaces_ ? "" : " in namespace " + target->space());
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
          {named_.kind, all_spaces_ ? "" : target.space(),
           all_pods ? std::string(label::kCluster) : labels_});
    }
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
      if (all_spaces_) columns.insert(columns.begin(), {"NAMESPACE", object.space()});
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
  bool all_spaces_ = false;
  TargetFlags target_flags_;
};

}  // namespace

SubcommandPtr MakeGet() { return std::make_unique<GetCommand>(); }

}  // namespace heliostat
