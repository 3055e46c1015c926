#include "core/case/case_text.hpp"
#include "core/case/layout.hpp"

#include <gtest/gtest.h>
#include <set>

namespace fftcheck {
namespace {

TEST(Layout, FollowsTheDocumentedAddressFormula) {
    const Layout in = inputLayout(parseCase("c2c f32 2x3x4 batch=2 inembed=2x5x7 istride=3 idist=1000 ioffset=9"));
    const Index member = 1;
    const Index x = 1;
    const Index y = 2;
    EXPECT_EQ(in.rowStart((member * 2 + x) * 3 + y), 9 + member * 1000 + (x * 5 + y) * 7 * 3);
}

TEST(Layout, PadsRealRowsInPlace) {
    EXPECT_EQ(inputLayout(parseCase("r2c f32 3x5 inplace")).extent(), 3 * 6);
    EXPECT_EQ(outputLayout(parseCase("c2r f32 3x4 inplace")).extent(), 3 * 6);
    EXPECT_TRUE(sidesCoincide(parseCase("r2c f32 3x5 inplace batch=2")));
    EXPECT_FALSE(sidesCoincide(parseCase("r2c f32 3x4 inplace inembed=3x4")));
    EXPECT_FALSE(sidesCoincide(parseCase("c2c f32 4 inplace batch=2 idist=5")));
}

TEST(Layout, OverlapAgreesWithListingEveryAddress) {
    std::uint64_t counter = 0;
    const auto upTo = [&](Index most) { return static_cast<Index>(scramble(++counter) % most) + 1; };
    std::map<bool, int> seen;
    for (int draw = 0; draw < 20000; ++draw) {
        Layout layout;
        for (Index rank = upTo(3); rank > 0; --rank) {
            layout.dims.push_back(upTo(3));
            layout.embed.push_back(layout.dims.back() + upTo(4) - 1);
        }
        layout.batch = upTo(4);
        layout.stride = upTo(4);
        layout.dist = upTo(30);
        std::set<Index> addresses;
        for (Index i = 0; i < layout.count(); ++i) {
            addresses.insert(layout.rowStart(i / layout.dims.back()) + i % layout.dims.back() * layout.stride);
        }
        ASSERT_EQ(layout.overlaps(), static_cast<Index>(addresses.size()) < layout.count()) << draw;
        ASSERT_LT(*addresses.rbegin(), layout.extent());
        ++seen[layout.overlaps()];
    }
    EXPECT_GT(std::min(seen[false], seen[true]), 2000);
}

TEST(Layout, ALaterMemberOverwritesAnEarlierOneEvenWhereOverlapAndGapsCancelOut) {
    const Layout in = inputLayout(parseCase("r2c f32 1048576 batch=3 istride=2 idist=524288"));
    ASSERT_EQ(in.extent(), in.count());
    const auto memberOf = [&](Index i) { return Value(std::floor(static_cast<long double>(i) / in.dims[0])); };
    std::vector<float> buffer(in.extent());
    in.scatter(Array::generate(in.element, in.count(), memberOf), reinterpret_cast<std::byte*>(buffer.data()));
    EXPECT_EQ(std::count(buffer.begin(), buffer.end(), 2.0F), in.dims[0]);
}

} // namespace
} // namespace fftcheck
