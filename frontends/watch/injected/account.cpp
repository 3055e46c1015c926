#include "frontends/watch/injected/account.hpp"

#include "frontends/preload/injected/loader.hpp"
#include "frontends/preload/injected/lookup.hpp"
#include "frontends/preload/injected/shared_state.hpp"
#include "frontends/watch/connection.hpp"
#include "frontends/watch/injected/gpu.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <map>

namespace fftcheck::watch {
namespace {

struct AccountKey {
    const void* library;
    preload::Event event;

    bool operator<(const AccountKey& other) const { return std::memcmp(this, &other, sizeof other) < 0; }
};
static_assert(std::has_unique_object_representations_v<AccountKey>);

struct Accounts {
    Accounts() {
        const char* name = std::getenv(folderVariable);
        folder = name != nullptr ? name : "";
        if (const int file = name != nullptr ? open((folder + boardName).c_str(), O_RDWR | O_CLOEXEC) : -1; file >= 0) {
            void* mapped = mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
            board = mapped != MAP_FAILED ? static_cast<Board*>(mapped) : nullptr; // NOLINT(performance-no-int-to-ptr)
            close(file);
        }
    }

    std::string folder;
    Board* board = nullptr;
    std::map<AccountKey, Account> byEvent;
};

void sendOpening(const Connection& connection, Topic topic, const Moment& moment) {
    connection.send(topic, Occurrence{getpid(), moment.seconds, moment.number}, moment.stack.text());
}

std::string versionOfCufft(const preload::Call& call) {
    std::string version;
    for (int part = 0, number = 0; part < 3 && askCufft(call, "cufftGetProperty", part, &number); ++part) {
        version += (part > 0 ? "." : "") + std::to_string(number);
    }
    return version;
}

std::string pathsOfLoadedCuffts() {
    std::string paths;
    for (const auto& path : preload::loadedCuffts()) {
        paths += resolvedPath(path.c_str()) + "\n";
    }
    return paths;
}

} // namespace

bool askCufft(const preload::Call& call, const char* function, int argument, void* answer) {
    void* address = preload::lookIn(preload::objectAt(call.library).dli_fname, function);
    dlerror();
    return address != nullptr && reinterpret_cast<int (*)(int, void*)>(address)(argument, answer) == 0;
}

Account* Account::of(const preload::Call& call, const preload::Event& event) {
    const AccountKey key{call.library, event};
    Account account;
    {
        const preload::Shared<Accounts> accounts;
        if (const auto known = accounts->byEvent.find(key); known != accounts->byEvent.end()) {
            return &known->second;
        }
        account._board = accounts->board;
        account._socket = accounts->folder + socketName;
    }
    if (account._board == nullptr) {
        return nullptr;
    }
    try {
        const Connection connection(account._socket);
        sendOpening(connection, Topic::event, {1, monotonicSeconds(), CallStack::here()});
        connection.send(event, currentGpuState(), resolvedPath(preload::objectAt(call.library).dli_fname),
                        versionOfCufft(call), pathsOfLoadedCuffts());
        account._index = connection.receive<Index>();
        account._recipe = connection.receive<Recipe>();
    } catch (const std::exception&) {
        ++account._board->tallies[0].seen;
        return nullptr;
    }
    return &preload::Shared<Accounts>()->byEvent.emplace(key, std::move(account)).first->second;
}

std::uint32_t Account::wantedAlarms() const {
    return (bitOf(Signal::sumsDiffer) | bitOf(Signal::mayHaveOverflowed)) & ~tally().explainedAlarms;
}

void Account::report(Remark remark, const Moment& moment, const std::string& details) const {
    if (tally()[remark]++ > 0) {
        return;
    }
    try {
        const Connection connection(_socket);
        sendOpening(connection, Topic::remark, moment);
        connection.send(_index, remark, details);
    } catch (const std::exception&) {
        // The count stands without its details.
    }
}

void Account::sendEvidence(const Moment& moment, const Judgement& judgement, const std::byte* in,
                           const std::byte* out) const {
    try {
        const Connection connection(_socket);
        sendOpening(connection, Topic::evidence, moment);
        connection.send(_index, judgement);
        connection.sendBytes(in, _recipe.in.bytes);
        connection.sendBytes(out, _recipe.out.bytes);
        count(Remark::evidenceSent);
    } catch (const std::exception&) {
        report(remarkOn(judgement.signal), moment);
    }
}

std::vector<std::byte> Account::fetchWeights() const {
    const Connection connection(_socket);
    connection.send(Topic::weights, _index);
    std::vector<std::byte> weights(_recipe.weightBytes);
    connection.receiveBytes(weights.data(), weights.size());
    return weights;
}

} // namespace fftcheck::watch
