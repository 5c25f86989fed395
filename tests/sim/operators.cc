#include "sim/operators.h"

#include "api/job/status.h"
#include "engine/engine.h"
#include "sim/faulty_store.h"

namespace heliostat::sim {
namespace {

constexpr Duration kLongestOutage = 1500ms;
constexpr Duration kLongestOverlap = 5s;

// The way to the dashboard, or to the Serve proxy, in one pod.
class Dashboard : public Http {
 public:
  Dashboard(Stage& stage, Wire& wire, ModelRay& ray, ModelServe& serve, Key pod)
      : stage_(stage), wire_(wire), ray_(ray), serve_(serve), pod_(std::move(pod)) {}

  Async<HttpResponse> Send(HttpRequest request, BodySink /*sink*/) override {
    if (stage_.curse == Curse::kRayUnreachable) co_await std::suspend_always();
    if (request.target == "/-/healthz") {
      co_await wire_.Travel();
      co_return serve_.AnswerProbe(pod_);
    }
    // A connection leads to one life of Ray, and dies with it.
    const std::shared_ptr<Session> session = ray_.SessionIn(pod_.name);
    if (stage_.now() < ray_.hung_until) co_await stage_.loop.Sleep(ray_.hung_until - stage_.now());
    if (request.method != "GET") {
      co_return co_await wire_.Write<HttpResponse>(request.method + " " + request.target,
                                                   Serve(session, request),
                                                   HttpResponse{.status = 409});
    }
    co_await wire_.Travel();
    Result<HttpResponse> response = co_await Serve(session, request);
    co_await wire_.Travel();
    co_return response;
  }

 private:
  Async<HttpResponse> Serve(const std::shared_ptr<Session>& session, const HttpRequest& request) {
    if (!session || !session->is_up) co_return Fail(Code::kUnavailable, "connection refused");
    if (std::optional<HttpResponse> response = serve_.Answer(*session, request))
      co_return *std::move(response);
    co_return ray_.Answer(session, request);
  }

  Stage& stage_;
  Wire& wire_;
  ModelRay& ray_;
  ModelServe& serve_;
  Key pod_;
};

}  // namespace

class Operators::Process : public Backend {
 public:
  Process(Operators& all, std::string name)
      : all_(all),
        wire_(all.stage_, all.traffic_, std::move(name), [this] { all_.Kill(this); }),
        store_(all.stage_, wire_, all.referee_),
        engine_(all.stage_.loop, *this,
                {.settings = {.status_check_timeout = kStatusCheckTimeout, .submitter_grace = 20s},
                 .record = [&all](const Event& event) {
                   if (event.is_warning) all.traffic_.warnings.push_back(event.message);
                 }}) {}

  ObjectStore& store() override { return store_; }
  std::unique_ptr<Http> Reach(const Endpoint& endpoint) override {
    return std::make_unique<Dashboard>(all_.stage_, wire_, all_.ray_, all_.serve_, endpoint.pod);
  }
  Async<std::string> ReadLogTail(Key /*pod*/, std::string /*container*/,
                                 bool /*previous*/) override {
    co_await wire_.Travel();
    co_return "Killed";
  }
  Async<> ListEvents(Key /*about*/, std::function<void(JsonView)> /*on_event*/) override {
    co_await wire_.Travel();
    co_return Fail(Code::kDenied, "events are forbidden");
  }

  void Disconnect() { wire_.Cut(); }

 private:
  Operators& all_;
  Wire wire_;
  FaultyStore store_;
  Engine engine_;
};

Operators::Operators(Stage& stage, ModelRay& ray, ModelServe& serve, Referee& referee)
    : stage_(stage), ray_(ray), serve_(serve), referee_(referee) {
  stage.Observe([this](Kind kind, const Change& /*change*/) {
    if (kind == Kind::kRayJob && deposed_ && IsTearingDown()) Kill(deposed_.get());
  });
  Start();
}

Operators::~Operators() = default;

void Operators::Start() {
  leader_ = std::make_unique<Process>(*this, Format("operator {}", ++started_));
}

void Operators::Crash() { Kill(leader_.get()); }

void Operators::Overlap() {
  if (!leader_ || deposed_ || IsTearingDown()) return;
  const Duration length = stage_.dice.UpTo(kLongestOverlap);
  referee_.NoteTwoLeadersUntil(stage_.now() + length);
  deposed_ = std::move(leader_);
  overlap_ = stage_.loop.After(length, [this] { Kill(deposed_.get()); });
  Start();
}

void Operators::Kill(const Process* process) {
  if (process == nullptr) return;
  const bool led = process == leader_.get();
  stage_.Trace("the {} dies", led ? "leader" : "deposed leader");
  dead_.push_back(std::move(led ? leader_ : deposed_));
  dead_.back()->Disconnect();
  reaper_ = stage_.loop.After(0ms, [this] { dead_.clear(); });
  if (led) succession_ = stage_.loop.After(stage_.dice.UpTo(kLongestOutage), [this] { Start(); });
}

bool Operators::IsTearingDown() const {
  const JobState state = JobStatus::Read(stage_.store.Find(Kind::kRayJob, kJobKey)["status"]).state;
  return state == JobState::kSuspending || state == JobState::kRetrying;
}

}  // namespace heliostat::sim
