#include "code/zip.h"

#include <libdeflate.h>
#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <sys/stat.h>

#include <array>
#include <memory>
#include <utility>

#include <climits>

#include "base/cleanup.h"
#include "base/deflate.h"

namespace heliostat {
namespace {

// An in-memory file for minizip.
struct Buffer {
  static zlib_filefunc_def Functions(Buffer& buffer) {
    return {
        .zopen_file = [](void* self, const char*, int) { return self; },
        .zread_file = [](void* self, void*, void* data, uLong size) -> uLong {
          auto& in = *static_cast<Buffer*>(self);
          const size_t count = in.bytes.copy(static_cast<char*>(data), size, in.position);
          in.position += count;
          return count;
        },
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
              if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += out.position;
              if (origin == ZLIB_FILEFUNC_SEEK_END) offset += out.bytes.size();
              if (offset > out.bytes.size()) return -1L;
              out.position = offset;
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

Result<std::string> Zip(const std::vector<ZipMember>& members, std::string base) {
  const int mode = base.empty() ? APPEND_STATUS_CREATE : APPEND_STATUS_ADDINZIP;
  Buffer buffer{std::move(base)};
  size_t size = buffer.bytes.size();
  for (const ZipMember& member : members)
    size += member.content.size() + (2 * member.name.size()) + 256;
  buffer.bytes.reserve(size);
  zlib_filefunc_def functions = Buffer::Functions(buffer);
  zipFile zip = zipOpen2("", mode, nullptr, &functions);
  bool is_whole = zip != nullptr;
  for (const ZipMember& member : members) is_whole = is_whole && AddMember(zip, member);
  if (zipClose(zip, nullptr) != ZIP_OK || !is_whole)
    return Fail(Code::kInternal, "cannot make a zip file");
  return std::move(buffer.bytes);
}

Result<std::optional<std::string>> ReadZipMember(std::string zip, const std::string& name) {
  constexpr unsigned kMaxMemberBytes = 1U << 20U;
  Buffer buffer{std::move(zip)};
  zlib_filefunc_def functions = Buffer::Functions(buffer);
  unzFile file = unzOpen2("", &functions);
  if (file == nullptr) return Fail(Code::kInvalid, "it is not a zip file, or is damaged");
  const Cleanup close([file] { unzClose(file); });
  if (unzLocateFile(file, name.c_str(), /*iCaseSensitivity=*/1) != UNZ_OK) return std::nullopt;
  std::string content(kMaxMemberBytes + 1, '\0');
  const int size = unzOpenCurrentFile(file) == UNZ_OK
                       ? unzReadCurrentFile(file, content.data(), kMaxMemberBytes + 1)
                       : -1;
  if (size < 0 || std::cmp_greater(size, kMaxMemberBytes))
    return Fail(Code::kInvalid, "its {} is damaged, or over 1 MiB", name);
  content.resize(size);
  return content;
}

Result<std::vector<ZipMember>> Unzip(std::string zip, size_t limit) {
  const Failure damaged = Fail(Code::kInvalid, "it is not a zip file, or is damaged");
  Buffer buffer{std::move(zip)};
  zlib_filefunc_def functions = Buffer::Functions(buffer);
  unzFile file = unzOpen2("", &functions);
  if (file == nullptr) return damaged;
  const Cleanup close([file] { unzClose(file); });

  std::vector<ZipMember> members;
  size_t total = 0;
  for (int at = unzGoToFirstFile(file); at != UNZ_END_OF_LIST_OF_FILE; at = unzGoToNextFile(file)) {
    unz_file_info info{};
    std::array<char, PATH_MAX + 1> name{};
    if (at != UNZ_OK ||
        unzGetCurrentFileInfo(file, &info, name.data(), PATH_MAX, nullptr, 0, nullptr, 0) != UNZ_OK)
      return damaged;
    total += info.uncompressed_size;
    if (total > limit) return Fail(Code::kInvalid, "it unzips to more than {} MiB", limit >> 20U);
    ZipMember& member = members.emplace_back(name.data(), std::string(info.uncompressed_size, '\0'),
                                             static_cast<mode_t>(info.external_fa >> 16U));
    if (unzOpenCurrentFile(file) != UNZ_OK ||
        unzReadCurrentFile(file, member.content.data(),
                           static_cast<unsigned>(member.content.size())) !=
            std::ssize(member.content) ||
        unzCloseCurrentFile(file) != UNZ_OK)
      return damaged;
  }
  return members;
}

}  // namespace heliostat
