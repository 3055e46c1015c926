#include "runner/journal/resumption.hpp"
#include "tests/scratch.hpp"

#include <gtest/gtest.h>

namespace fftcheck {
namespace {

TEST(Resumption, AnotherL4tReleaseIsAnotherDriver) {
    const Scratch folder;
    const auto complaintOn = [&](const char* l4t, bool resume) {
        runner::Journal journal(folder.path(), resume);
        Report report;
        report.environment["l4t"] = l4t;
        return complaintOf([&] { runner::recordRunIdentity(journal, report, {}); });
    };
    EXPECT_EQ(complaintOn("36.4.3", false), "");
    EXPECT_EQ(complaintOn("36.4.3", true), "");
    EXPECT_CONTAINS(complaintOn("36.4.4", true), "this is L4T 36.4.4; expected 36.4.3");
}

} // namespace
} // namespace fftcheck
