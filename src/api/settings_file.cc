#include "api/settings_file.h"

#include "api/manifest.h"

namespace heliostat {

Result<> ReadSettingsFile(const Path& path, const Schema& schema,
                          const std::function<void(const Field&)>& read) {
  TRY_ASSIGN(YamlDocument document, ReadYamlMapping(path));
  Problems problems;
  const Field root(document.value, problems);
  schema.Check(root);
  if (problems.empty()) read(root);
  if (problems.empty()) return {};
  const Origin origin(path, std::make_shared<SourceMap>(std::move(document.source)));
  return Fail(Code::kInvalid, "{}", origin.Describe(problems.front()));
}

}  // namespace heliostat
