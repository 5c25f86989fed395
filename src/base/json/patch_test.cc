#include "base/json/patch.h"

#include <gmock/gmock.h>

#include "base/json/text.h"
#include "base/testing.h"

namespace heliostat {
namespace {

using ::testing::EndsWith;

// The document after these operations, or why they were refused.
std::string Patched(std::string_view document, std::string_view operations) {
  Json target = FromYaml(document);
  const Result<> result = ApplyJsonPatch(target, FromYaml(Format("[{}]", operations)));
  if (result) return WriteJson(target);
  EXPECT_EQ(result.error().code, Code::kInvalid);
  EXPECT_EQ(target, FromYaml(document));
  return result.error().message;
}

TEST(JsonPatch, AppliesEachOperation) {
  struct Case {
    const char* before;
    const char* operations;
    const char* after;
  };
  for (const Case& one : std::vector<Case>{
           {"{a: 1}", "", "{a: 1}"},
           {"{a: 1}", "{op: add, path: /b, value: null}", "{a: 1, b: null}"},
           {"{a: 1}", "{op: add, path: /a, value: 2}", "{a: 2}"},
           {"{a: 1}", "{op: add, path: '', value: [1]}", "[1]"},
           {"{}", "{op: add, path: /a~1b~01, value: 1}", "{a/b~1: 1}"},
           {"{}", "{op: add, path: /, value: 1}", "{'': 1}"},
           {"[1, 2]", "{op: add, path: /1, value: 9}", "[1, 9, 2]"},
           {"[1, 2]", "{op: add, path: /2, value: 9}", "[1, 2, 9]"},
           {"[1, 2]", "{op: add, path: /-, value: [9]}", "[1, 2, [9]]"},
           {"{a: null, b: 2, c: 3}", "{op: remove, path: /a}", "{b: 2, c: 3}"},
           {"[1, 2, 3]", "{op: remove, path: /1}", "[1, 3]"},
           {"[1, 2]", "{op: replace, path: /0, value: 9}", "[9, 2]"},
           {"[{a: 1}]", "{op: replace, path: /0/a, value: 9}", "[{a: 9}]"},
           {"[{a: 1}]", "{op: replace, path: /0/b, value: 9}", "[{a: 1, b: 9}]"},
           {"[1, 2, 3]", "{op: move, from: /0, path: /2}", "[2, 3, 1]"},
           {"{a: {b: 1}}", "{op: move, from: /a/b, path: /a}", "{a: 1}"},
           {"{a: 1}", "{op: move, from: /a, path: /ab}", "{ab: 1}"},
           {"{a: 1}", "{op: move, from: /a, path: /a}", "{a: 1}"},
           {"{a: 1}", "{op: copy, from: '', path: /b}", "{a: 1, b: {a: 1}}"},
           {"{a: [1], b: 2}", "{op: test, path: '', value: {b: 2, a: [1.0]}}", "{a: [1], b: 2}"},
       }) {
    EXPECT_EQ(Patched(one.before, one.operations), WriteJson(FromYaml(one.after)))
        << one.operations;
  }
}

TEST(JsonPatch, RefusesAllOfAPatchWithOneBadOperation) {
  for (const auto& [operation, problem] : StringMap{
           {"7", R"((? ""): "path" must be a string)"},
           {"{op: put, path: /a}",
            R"((put "/a"): "op" must be add, remove, replace, move, copy or test)"},
           {"{op: add, path: /a}", R"((add "/a"): "value" is missing)"},
           {"{op: add, path: /a/b, value: 1}",
            R"((add "/a/b"): only an object or a list can hold "b")"},
           {"{op: add, path: /l/2, value: 1}",
            R"((add "/l/2"): index 2 is past the end of the list)"},
           {"{op: remove, path: a}", R"((remove "a"): "path" must start with /)"},
           {"{op: remove, path: /a~}",
            R"((remove "/a~"): in "path", ~ must be followed by 0 or 1)"},
           {"{op: remove, path: /b}", R"((remove "/b"): there is no "b")"},
           {"{op: remove, path: /l/00}", R"((remove "/l/00"): "00" is not an index)"},
           {"{op: remove, path: /l/-}", R"((remove "/l/-"): "-" is not an index)"},
           {"{op: remove, path: ''}", R"((remove ""): the whole document cannot be removed)"},
           {"{op: replace, path: /b/c, value: 1}", R"((replace "/b/c"): there is no "b")"},
           {"{op: replace, path: /l/1, value: 1}",
            R"((replace "/l/1"): index 1 is past the end of the list)"},
           {"{op: move, from: /l, path: /l/0}",
            R"((move "/l/0"): a value cannot move into itself)"},
           {"{op: copy, path: /b}", R"((copy "/b"): "from" must be a string)"},
           {"{op: test, path: /a, value: '1'}", R"((test "/a"): the value is different)"},
           {"{op: test, path: /b, value: null}", R"((test "/b"): there is no "b")"},
       }) {
    EXPECT_EQ(Patched("{a: 1, l: [1]}", "{op: add, path: /new, value: 1}, " + operation),
              "operation 2 " + problem);
  }
  Json target;
  EXPECT_EQ(OutcomeOf(ApplyJsonPatch(target, FromYaml("{}"))),
            "Invalid: a JSON patch must be a list of operations");
}

TEST(JsonPatch, BoundsWhatItBuilds) {
  EXPECT_THAT(Patched("[1]", Repeated("{op: copy, from: '', path: /-}, ", 60)),
              EndsWith("one patch may copy at most 1 MiB"));
  const std::string deepen = "{op: copy, from: '', path: /0}, {op: remove, path: /1}, ";
  EXPECT_THAT(Patched("[1]", Repeated(deepen, kMaxNesting - 1)), EndsWith("]]]"));
  EXPECT_THAT(Patched("[1]", Repeated(deepen, kMaxNesting)),
              EndsWith("nested more than 200 levels deep"));
  Json target;
  EXPECT_THAT(OutcomeOf(ApplyJsonPatch(target, Json(JsonArray(kMaxPatchOperations + 1)))),
              EndsWith("at most 10000 operations"));
}

}  // namespace
}  // namespace heliostat
