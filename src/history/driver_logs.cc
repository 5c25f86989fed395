#include "history/driver_logs.h"

#include <fcntl.h>
#include <unistd.h>

#include "api/name_rules.h"
#include "base/encoding.h"
#include "base/text.h"

namespace heliostat {

Path DriverLogs::FileOf(const AttemptId& attempt) const {
  const auto step = [](const std::string& name) {
    return CheckDnsLabel(name) ? Hex(Sha256(name)) : name;
  };
  return folder_ / step(attempt.space) / step(attempt.job_uid) / Format("{}.log", attempt.number);
}

int64_t DriverLogs::Size(const AttemptId& attempt) const {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(FileOf(attempt), error);
  return error ? 0 : static_cast<int64_t>(size);
}

Result<> DriverLogs::Append(const AttemptId& attempt, std::string_view bytes) {
  const Path path = FileOf(attempt);
  TRY(MakeDirectories(path.parent_path()));
  TRY_ASSIGN(const Fd file, OpenFile(path, O_WRONLY | O_CREAT));
  const off_t end = lseek(file.get(), 0, SEEK_END);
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
  rmdir(path.parent_path().c_str());  // Unless other attempts are left.
}

std::vector<AttemptId> DriverLogs::All() const {
  std::vector<AttemptId> attempts;
  for (const Path& space : ListDirectory(folder_)) {
    for (const Path& job : ListDirectory(space)) {
      for (const Path& log : ListDirectory(job)) {
        attempts.push_back(
            {space.filename(), job.filename(), ParseInt(log.stem().native()).value_or(0)});
      }
    }
  }
  return attempts;
}

}  // namespace heliostat
