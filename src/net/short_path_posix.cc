#include <fcntl.h>
#include <unistd.h>

#include "net/short_path.h"

namespace heliostat {

// Changes the working directory for the call, which is safe only if no other thread depends on it.
Result<> WithShortPath(const Path& path, const std::function<Result<>(const std::string&)>& use) {
  TRY_ASSIGN(const Fd origin, OpenFile(".", O_RDONLY | O_DIRECTORY));
  const Path folder = path.parent_path();
  if (chdir(folder.c_str()) != 0) return FailFromErrno("open", folder.native());
  Result<> result = use(path.filename());
  if (fchdir(origin.get()) != 0) return FailFromErrno("return to the working folder");
  return result;
}

}  // namespace heliostat
