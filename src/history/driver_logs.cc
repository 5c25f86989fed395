#include "history/driver_logs.h"

#include <fcntl.h>
#include <unistd.h>

namespace heliostat {

int64_t DriverLogs::Size(const AttemptId& attempt) const { return FileSize(FileOf(attempt)); }

Result<> DriverLogs::Append(const AttemptId& attempt, std::string_view bytes) {
  constexpr int64_t kShortLog = int64_t{1} << 20U;
  const Path path = FileOf(attempt);
  TRY(MakeDirectories(path.parent_path()));
  TRY_ASSIGN(const Fd file, OpenFile(path, O_WRONLY | O_CREAT));
  const off_t end = lseek(file.get(), 0, SEEK_END);
  if (end > kShortLog) TRY(CheckFreeSpace(folder_, std::ssize(bytes)));
  Result<> written = Within(path.native(), WriteAll(file.get(), bytes));
  if (!written && ftruncate(file.get(), end) != 0) return FailFromErrno("repair", path.string());
  return written;
}

Result<std::string> DriverLogs::Read(const AttemptId& attempt, int64_t offset, size_t limit) const {
  const Path path = FileOf(attempt);
  return Exists(path) ? ReadFileAt(path, offset, limit) : "";
}

void DriverLogs::Remove(const AttemptId& attempt) {
  const Path path = FileOf(attempt);
  unlink(path.c_str());
  rmdir(path.parent_path().c_str());  // This fails harmlessly if other attempts remain.
}

}  // namespace heliostat
