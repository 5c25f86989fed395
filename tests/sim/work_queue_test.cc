// Tests the engine's work queue over a store without faults.
#include <gtest/gtest.h>

#include "backends/local/local_store.h"
#include "base/async/virtual_loop.h"
#include "base/json/text.h"
#include "base/log.h"
#include "engine/engine.h"

namespace heliostat::sim {
namespace {

constexpr std::string_view kSuspendedJob = R"({
  "metadata": {"namespace": "ns"},
  "spec": {
    "entrypoint": "true", "suspend": true, "shutdownAfterJobFinishes": true,
    "rayClusterSpec": {"headGroupSpec": {"template": {"spec": {"containers": [{"name": "ray"}]}}}}
  }
})";

class WorkQueue : public testing::Test, public Backend {
 protected:
  WorkQueue() { DiscardLog(); }

  ObjectStore& store() override { return store_; }
  std::unique_ptr<Http> Reach(const Endpoint& /*endpoint*/) override { return nullptr; }
  Async<std::string> ReadLogTail(Key /*pod*/, std::string /*container*/, bool /*old*/) override {
    co_return "";
  }
  Async<> ListEvents(Key /*about*/, std::function<void(JsonView)> /*on_event*/) override {
    co_return {};
  }

  int64_t plans() const {
    const Engine::Statistics& jobs = engine_.statistics().at(Kind::kRayJob);
    return jobs.successes + jobs.requeues;
  }

  VirtualLoop loop_;
  int uids_ = 0;
  LocalStore store_{loop_, {.entropy = [this] { return Format("{:032}", ++uids_); }}};
  Engine engine_{loop_, *this, {}};
};

TEST_F(WorkQueue, PlansThatWriteNothingLetOtherTasksRunBetweenBatches) {
  for (int number = 0; number < 200; ++number) {
    Json job = ParseJson(kSuspendedJob).value();
    At(job, {"metadata", "name"}) = Format("j{}", number);
    ASSERT_TRUE(loop_.Run(store_.Create(Kind::kRayJob, std::move(job))));
  }
  loop_.Run(loop_.Sleep(1min));
  ASSERT_TRUE(engine_.is_idle());
  const int64_t before = plans();

  engine_.Reconfigure({});
  int64_t most_in_one_turn = 0;
  while (!engine_.is_idle()) {
    const int64_t so_far = plans();
    loop_.Run(loop_.Sleep(0ms));
    most_in_one_turn = std::max(most_in_one_turn, plans() - so_far);
  }

  EXPECT_EQ(plans() - before, 200);
  EXPECT_EQ(most_in_one_turn, Engine::kMaxConcurrentReconciles);
}

}  // namespace
}  // namespace heliostat::sim
