#include "base/json/json.h"

#include <gmock/gmock.h>

#include "base/json/merge_patch.h"
#include "base/json/text.h"
#include "base/testing.h"

namespace heliostat {
namespace {

std::string Rewritten(std::string_view text) {
  const Result<Json> value = ParseJson(text);
  return value ? WriteJson(*value) : OutcomeOf(value);
}

TEST(JsonText, NumbersComeOutAsTheyWentIn) {
  for (const std::string& number :
       Words("0 -1 1.0 -0.0 0.1 0.0001 100000.0 1e-05 1e+16 0.30000000000000004 123456789.12345679 "
             "5e-324 2.2250738585072014e-308 1.7976931348623157e+308 9007199254740993 "
             "-9223372036854775808 18446744073709551615")) {
    EXPECT_EQ(Rewritten(number), number);
    EXPECT_EQ(Rewritten("[" + number + "]"), "[" + number + "]");
  }
  EXPECT_EQ(Rewritten("[1E3, 2.50]"), "[1000.0,2.5]");
}

TEST(JsonText, EscapesControlsAndReplacesStrayBytes) {
  EXPECT_EQ(WriteJson("\"\\\n\t\x7F/é"), R"("\"\\\n\u0009\u007f/é")");
  EXPECT_EQ(WriteJson("a\xFFz"), "\"a\uFFFDz\"");
}

TEST(JsonText, EmptiesOnlyTheListsInUnwantedFields) {
  const auto without_x = [](std::string_view text) {
    return WriteJson(ParseJsonWithout("x", text).value());
  };
  EXPECT_EQ(without_x(R"({"x":[{"a":[1,[2.5]],"x":["\n"]},null],"b":[true]})"),
            R"({"x":[],"b":[true]})");
  for (const char* kept : {R"([{"x":"text"},[1]])", R"([{"x":{}},[1]])", R"({"\nx":[1]})"})
    EXPECT_EQ(without_x(kept), kept);
  EXPECT_FALSE(ParseJsonWithout("x", R"({"x":[1,]})"));
}

TEST(JsonText, IndentsAndKeepsTheOrderOfFields) {
  EXPECT_EQ(WriteIndentedJson(FromYaml("{z: [1, {}], a: []}")),
            "{\n  \"z\": [\n    1,\n    {}\n  ],\n  \"a\": []\n}\n");
}

TEST(JsonText, RefusesWhatIsNotOneValue) {
  EXPECT_EQ(Rewritten("[1,]"), "Invalid: bad JSON at byte 3: syntax error");
  EXPECT_EQ(Rewritten("{} {}"), "Invalid: bad JSON: text follows the value");
  for (const std::string& text : Strings{"", "{", "NaN", "\"\xFF\"", Repeated("[", 100'000)}) {
    EXPECT_THAT(Rewritten(text), ::testing::StartsWith("Invalid: bad JSON at byte "));
  }
}

TEST(JsonText, TakesOneValueAtATime) {
  std::string_view text = "{\"a\":1}\n [2]";
  EXPECT_EQ(WriteJson(TakeJson(text).value()), R"({"a":1})");
  EXPECT_EQ(text, "[2]");
}

TEST(JsonView, ReadsWhatIsMissingOrOfAnotherTypeAsAbsent) {
  const Json value = FromYaml("{list: [{name: a, port: 2.0}], half: 0.5, huge: 1e30, none: null}");
  const JsonView view = value;
  EXPECT_EQ(view["list"].Find("name", "a")["port"].Int(), 2);
  EXPECT_EQ(view["list"][0].TextFields(), (StringMap{{"name", "a"}, {"port", "2.0"}}));
  EXPECT_EQ(view["half"].Number(), 0.5);
  EXPECT_EQ(view["half"].Int(), std::nullopt);
  EXPECT_EQ(view["huge"].Int(), std::nullopt);
  EXPECT_EQ(view["half"].Text("fallback"), "fallback");
  for (const JsonView absent : {view["none"], view["list"][-1], view["list"][1], view[0],
                                view["half"]["x"]["y"], view["list"].Find("name", "b")}) {
    EXPECT_FALSE(absent.exists());
  }
}

TEST(JsonAt, MakesObjectsOnTheWay) {
  Json value = FromYaml("{a: 1, keep: 2}");
  At(value, {"a", "b", "c"}) = ToJson(Strings{"x"});
  EXPECT_EQ(WriteJson(value), R"({"a":{"b":{"c":["x"]}},"keep":2})");
}

TEST(MergePatch, FollowsRfc7386) {
  // The target, the patch and the result.
  for (const char* row : {
           "[{a: b},            {a: c},                  {a: c}]",
           "[{a: b},            {b: c},                  {a: b, b: c}]",
           "[{a: 1, b: 2, c: 3}, {a: null},              {b: 2, c: 3}]",
           "[{a: [b]},          {a: c},                  {a: c}]",
           "[{a: {b: c}},       {a: {b: d, c: null}},    {a: {b: d}}]",
           "[{a: [{b: c}]},     {a: [1]},                {a: [1]}]",
           "[{a: b},            [c],                     [c]]",
           "[{a: b},            null,                    null]",
           "[{e: null},         {a: 1},                  {e: null, a: 1}]",
           "[[1, 2],            {a: b, c: null},         {a: b}]",
           "[{},                {a: {b: {c: null}}},     {a: {b: {}}}]",
       }) {
    Json cells = FromYaml(row);
    ApplyMergePatch(cells.at(0), cells.at(1));
    EXPECT_EQ(WriteJson(cells.at(0)), WriteJson(cells.at(2))) << row;
  }
}

TEST(MergePatch, ADiffIsTheSmallestPatchThatGetsThere) {
  // From, to, and the patch between them.
  for (const char* row : {
           "[{a: {b: 1}},       {a: {b: 1}},       {}]",
           "[{a: {b: 1, c: 1}}, {a: {b: 2, c: 1}}, {a: {b: 2}}]",
           "[{a: 1, b: 1},      {b: 1, c: {}},     {a: null, c: {}}]",
           "[{a: {b: 1}},       {a: {}},           {a: {b: null}}]",
           "[{a: [1, 2]},       {a: [1]},          {a: [1]}]",
       }) {
    Json cells = FromYaml(row);
    const Json patch = MergeDiff(cells.at(0), cells.at(1));
    EXPECT_EQ(WriteJson(patch), WriteJson(cells.at(2))) << row;
    ApplyMergePatch(cells.at(0), patch);
    EXPECT_EQ(WriteJson(cells.at(0)), WriteJson(cells.at(1))) << row;
  }
}

TEST(JsonAt, ReachingAFieldThatExistsMovesNothing) {
  Json full = JsonObject{{"a", 1}, {"b", 2}};
  const Json* before = &JsonView(full)["a"].json();

  EXPECT_EQ(&At(full, {"a"}), before);
}

}  // namespace
}  // namespace heliostat
