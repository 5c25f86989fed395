#include "engine/archive.h"

#include "api/job_status.h"
#include "api/labels.h"
#include "code/delivery.h"

namespace heliostat {

Archive::Archive(EventLoop& loop, const Path& folder, bool is_volume, Locator locate)
    : loop_(loop),
      folder_(folder),
      is_volume_(is_volume),
      locate_(std::move(locate)),
      history_(loop, folder, /*bounds_running=*/is_volume),
      code_(loop, folder / "code") {
  Retain({});
}

void Archive::Retain(const Retention& retention) {
  Retention within = retention;
  std::error_code error;
  if (const uintmax_t capacity = std::filesystem::space(folder_, error).capacity;
      is_volume_ && !error && capacity > 0) {
    within.bytes = std::min(retention.bytes, static_cast<int64_t>(capacity / 10 * 3));
    within.code_bytes = std::min(retention.code_bytes, static_cast<int64_t>(capacity / 2));
  }
  history_.Retain(within);
  code_limits_ = {within.age, within.code_bytes};
}

Task<> Archive::Tidy(const Cache& cache, Duration grace) {
  history_.CloseOrphans([&](const Key& key, const std::string& uid) {
    return cache.Find(Kind::kRayJob, key).uid() == uid;
  });
  while (history_.Prune(grace)) co_await loop_.Sleep(10ms);

  std::set<CodeStore::Id> in_use;
  for (const Object& job : cache.All(Kind::kRayJob)) {
    const std::string shipment = job.Annotation(annotation::kCode);
    if (!shipment.empty() && !IsFinal(JobStatus::Read(job["status"]).state))
      in_use.emplace(job.space(), shipment);
  }
  co_await code_.Collect(code_limits_, std::move(in_use));
}

Async<> Archive::Deliver(Key job, std::string uid, int64_t attempt, std::string shipment,
                         JobsClient& ray, Json& request) {
  const Result<Shipment> loaded = co_await code_.Load({job.space, shipment});
  if (!loaded) {
    co_return Fail(Code::kInvalid,
                   "The job's code is not whole in the store: {}. Run the job from its folder "
                   "again, which sends what is lacking",
                   loaded.error().message);
  }
  CO_TRY_ASSIGN(const Json source, locate_(job, uid, shipment));
  co_return co_await heliostat::Deliver(*loaded, ray, source, Format("{}/{}", uid, attempt),
                                        request);
}

}  // namespace heliostat
