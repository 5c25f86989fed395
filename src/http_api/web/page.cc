#include "http_api/web/page.h"

#include "api/core/name_rules.h"
#include "base/json/text.h"
#include "http_api/web/call.h"
#include "http_api/web/files.h"
#include "store/rest.h"

namespace heliostat {
namespace {

constexpr std::string_view kPageRoutes = "/page/";
// A change has no such limit, since shipping a folder may take long.
constexpr Duration kPageReadLimit = 60s;

// Each route takes ?namespace=, which for a list may be empty for all. web/src/types.ts has the
// shapes of the answers.
constexpr auto kPageRouteTable = std::to_array<Route<Async<Json> (*)(PageCall&)>>({
    {"GET", "/page/session", page_routes::DescribeSession},
    {"POST", "/page/new/form", page_routes::ConvertForm},
    {"POST", "/page/new/check", page_routes::CheckNewJob},
    {"POST", "/page/new/start", page_routes::StartNewJob},
    {"GET", "/page/{kind=jobs|clusters|services|schedules}", page_routes::List},
    {"GET", "/page/{kind=jobs}/{name}", page_routes::DescribeJob},
    {"GET", "/page/{kind=jobs}/{name}/inside", page_routes::LookInsideJob},
    {"GET", "/page/{kind=jobs}/{name}/comparison", page_routes::CompareJobs},
    {"GET", "/page/{kind=jobs}/{name}/log", page_routes::ReadLog},
    {"GET", "/page/{kind=jobs}/{name}/log/matches", page_routes::SearchLog},
    {"POST", "/page/{kind=jobs}/{name}/log/download", page_routes::OfferLog},
    {"GET", "/page/{kind=jobs}/{name}/outputs", page_routes::ListJobOutputs},
    {"POST", "/page/{kind=jobs}/{name}/outputs/download", page_routes::OfferOutput},
    {"GET", "/page/{kind=clusters}/{name}", page_routes::DescribeCluster},
    {"GET", "/page/{kind=services}/{name}", page_routes::DescribeService},
    {"GET", "/page/{kind=schedules}/{name}", page_routes::DescribeSchedule},
    {"GET", "/page/{kind=jobs|clusters|services}/{name}/pods", page_routes::ListPodsAndEvents},
    {"GET", "/page/{kind=jobs|clusters|services|schedules}/{name}/manifest",
     page_routes::ShowManifest},
    {"POST", "/page/{kind=jobs|clusters|services}/{name}/dashboard", page_routes::OpenDashboard},
    {"POST", "/page/{kind=jobs}/{name}/stop", page_routes::Stop},
    {"POST", "/page/{kind=jobs}/{name}/rerun", page_routes::Rerun},
    {"POST", "/page/{kind=schedules}/{name}/run", page_routes::RunNow},
    {"POST", "/page/{kind=clusters}/{name}/scale", page_routes::Scale},
    {"POST", "/page/{kind=services}/{name}/rollback", page_routes::RollBack},
    {"POST", "/page/{kind=jobs|clusters|services|schedules}/{name}/{action=suspend|resume}",
     page_routes::SuspendOrResume},
    {"POST", "/page/{kind=jobs|clusters|services|schedules}/{name}/delete", page_routes::Delete},
});

// Collects in `notices` what the commands would print beside their results.
Listener ListenerFor(Strings& notices) {
  const auto add = [&notices](const std::string& notice) {
    if (std::ranges::count(notices, notice) == 0) notices.push_back(notice);
  };
  return {add, [add](const ManifestSet& set, const std::vector<Finding>& /*warnings*/) {
            for (const Finding& error : set.errors) add(error.ToString());
          }};
}

Async<Json> CallRoute(WebPage& page, const HttpRequest& request, std::shared_ptr<Target> caller) {
  CO_TRY_ASSIGN(RequestTarget parsed, RequestTarget::Parse(request.target));
  const auto handler = FindRoute(kPageRouteTable, request.method, parsed);
  if (!handler) co_return NoSuchRoute();
  CO_TRY_ASSIGN(const Json body, ParseJson(request.body.empty() ? "{}" : request.body));
  const std::string ns = parsed.Parameter("namespace");
  const bool needs_namespace = !parsed.Variable("name").empty() || request.method == "POST";
  if (const Complaint complaint = CheckDnsLabel(ns); complaint && (needs_namespace || !ns.empty()))
    co_return Fail(Code::kInvalid, "the namespace \"{}\" {}", ns, *complaint);

  Strings notices;
  const TargetPtr target = caller->In(ns, ListenerFor(notices));
  PageCall call{std::move(parsed), page, std::move(caller), *target, body};
  Result<Json> answer = co_await (
      request.method == "GET" ? WithTimeout(target->loop(), kPageReadLimit, (*handler)(call))
                              : (*handler)(call));
  // A failure with no message has been explained in notices.
  if (!answer && answer.error().message.empty()) answer.error().message = Join(notices, "\n");
  if (answer) At(*answer, {"notices"}) = ToJson(notices);
  co_return answer;
}

}  // namespace

bool WebPage::Serves(std::string_view path) {
  return path.starts_with(kPageRoutes) || IsOpen(path);
}

bool WebPage::IsOpen(std::string_view path) {
  return IsPageFile(path) || path.starts_with(Downloads::kPath);
}

bool WebPage::IsChange(const HttpRequest& request) {
  const std::string_view path = Cut(request.target, "?").before;
  return request.method == "POST" &&
         std::ranges::none_of(Words("/form /check /download /dashboard"),
                              [&](const std::string& last) { return path.ends_with(last); });
}

Task<> WebPage::HandleOpen(Exchange& exchange) {
  const HttpRequest& request = exchange.request();
  const std::string_view path = Cut(request.target, "?").before;
  if (request.method != "GET") return exchange.RespondText(405, "This path takes only GET.\n");
  return IsPageFile(path) ? exchange.Respond(PageFileResponse(path, request.headers))
                          : downloads.Send(exchange, std::string(path));
}

Task<HttpResponse> WebPage::Answer(const HttpRequest& request, std::shared_ptr<Target> caller) {
  const Result<Json> answer = co_await CallRoute(*this, request, std::move(caller));
  HttpResponse response = answer ? JsonResponse(200, *answer) : ErrorResponse(answer.error());
  if (!answer && IsUnknownToken(answer.error()))
    response = JsonResponse(401, JsonObject{{"message", kUnknownToken}});
  AddPageHeaders(response.headers);
  co_return response;
}

}  // namespace heliostat
