#include <gmock/gmock.h>

#include "cli/doctor/checks.h"

namespace heliostat {
namespace {

TEST(RefusedNamespaces, TheFixNamesOnlyTheSettingsThatRefuse) {
  const std::string most = "user.max_user_namespaces";
  const std::string clone = "kernel.unprivileged_userns_clone";
  const std::string apparmor = "kernel.apparmor_restrict_unprivileged_userns";
  const std::vector<std::pair<StringMap, std::string>> cases = {
      {{{most, "63000"}, {clone, "1"}, {apparmor, "1"}}, "-w " + apparmor + "=0`"},
      {{{most, "63000"}, {clone, "0"}}, "-w " + clone + "=1`"},
      {{{most, "0"}}, "-w " + most + "=15000`"},
      {{{clone, "0"}, {apparmor, "1"}}, "-w " + clone + "=1 " + apparmor + "=0`"},
      {{{most, "63000"}, {clone, "1"}, {apparmor, "0"}}, "a container or a security policy"},
  };
  for (const auto& [settings, expected] : cases)
    EXPECT_THAT(FixForRefusedNamespaces(settings), testing::HasSubstr(expected));
}

}  // namespace
}  // namespace heliostat
