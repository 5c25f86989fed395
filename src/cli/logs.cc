#include "backend/rest.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job_watch.h"
#include "cli/object_command.h"
#include "net/url.h"

namespace heliostat {
namespace {

class LogsCommand : public ObjectCommand {
 public:
  LogsCommand() : ObjectCommand({Kind::kRayJob, Kind::kPod}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("-f,--follow", follow_, "Keep printing until it ends");
    flags.Add("-c,--container", container_, "For a pod: which container, if not the first");
  }

 private:
  Async<int> RunOn(Target& target, Kind kind, Object object) override {
    if (kind == Kind::kPod) co_return co_await PrintPodLog(target, object);
    DriverOutput output(target, CurrentAttempt(object));
    const JobWatch watch{.output = &output,
                         .ends_with_reader = true,
                         .until = [this](const JobStatus&) { return !follow_; }};
    CO_TRY_ASSIGN(const Object job, co_await watch.Follow(target, object));
    if (!output.has_begun())
      Say("job {} has no output: {}", job.name(),
          job["status"]["message"].Text("it has not started"));
    co_return 0;
  }

  Async<int> PrintPodLog(Target& target, const Object& pod) const {
    const std::string container =
        container_.empty() ? pod["spec"]["containers"][0]["name"].Text() : container_;
    HttpRequest request{
        .target = WithQuery(RestPath(Kind::kPod, pod.key()) + "/log",
                            {{"container", container}, {"follow", follow_ ? "true" : ""}})};
    bool has_reader = true;
    const Result<HttpResponse> response = co_await target.connection().Send(
        std::move(request), [&](std::string_view bytes) -> Result<> {
          has_reader = Print(bytes);
          return has_reader ? Result<>() : Fail(Code::kUnavailable, "nobody reads the output");
        });
    if (!has_reader) co_return 0;
    CO_TRY(response);
    if (!response->ok()) co_return Failure(ResponseToError(*response));
    co_return 0;
  }

  bool follow_ = false;
  std::string container_;
};

}  // namespace

SubcommandPtr MakeLogs() { return std::make_unique<LogsCommand>(); }

}  // namespace heliostat
