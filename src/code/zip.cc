#include "code/zip.h"

#include <libdeflate.h>
#include <minizip/zip.h>
#include <sys/stat.h>

#include <memory>
#include <utility>

namespace heliostat {
namespace {

// Where minizip writes, in place of a file.
struct Buffer {
  static zlib_filefunc_def Functions(Buffer& buffer) {
    return {
        .zopen_file = [](void* self, const char*, int) { return self; },
        .zwrite_file =
            [](void* self, void*, const void* data, uLong size) {
              auto& out = *static_cast<Buffer*>(self);
              out.bytes.replace(std::exchange(out.position, out.position + size), size,
                                static_cast<const char*>(data), size);
              return size;
            },
        .ztell_file = [](void* self,
                         void*) { return static_cast<long>(static_cast<Buffer*>(self)->position); },
        .zseek_file =
            [](void* self, void*, uLong offset, int origin) {
              auto& out = *static_cast<Buffer*>(self);
              out.position = origin == ZLIB_FILEFUNC_SEEK_SET ? offset : out.bytes.size();
              return 0L;
            },
        .zclose_file = [](void*, void*) { return 0; },
        .zerror_file = [](void*, void*) { return 0; },
        .opaque = &buffer};
  }

  std::string bytes;
  size_t position = 0;
};

bool AddMember(zipFile zip, const ZipMember& member) {
  constexpr uLong kMadeOnUnix = 0x031E;
  constexpr uLong kNameIsUtf8 = 0x0800;
  const std::string deflated = member.compress ? Deflate(member.content) : "";
  const std::string& stored = deflated.empty() ? member.content : deflated;
  const zip_fileinfo info{
      .tmz_date = {.tm_mday = 1, .tm_year = 1980},
      .external_fa = uLong{member.mode | (member.name.ends_with('/') ? S_IFDIR : S_IFREG)} << 16U};
  return zipOpenNewFileInZip4(zip, member.name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                              deflated.empty() ? 0 : Z_DEFLATED, 0, /*raw=*/1, 0, 0, 0, nullptr, 0,
                              kMadeOnUnix, kNameIsUtf8) == ZIP_OK &&
         zipWriteInFileInZip(zip, stored.data(), static_cast<unsigned>(stored.size())) == ZIP_OK &&
         zipCloseFileInZipRaw(zip, member.content.size(),
                              libdeflate_crc32(0, member.content.data(), member.content.size())) ==
             ZIP_OK;
}

}  // namespace

std::string Deflate(std::string_view bytes) {
  constexpr size_t kSample = size_t{32} << 10U;
  // Weights and images do not shrink, and a sample shows that.
  if (bytes.size() > 4 * kSample && Deflate(bytes.substr(bytes.size() / 2, kSample)).empty())
    return "";
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)>
      compressor(libdeflate_alloc_compressor(2), libdeflate_free_compressor);
  std::string deflated(bytes.size() / 16 * 15, '\0');
  deflated.resize(libdeflate_deflate_compress(compressor.get(), bytes.data(), bytes.size(),
                                              deflated.data(), deflated.size()));
  return deflated;
}

Result<std::string> Zip(const std::vector<ZipMember>& members) {
  Buffer buffer;
  size_t size = 0;
  for (const ZipMember& member : members)
    size += member.content.size() + (2 * member.name.size()) + 256;
  buffer.bytes.reserve(size);
  zlib_filefunc_def functions = Buffer::Functions(buffer);
  zipFile zip = zipOpen2("", APPEND_STATUS_CREATE, nullptr, &functions);
  bool is_whole = zip != nullptr;
  for (const ZipMember& member : members) is_whole = is_whole && AddMember(zip, member);
  if (zipClose(zip, nullptr) != ZIP_OK || !is_whole)
    return Fail(Code::kInternal, "cannot make a zip file");
  return std::move(buffer.bytes);
}

}  // namespace heliostat
