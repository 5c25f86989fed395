#include "cli/output/man_pages.h"

#include <algorithm>

#include "base/format.h"
#include "base/version.h"

namespace heliostat {
namespace {

constexpr std::string_view kIntroduction = R"(.SH NAME
heliostat \- run Ray jobs, on this machine or on Kubernetes
.SH SYNOPSIS
heliostat COMMAND [ARG...]
.SH DESCRIPTION
One KubeRay manifest runs unchanged on this machine, with no containers, and on Kubernetes.
Commands act on this machine unless \-\-context, \-\-kubeconfig or HELIOSTAT_CONTEXT names a cluster.
.PP
The manual is in share/doc/heliostat, beside the folder that holds the program.
.SH EXIT STATUS
run, rerun, wait and submit exit 0 if Ray said SUCCEEDED, with the driver's own code if it failed,
125 if it never ran or was lost, and 130 if it was stopped.
Other commands exit 0 or 1. Wrong usage is 2.
.SH COMMANDS
)";

// Escapes `text` so that roff takes it as one line of plain text.
std::string Escape(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    if (letter == '\\' || letter == '-' || letter == '`') escaped += '\\';
    escaped += letter == '\\' ? 'e' : letter;
  }
  return escaped;
}

std::string Title(std::string_view name) {
  return Format(".TH {} 1 \"\" \"Heliostat {}\"\n.nh\n.ad l\n", name, kVersion);
}

std::string Item(std::string_view heading, std::string_view text) {
  return Format(".TP\n.B {}\n{}\n", Escape(heading), Escape(text));
}

std::string PageFor(std::string_view name, const Usage& usage) {
  std::string page = Format("{}.SH NAME\n{} \\- {}\n.SH SYNOPSIS\n{}\n.SH OPTIONS\n", Title(name),
                            name, Escape(usage.summary), Escape(usage.Synopsis()));
  for (const Usage::Parameter& parameter : usage.parameters)
    page += Item(parameter.Heading(), parameter.help);
  if (!usage.footer.empty()) page += Format(".PP\n{}\n", Escape(usage.footer));
  page += Format(".PP\nExample: {}\n", Escape(usage.example));
  return page + ".SH SEE ALSO\n.BR heliostat (1)\n";
}

}  // namespace

StringMap ManPages(std::span<const Usage> commands) {
  StringMap pages;
  std::string& overview = pages["heliostat.1"] = Title("heliostat") + std::string(kIntroduction);
  for (const Usage& usage : commands) {
    std::string name = usage.command;
    std::ranges::replace(name, ' ', '-');
    pages[name + ".1"] = PageFor(name, usage);
    overview += Item(name + "(1)", usage.summary);
  }
  return pages;
}

}  // namespace heliostat
