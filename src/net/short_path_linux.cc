#include <fcntl.h>

#include "net/short_path.h"

namespace heliostat {

Result<> WithShortPath(const Path& path, const std::function<Result<>(const std::string&)>& use) {
  TRY_ASSIGN(const Fd folder, OpenFile(path.parent_path(), O_RDONLY | O_DIRECTORY));
  return use(Format("/proc/self/fd/{}/{}", folder.get(), path.filename().native()));
}

}  // namespace heliostat
