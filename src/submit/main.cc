#include "base/os/files.h"
#include "submit/submitter.h"

int main(int argc, char** argv) {
  return heliostat::RunSubmitter(heliostat::Path(argv[0]).filename().native(),
                                 {argv + 1, argv + argc});
}
