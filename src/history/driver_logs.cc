#include "history/driver_logs.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/encoding.h"
#include "base/text.h"

namespace heliostat {

Path DriverLogs::FileOf(const std::string& job_uid, int64_t attempt) const {
  return folder_ / PercentEncode(job_uid) / Format("{}.log", attempt);
}

uint64_t DriverLogs::Size(const std::string& job_uid, int64_t attempt) const {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(FileOf(job_uid, attempt), error);
  return error ? 0 : size;
}

Result<> DriverLogs::Append(const std::string& job_uid, int64_t attempt, std::string_view bytes) {
  const Path path = FileOf(job_uid, attempt);
  TRY(MakeDirectories(path.parent_path()));
  TRY_ASSIGN(const Fd file, OpenFile(path, O_WRONLY | O_CREAT));
  const off_t end = lseek(file.get(), 0, SEEK_END);
  Result<> written = WriteAll(file.get(), bytes);
  if (!written && ftruncate(file.get(), end) != 0) return FailFromErrno("repair", path.string());
  return written;
}

Result<std::string> DriverLogs::Read(const std::string& job_uid, int64_t attempt, int64_t offset,
                                     size_t limit) const {
  const Path path = FileOf(job_uid, attempt);
  return Exists(path) ? ReadFileAt(path, offset, limit) : "";
}

uint64_t DriverLogs::SizeOfAll(const std::string& job_uid) const {
  uint64_t total = 0;
  for (const Path& log : ListDirectory(folder_ / PercentEncode(job_uid))) {
    total += Size(job_uid, ParseInt(log.stem().native()).value_or(0));
  }
  return total;
}

void DriverLogs::KeepOnly(const std::function<bool(const std::string&)>& wanted) {
  for (const Path& job : ListDirectory(folder_)) {
    if (!wanted(job.filename().string())) std::ignore = RemoveTree(job);
  }
}

}  // namespace heliostat
