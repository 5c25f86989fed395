#include "history/archive.h"

#include <algorithm>

#include "api/labels.h"

namespace heliostat {

Archive::Archive(EventLoop& loop, const Path& folder, bool is_volume, Locator locate)
    : loop_(loop),
      folder_(folder),
      is_volume_(is_volume),
      locate_(std::move(locate)),
      history_(loop, folder, /*bounds_running=*/is_volume),
      records_(history_),
      code_(loop, folder / "code"),
      outputs_(loop, folder / "outputs") {
  Retain({});
}

std::shared_ptr<OutputCopier> Archive::OutputsOf(const AttemptId& attempt) {
  if (const auto found = copiers_.find(attempt); found != copiers_.end()) return found->second;
  std::optional<Outputs> stored = outputs_.Load(attempt);
  if (!stored) return nullptr;
  return copiers_[attempt] =
             std::make_shared<OutputCopier>(loop_, outputs_, attempt, *std::move(stored));
}

void Archive::Retain(const Retention& retention) {
  Retention within = retention;
  std::error_code error;
  if (const uintmax_t capacity = std::filesystem::space(folder_, error).capacity;
      is_volume_ && !error && capacity > 0) {
    for (int64_t* share : {&within.bytes, &within.code_bytes, &within.output_bytes})
      *share = std::min(*share, static_cast<int64_t>(capacity / 10 * 3));
  }
  history_.Retain(within);
  code_limits_ = {within.age, within.code_bytes};
  outputs_.Limit({within.age, within.output_bytes});
}

void Archive::Record(const JobSnapshot& snapshot) {
  const std::optional<AttemptId> ended = records_.Record(snapshot);
  if (!ended || snapshot.job.Annotation(annotation::kCode).empty()) return;
  if (const auto copier = OutputsOf(*ended)) copier->End(/*driver_started=*/false);
}

Async<> Archive::Prune(InUse in_use, Duration grace) {
  // These steps must precede the first co_await, after which `in_use` may be out of date.
  records_.KeepOnly(in_use.job_uids);
  history_.CloseOrphans(
      [&](const Key& /*job*/, const std::string& uid) { return in_use.job_uids.contains(uid); });
  PruneOutputs(in_use);

  while (history_.Prune(grace)) co_await loop_.Sleep(10ms);
  co_await code_.Collect(code_limits_, std::move(in_use.shipments));
  co_return {};
}

void Archive::PruneOutputs(const InUse& in_use) {
  // An attempt is left open if its job was deleted, or ended just before Heliostat restarted.
  for (const AttemptId& attempt : outputs_.OpenAttempts()) {
    if (in_use.running.contains(attempt)) continue;
    if (const auto found = copiers_.find(attempt); found != copiers_.end()) {
      found->second->End(/*driver_started=*/false);
    } else {
      outputs_.Close(attempt);
    }
  }
  for (const auto& [attempt, copier] : copiers_) {
    if (copier->is_closed() && !in_use.job_uids.contains(attempt.job_uid)) copier->DismissNodes();
  }
  // OutputsOf loads a closed copier from the store again when it is needed.
  std::erase_if(copiers_, [](const auto& entry) {
    return entry.second->is_closed() && entry.second.use_count() == 1;
  });
  outputs_.Prune();
}

Async<Archive::JobCode> Archive::PrepareCode(Key job, AttemptId attempt, std::string shipment) {
  Result<Shipment> loaded = co_await code_.Load({job.ns, shipment});
  if (!loaded) {
    co_return Fail(Code::kInvalid,
                   "The job's stored code is incomplete: {}. Run the job from its folder again, "
                   "which uploads the missing parts",
                   loaded.error().message);
  }
  CO_TRY_ASSIGN(StoreAccess access, locate_(code_, job, attempt, shipment));
  if (std::ranges::none_of(loaded->packages, &Package::is_working_dir)) {
    access.outputs = nullptr;
  } else if (!OutputsOf(attempt)) {
    copiers_[attempt] = std::make_shared<OutputCopier>(loop_, outputs_, attempt);
  }
  co_return JobCode{*std::move(loaded), std::move(access)};
}

Async<Archive::JobCode> Archive::PrepareServiceCode(Key service, std::string uid,
                                                    std::string shipment) {
  Result<Shipment> loaded = co_await code_.Load({service.ns, shipment});
  if (!loaded) {
    co_return Fail(Code::kInvalid,
                   "The service's stored code is incomplete: {}. Apply the service from its folder "
                   "again, which uploads the missing parts",
                   loaded.error().message);
  }
  CO_TRY_ASSIGN(
      StoreAccess access,
      locate_(code_, service, {service.ns, std::move(uid), AttemptId::kOfService}, shipment));
  access.outputs = nullptr;
  co_return JobCode{*std::move(loaded), std::move(access)};
}

}  // namespace heliostat
