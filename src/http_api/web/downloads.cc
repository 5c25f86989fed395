#include "http_api/web/downloads.h"

#include "base/encoding.h"
#include "http_api/web/files.h"

namespace heliostat {
namespace {

constexpr Duration kOfferLifetime = 30s;
constexpr size_t kMostOffers = 8;

}  // namespace

Result<std::string> Downloads::Offer(std::string file_name, Reader read) {
  DropExpired();
  if (offers_.size() == kMostOffers)
    return Fail(Code::kConflict, "{} downloads are waiting to begin; try again soon", kMostOffers);
  const std::string path = Format("{}{}", kPath, Hex(RandomBytes(32)));
  offers_[Sha256(path)] = {std::move(file_name), std::move(read), loop_.Now() + kOfferLifetime};
  return path.substr(1);
}

Task<> Downloads::Send(Exchange& exchange, std::string path) {
  DropExpired();
  const auto taken = offers_.extract(Sha256(path));
  if (!taken)
    co_return co_await exchange.RespondText(
        404, "This download link has expired, or has been used already.\n");
  const Offered& offer = taken.mapped();
  HttpResponse head{
      .headers = {{"Content-Type", "application/octet-stream"},
                  {"Content-Disposition",
                   "attachment; filename*=UTF-8''" + PercentEncode(ToValidUtf8(offer.file_name))}}};
  AddPageHeaders(head.headers);
  co_await exchange.RespondChunked(head, [&](const Exchange::BodyWriter& write) -> Async<> {
    for (int64_t offset = 0;;) {
      CO_TRY_ASSIGN(const std::string piece, co_await offer.read(offset));
      if (piece.empty()) co_return {};
      CO_TRY(co_await write(piece));
      offset += std::ssize(piece);
    }
  });
}

void Downloads::DropExpired() {
  std::erase_if(offers_, [this](const auto& entry) { return entry.second.expiry < loop_.Now(); });
}

}  // namespace heliostat
