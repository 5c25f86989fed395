#include "http_api/web/files.h"

#include <algorithm>
#include <array>

#include "base/encoding.h"
#include "base/format.h"

namespace heliostat {
namespace {

struct PageFile {
  std::string_view path;
  std::string_view type;
  std::string_view text;
};

constexpr char kPageHtml[] =
#include "embedded/index.html.inc"
    ;
constexpr char kPageScript[] =
#include "embedded/page.js.inc"
    ;
constexpr char kPageStyle[] =
#include "embedded/page.css.inc"
    ;
constexpr char kPageIcon[] =
#include "embedded/icon.svg.inc"
    ;

constexpr auto kPageFiles = std::to_array<PageFile>({
    {"/", "text/html", kPageHtml},
    {"/page.js", "text/javascript", {kPageScript, sizeof(kPageScript) - 1}},
    {"/page.css", "text/css", kPageStyle},
    {"/icon.svg", "image/svg+xml", kPageIcon},
});

}  // namespace

bool IsPageFile(std::string_view path) {
  return std::ranges::count(kPageFiles, path, &PageFile::path) > 0;
}

HttpResponse PageFileResponse(std::string_view path, const Headers& asked) {
  const PageFile& file = *std::ranges::find(kPageFiles, path, &PageFile::path);
  const std::string tag = Format("\"{}\"", Hex(Sha256(file.text)));
  const bool is_cached = asked.Get("If-None-Match") == tag;
  HttpResponse response{is_cached ? 304 : 200,
                        {{"Content-Type", Format("{}; charset=utf-8", file.type)}, {"ETag", tag}},
                        std::string(is_cached ? "" : file.text)};
  AddPageHeaders(response.headers);
  response.headers.Set("Cache-Control", "no-cache");
  return response;
}

void AddPageHeaders(Headers& headers) {
  headers.Set("Content-Security-Policy",
              "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
              "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
              "require-trusted-types-for 'script'; trusted-types 'none'");
  headers.Set("X-Content-Type-Options", "nosniff");
  headers.Set("Referrer-Policy", "no-referrer");
  headers.Set("Cache-Control", "no-store");
}

}  // namespace heliostat
