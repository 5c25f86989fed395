#include "plan/references.h"

#include "api/job/spec.h"
#include "api/rules.h"

namespace heliostat {
namespace {

using Visitor = std::function<void(Kind, const Field& name, bool is_optional)>;

Problems VisitReferences(Kind kind, JsonView object, const Visitor& visit) {
  const auto check = [&](Kind wanted, const Field& reference) {
    const Field name = reference[reference["secretName"].exists() ? "secretName" : "name"];
    if (!name.Text().empty()) visit(wanted, name, reference["optional"].IsTrue());
  };
  const auto check_both = [&](const Field& holder, std::string_view suffix) {
    check(Kind::kConfigMap, holder[Format("configMap{}", suffix)]);
    check(Kind::kSecret, holder[Format("secret{}", suffix)]);
  };

  Problems problems;
  const Field spec = WorkloadSpec(kind, Field(object, problems));
  if (!spec["clusterSelector"].Fields().empty()) return problems;
  const Field cluster = ClusterSpecField(kind, Field(object, problems));
  if (cluster["authOptions"]["mode"].Text() == "token")
    check(Kind::kSecret, cluster["authOptions"]);
  for (const Field& group : GroupsOf(cluster)) {
    const Field pod = group["template"]["spec"];
    for (const Field& volume : pod["volumes"].Children()) {
      check_both(volume, "");
      for (const Field& source : volume["projected"]["sources"].Children()) check_both(source, "");
    }
    for (const char* list : {"initContainers", "containers"}) {
      for (const Field& container : pod[list].Children()) {
        for (const Field& source : container["envFrom"].Children()) check_both(source, "Ref");
        for (const Field& variable : container["env"].Children())
          check_both(variable["valueFrom"], "KeyRef");
      }
    }
  }
  return problems;
}

}  // namespace

std::set<std::pair<Kind, std::string>> References(Kind kind, JsonView object) {
  std::set<std::pair<Kind, std::string>> references;
  VisitReferences(kind, object, [&](Kind wanted, const Field& name, bool /*is_optional*/) {
    references.emplace(wanted, name.Text());
  });
  return references;
}

Problems MissingReferences(Kind kind, JsonView object,
                           const std::function<bool(Kind, const std::string& name)>& exists) {
  return VisitReferences(kind, object, [&](Kind wanted, const Field& name, bool is_optional) {
    if (is_optional || exists(wanted, name.Text())) return;
    name.Report("there is no {} \"{}\"; add it to the manifest, or apply it first", NameOf(wanted),
                name.Text());
  });
}

}  // namespace heliostat
