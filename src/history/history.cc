#include "history/history.h"

#include "base/log.h"
#include "base/quantity.h"

namespace heliostat {
namespace {

constexpr int64_t kPruneBatchSize = 200;
// The limit on records that are kept in memory while writes fail.
constexpr size_t kMaxUnwritten = 200;

AttemptId IdOf(const AttemptRecord& record) {
  return {record.job.ns(), record.job.uid(), record.number};
}

}  // namespace

History::History(EventLoop& loop, const Path& folder, bool bounds_running)
    : loop_(loop), folder_(folder), bounds_running_(bounds_running), files_(folder / "logs") {
  LogFailure(OpenRecords());
}

Result<> History::OpenRecords() {
  if (records_) return {};
  TRY(MakeDirectories(folder_));
  TRY_ASSIGN(RecordFile file, RecordFile::Open(folder_ / "history.db"));
  TRY_ASSIGN(const bool is_new, file.IsEmpty());
  // If the database is new, give each existing log a record so that retention still removes it.
  const auto adopt_logs = [&]() -> Result<> {
    for (const AttemptId& attempt : files_.All())
      TRY(file.Close(attempt, loop_.Now(), files_.SizeOfAll(attempt)));
    return {};
  };
  if (is_new) TRY(file.Transaction(adopt_logs));
  records_ = std::move(file);
  return {};
}

void History::LogFailure(const Result<>& outcome) {
  if (!outcome && std::exchange(last_error_, outcome.error().message) != outcome.error().message) {
    LogWarning("jobs still run, but part of their history cannot be saved: {}", last_error_);
  }
}

void History::Save(const AttemptRecord& record) {
  if (unwritten_.empty()) flush_ = loop_.After(250ms, [this] { Flush(); });
  unwritten_.insert_or_assign(IdOf(record), record);
  if (record.end) Flush();
}

void History::Flush() {
  if (unwritten_.empty()) return;
  Result<> written = OpenRecords();
  if (written) {
    written = records_->Transaction([&]() -> Result<> {
      for (const auto& [id, record] : unwritten_)
        TRY(records_->Put(record, record.end ? files_.SizeOfAll(id) : 0));
      return {};
    });
  }
  LogFailure(written);
  if (written || unwritten_.size() > kMaxUnwritten) {
    unwritten_.clear();
  } else {
    flush_ = loop_.After(5s, [this] { Flush(); });
  }
}

std::optional<AttemptRecord> History::Find(const AttemptId& attempt) {
  if (const auto found = unwritten_.find(attempt); found != unwritten_.end()) return found->second;
  return records_ ? records_->Find(attempt).value_or(std::nullopt) : std::nullopt;
}

Result<RecordFile*> History::records() {
  Flush();
  if (const Result<> opened = OpenRecords(); !opened)
    return Fail(Code::kInternal, "{}", opened.error().message);
  return &*records_;
}

Result<> History::ExtendLog(const AttemptId& attempt, int64_t offset, std::string_view bytes) {
  // Append in pieces, so that as much of the log is kept as fits.
  constexpr size_t kPiece = size_t{64} << 10U;
  const int64_t stored = files_.Size(attempt) - offset;
  if (stored < 0) return Fail(Code::kInternal, "an earlier part of the log has been removed");
  for (auto at = static_cast<size_t>(stored); at < bytes.size(); at += kPiece)
    TRY(AppendToLog(attempt, bytes.substr(at, kPiece)));
  return {};
}

void History::Store(const AttemptId& attempt, AttemptFile file, std::string_view bytes) {
  const int64_t growth = std::ssize(bytes) - files_.Size(attempt, file);
  Result<> stored = MakeRoom(growth);
  if (stored) stored = files_.Replace(attempt, file, bytes);
  if (stored) bytes_ += growth;
  LogFailure(stored);
}

Result<> History::MakeRoom(int64_t bytes) {
  const auto is_full = [&] { return bounds_running_ && bytes_ + bytes > retention_.bytes; };
  while (is_full() && records_ && PruneSome(0s, bytes).value_or(false)) {
  }
  if (is_full()) {
    return Fail(Code::kInternal, "the logs of running jobs have reached history's size limit of {}",
                FormatBytes(retention_.bytes));
  }
  return {};
}

Result<> History::AppendToLog(const AttemptId& attempt, std::string_view bytes) {
  TRY(MakeRoom(std::ssize(bytes)));
  TRY(files_.Append(attempt, bytes));
  bytes_ += std::ssize(bytes);
  return {};
}

void History::CloseOrphans(const std::function<bool(const Key&, const std::string&)>& job_exists) {
  Flush();
  if (!records_) return;
  for (const RecordFile::Entry& entry :
       records_->Unended().value_or(std::vector<RecordFile::Entry>())) {
    if (!job_exists(entry.job, entry.id.job_uid))
      LogFailure(records_->Close(entry.id, loop_.Now(), files_.SizeOfAll(entry.id)));
  }
}

bool History::Prune(Duration grace) {
  Flush();
  const Result<bool> has_more = records_ ? PruneSome(grace, 0) : false;
  if (!has_more) LogFailure(Failure(has_more.error()));
  return has_more.value_or(false);
}

Result<bool> History::PruneSome(Duration grace, int64_t incoming) {
  TRY_ASSIGN(bytes_, records_->BytesOfEnded());
  TRY_ASSIGN(const auto running, records_->Unended());
  for (const RecordFile::Entry& entry : running) bytes_ += entry.bytes + files_.SizeOfAll(entry.id);

  // Leave 10% free for the logs of running jobs, so that few appends have to prune.
  const int64_t room = bounds_running_ ? retention_.bytes / 10 * 9 : retention_.bytes;
  TRY_ASSIGN(const auto oldest, records_->OldestEnded(kPruneBatchSize));
  std::vector<AttemptId> expired;
  for (const RecordFile::Entry& entry : oldest) {
    const Duration age = loop_.Now() - entry.end;
    if (age < grace || (age <= retention_.age && bytes_ + incoming <= room)) break;
    // Delete the log before the record, which frees space for the transaction on a full disk.
    files_.Remove(entry.id);
    bytes_ -= entry.bytes;
    expired.push_back(entry.id);
  }
  if (expired.empty()) return false;
  TRY(records_->Transaction([&]() -> Result<> {
    for (const AttemptId& attempt : expired) TRY(records_->Erase(attempt));
    return {};
  }));
  return std::ssize(expired) == kPruneBatchSize;
}

}  // namespace heliostat
