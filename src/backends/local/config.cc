#include "backends/local/config.h"

#include <fnmatch.h>

#include "api/settings_file.h"
#include "base/quantity.h"

namespace heliostat {
namespace {

const Schema& ConfigSchema() {
  using S = Schema;
  static const S kSchema = S::Record({{"images", S::ListOf(S::Record({{"match", S::Text()},
                                                                      {"python", S::Text()},
                                                                      {"workingDir", S::Text()}})
                                                               .Requiring("match"))},
                                      {"claims", S::MapOf(S::Text())},
                                      {"memory", S::Amount()},
                                      {"retention", Retention::ConfigSchema()},
                                      {"notifications", NotificationConfig::ConfigSchema()}});
  return kSchema;
}

// Relative paths in `file` are resolved against `folder`.
Result<LocalConfig> ReadConfig(const Path& file, const Path& folder) {
  const auto resolve = [&](JsonView setting) {
    const std::string text = setting.Text();
    if (text.empty()) return Path();
    const bool is_in_home = text == "~" || text.starts_with("~/");
    return (folder / (is_in_home ? GetEnv("HOME") + text.substr(1) : text)).lexically_normal();
  };
  LocalConfig config;
  TRY(ReadSettingsFile(file, ConfigSchema(), [&](const Field& root) {
    for (const JsonView rule : root["images"].Items()) {
      config.images.push_back(
          {rule["match"].Text(), resolve(rule["python"]), resolve(rule["workingDir"])});
    }
    for (const Field& claim : root["claims"].Children()) {
      if (claim.Text().empty()) claim.Report("must name a folder");
      config.claims[claim.step()] = resolve(claim);
    }
    if (const auto memory = Quantity::Parse(root["memory"].ScalarText()))
      config.memory_bytes = memory->RoundUp();
    config.retention = Retention::Read(root["retention"]);
    config.notifications =
        NotificationConfig::Read(root["notifications"], folder, /*allows_commands=*/true);
  }));
  return config;
}

}  // namespace

bool ImageRule::Matches(const std::string& image) const {
  return fnmatch(pattern.c_str(), image.c_str(), 0) == 0;
}

Result<LocalConfig> LocalConfig::Load(const Path& path) {
  return Exists(path) ? ReadConfig(path, path.parent_path()) : LocalConfig();
}

Result<LocalConfig> LocalConfig::LoadOrLastGood(
    const Home& home, const std::function<void(const std::string&)>& warn) {
  const Path copy = home.last_good_config();
  Result<LocalConfig> config = Load(home.config());
  if (config) {
    const std::string text = ReadFile(home.config()).value_or("");
    if (ReadFile(copy).value_or("") != text)
      std::ignore = text.empty() ? RemoveTree(copy) : ReplaceFile(copy, text);
    return config;
  }
  Result<LocalConfig> earlier = ReadConfig(copy, home.config().parent_path());
  if (!earlier) return config;
  warn(Format("{}; keeping the last good settings", config.error().message));
  return earlier;
}

}  // namespace heliostat
