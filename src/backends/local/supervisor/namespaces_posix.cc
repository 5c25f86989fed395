#include "backends/local/supervisor/namespaces.h"

namespace heliostat {
namespace {

Failure NotLinux() { return Fail(Code::kInvalid, "only Linux has namespaces"); }

}  // namespace

Result<Namespaces> EnterNamespaces(const PodRecipe& /*recipe*/) { return NotLinux(); }
void ReleaseMemoryFolders(const PodRecipe& /*recipe*/) {}
Result<> HoldNetwork(const Path& /*folder*/) { return NotLinux(); }
Result<> CheckNamespaces() { return NotLinux(); }
Result<> CheckOutbound() { return NotLinux(); }

}  // namespace heliostat
