#include "client/matrix.h"

#include <gmock/gmock.h>

namespace heliostat {
namespace {

TEST(Matrix, TheLastParameterChangesFastest) {
  Strings rows;
  for (const StringMap& row :
       Matrix::Parse({"seed=1, 2", R"(layers=[[1,2], " a\\"])"}).value().Combinations())
    rows.push_back(Lookup(row, "seed") + " " + Lookup(row, "layers"));
  EXPECT_THAT(rows, testing::ElementsAre("1 [1,2]", "1  a\\", "2 [1,2]", "2  a\\"));
}

TEST(Matrix, AMistakeIsNamed) {
  const std::string eleven = "=0,1,2,3,4,5,6,7,8,9,10";
  for (const auto& [texts, message] : std::initializer_list<std::pair<Strings, std::string>>{
           {{"lr"}, "takes NAME=VALUE,VALUE"},
           {{"learning-rate=1"}, "letters, digits and underscores"},
           {{"lr="}, "has no values"},
           {{"lr=1,,2"}, "a value is empty"},
           {{"lr=1,1"}, "the value 1 is given twice"},
           {{"lr=1", "lr=2"}, "--matrix lr is given twice"},
           {{"layers=[1,2],[3]"}, "as a JSON list"},
           {{"HF_TOKEN=a,b"}, "looks like a secret"},
           {{"a" + eleven, "b" + eleven, "c" + eleven}, "more than 1000 combinations"}}) {
    const Result<Matrix> parsed = Matrix::Parse(texts);
    ASSERT_FALSE(parsed) << message;
    EXPECT_THAT(parsed.error().message, testing::HasSubstr(message));
  }
}

}  // namespace

}  // namespace heliostat
