#include "code/code_store.h"

#include <gtest/gtest.h>

#include "base/async/virtual_loop.h"
#include "base/encoding.h"
#include "base/testing.h"

namespace heliostat {
namespace {

class CodeStoreTest : public testing::Test {
 protected:
  CodeStore::Id Put(const std::string& bytes, bool is_shipment = false) {
    CodeStore::Id id{"ns", Hex(Sha256(bytes))};
    EXPECT_EQ(OutcomeOf(store_.Put(id, bytes, is_shipment)), "ok");
    return id;
  }

  CodeStore::Id Ship(const std::vector<CodeStore::Id>& packs) {
    Shipment shipment;
    for (const CodeStore::Id& pack : packs) shipment.packs.push_back(pack.second);
    const CodeStore::Id id = Put(shipment.Serialize(), true);
    loop_.Run(loop_.Sleep(2h));
    return id;
  }

  VirtualLoop loop_;
  ScratchFolder folder_;
  CodeStore store_{loop_, folder_.path()};
};

TEST_F(CodeStoreTest, TakesOnlyWhatMatchesItsName) {
  EXPECT_TRUE(FailedWith(store_.Put({"ns", Hex(Sha256("a"))}, "b", false), Code::kInvalid));
  const std::string dangling = Shipment{.packs = {Hex(Sha256("a"))}}.Serialize();
  EXPECT_TRUE(
      FailedWith(store_.Put({"ns", Hex(Sha256(dangling))}, dangling, true), Code::kInvalid));
}

TEST_F(CodeStoreTest, NamespacesShareNothing) {
  const std::string name = Put("a").second;
  ASSERT_TRUE(store_.Put({"other", Hex(Sha256("b"))}, "b", false));
  EXPECT_TRUE(store_.Has({"ns", name}));
  EXPECT_FALSE(store_.Has({"other", name}));
  EXPECT_FALSE(store_.Has({"other/../ns", name}));
  EXPECT_FALSE(store_.Has({"other", "../ns/" + name}));
}

TEST_F(CodeStoreTest, CollectsTheLeastRecentlyUsedButNothingThatIsNeeded) {
  const CodeStore::Id common = Put(Repeated("c", 10'000));
  const CodeStore::Id waiting = Ship({Put(Repeated("w", 10'000))});
  const CodeStore::Id only_old = Put(Repeated("o", 10'000));
  const CodeStore::Id old = Ship({common, only_old});
  const CodeStore::Id recent = Ship({common});
  const CodeStore::Id uploading = Put("u");

  loop_.Run(store_.Collect({.age = 24h, .bytes = 25'000}, {waiting}));

  for (const CodeStore::Id& kept : {waiting, recent})
    EXPECT_EQ(OutcomeOf(loop_.Run(store_.Load(kept))), "ok");
  EXPECT_TRUE(store_.Has(uploading));
  EXPECT_FALSE(store_.Has(old));
  EXPECT_FALSE(store_.Has(only_old));
}

}  // namespace

}  // namespace heliostat
