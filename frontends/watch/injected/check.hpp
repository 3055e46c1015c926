#pragma once

#include "frontends/watch/injected/workshop.hpp"

namespace fftcheck::watch {

/// A check is the work that goes onto the plan's stream around one execution, and the memory that the work uses.
class Check {
public:
    /// Queues the pass over the input. It returns null if there is no room. `areaNumber` names a work area that the
    /// execution must have to itself.
    static std::unique_ptr<Check> begin(const Account& account, const preload::Execution& execution, Moment moment,
                                        std::optional<std::uint64_t> areaNumber);
    /// Queues the rest, after the execution. If the execution already has a fate, the judgement will be dropped.
    void end(bool hasFate);

    bool isOver() const { return __atomic_load_n(&_mailbox->onHost->ticket, __ATOMIC_ACQUIRE) == _mailbox->ticket; }
    /// Tells fftcheck what a check that is over has found. Only one thread may do this.
    void deliver() const;
    Workshop& workshop() const { return *_workshop; }

private:
    Sums* partials(int blocksBefore) const;
    Pass passOver(const Side& side, const void* data, int blocksBefore) const;
    bool usesOverwrittenSpectrum(const Judgement& judgement) const;

    const Account* _account = nullptr;
    Workshop* _workshop = nullptr;
    Moment _moment;
    Stream _stream = nullptr;
    const void* _in = nullptr;
    const void* _out = nullptr;
    Loan _weights;
    std::shared_ptr<Bench> _bench;
    std::shared_ptr<const MailboxLoan> _mailbox;
    Entrance _entrance{};
    bool _hasFate = false;
};

} // namespace fftcheck::watch
