#include "base/error.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace heliostat {
namespace {

Code CodeOfErrno(int number) {
  switch (number) {
    case ENOENT: return Code::kNotFound;
    case EEXIST: return Code::kAlreadyExists;
    case EACCES:
    case EPERM: return Code::kDenied;
    default: return Code::kUnavailable;
  }
}

}  // namespace

Failure FailFromErrno(std::string_view attempted, std::string_view subject) {
  const int number = errno;
  Failure failure =
      Fail(CodeOfErrno(number), "cannot {}{}{}: {}", attempted, subject.empty() ? "" : " ", subject,
           std::generic_category().message(number));
  errno = number;  // Some callers inspect errno afterwards.
  return failure;
}

void CheckFailed(const char* condition, std::source_location where) {
  std::fprintf(stderr, "heliostat has a bug: %s:%u: expected %s\n", where.file_name(), where.line(),
               condition);
  std::abort();
}

}  // namespace heliostat
