#include "cli/output/csv.h"

#include <gmock/gmock.h>

namespace heliostat {
namespace {

TEST(Csv, TextStaysTextInASpreadsheet) {
  EXPECT_EQ(ToCsv({{"-0.5", "=1+1", "@SUM(A1)", "-x", "", "say \"hi\",\nthen"}}),
            "-0.5,'=1+1,'@SUM(A1),'-x,,\"say \"\"hi\"\",\nthen\"\r\n");
}

}  // namespace

}  // namespace heliostat
