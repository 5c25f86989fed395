#include "client/log_reader.h"
#include "http_api/web/call.h"

namespace heliostat::page_routes {
namespace {

bool AsksForWorkers(const PageCall& call) { return call.Parameter("source") == "workers"; }

Async<LogReader> OpenLog(const PageCall& call) {
  CO_TRY_ASSIGN(const std::optional<int64_t> attempt, call.Number("attempt"));
  CO_TRY_ASSIGN(FoundObject found, co_await call.Find());
  co_return co_await LogReader::Open(
      call.target, std::move(found), attempt,
      AsksForWorkers(call) ? LogReader::Source::kWorkers : LogReader::Source::kDriver);
}

}  // namespace

Async<Json> ReadLog(PageCall& call) {
  CO_TRY_ASSIGN(const std::optional<int64_t> from, call.Number("from"));
  CO_TRY_ASSIGN(const std::optional<int64_t> before, call.Number("before"));
  CO_TRY_ASSIGN(const LogReader log, co_await OpenLog(call));
  CO_TRY_ASSIGN(const LogWindow window,
                co_await (from ? log.WindowFrom(*from) : log.WindowBefore(before)));
  co_return JsonObject{{"start", window.start},
                       {"end", window.end},
                       {"size", log.size()},
                       {"isFirst", window.start == log.start()},
                       {"isCostly", log.is_read_at_once() && (AsksForWorkers(call) ||
                                                              log.size() > LogWindow::kMostBytes)},
                       {"lines", window.lines},
                       {"unfinished", window.unfinished},
                       {"isLast", window.is_last}};
}

Async<Json> SearchLog(PageCall& call) {
  constexpr size_t kMostMatches = 200;
  const std::string text = call.Parameter("search");
  if (text.empty()) co_return Fail(Code::kInvalid, "`search` must name the text to find");
  CO_TRY_ASSIGN(const LogReader log, co_await OpenLog(call));
  CO_TRY_ASSIGN(const std::vector<LogMatch> matches, co_await log.Search(text, kMostMatches + 1));
  JsonArray items;
  for (const LogMatch& match : std::span(matches).first(std::min(matches.size(), kMostMatches)))
    items.push_back(JsonObject{{"context", match.context}, {"line", match.line}});
  co_return JsonObject{{"items", std::move(items)}, {"hasMore", matches.size() > kMostMatches}};
}

Async<Json> OfferLog(PageCall& call) {
  CO_TRY_ASSIGN(LogReader opened, co_await OpenLog(call));
  if (opened.start() > 0)
    co_return Fail(Code::kInvalid,
                   "this log is too long to download from the page, since history has no copy of "
                   "it; use `heliostat logs`");
  const auto log = std::make_shared<LogReader>(std::move(opened));
  const std::string name = Format("{}-attempt-{}{}.log", Cut(call.Variable("name"), "@").before,
                                  log->attempt(), AsksForWorkers(call) ? "-workers" : "");
  CO_TRY_ASSIGN(const std::string url, call.page.downloads.Offer(name, [log](int64_t offset) {
    return log->Read(offset);
  }));
  co_return JsonObject{{"url", url}};
}

}  // namespace heliostat::page_routes
