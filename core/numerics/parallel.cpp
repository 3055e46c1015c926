#include "core/numerics/parallel.hpp"

#include <algorithm>
#include <future>

namespace fftcheck {
inline namespace core {

void parallelFor(Index count, Index weight, const std::function<void(Index, Index)>& body) {
    if (count * weight < parallelThreshold) {
        body(0, count);
        return;
    }
    const Index share = (count + threadsForLargeCases - 1) / threadsForLargeCases;
    std::vector<std::future<void>> parts;
    for (Index first = 0; first < count; first += share) {
        parts.push_back(std::async(std::launch::async, body, first, std::min(count, first + share)));
    }
    for (auto& part : parts) {
        part.get();
    }
}

} // namespace core
} // namespace fftcheck
