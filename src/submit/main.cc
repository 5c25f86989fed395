#include <csignal>

#include "base/os/files.h"
#include "submit/submitter.h"

int main(int argc, char** argv) {
  // A parent that ignores SIGCHLD passes that on, and the exit codes of children are then lost.
  signal(SIGCHLD, SIG_DFL);
  return heliostat::RunSubmitter(heliostat::Path(argv[0]).filename().native(),
                                 {argv + 1, argv + argc});
}
