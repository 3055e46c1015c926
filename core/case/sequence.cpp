#include "core/case/sequence.hpp"

#include "core/case/case_options.hpp"
#include "core/case/case_text.hpp"

#include <set>

namespace fftcheck {
inline namespace core {
namespace {

constexpr std::size_t longestSequenceText = std::size_t{1} << 20;
constexpr Index mostTimes = 1'000'000;

std::string stepText(const Step& step) {
    if (step.action == Action::plan) {
        return caseText(step.subject);
    }
    return fmt::format("{} {}{}", nameOf(step.action),
                       step.action == Action::thread ? nameOf(step.thread) : std::to_string(step.plan),
                       step.times == 1 ? "" : fmt::format(" times={}", step.times));
}

Index parseTimes(const Strings& rest) {
    const Strings sides = split(join(rest, " "), "=");
    if (sides.size() != 2 || trimmed(sides[0]) != "times") {
        throw BadInput(fmt::format("bad '{}': expected times=N", excerpt(join(rest, " "), 80)));
    }
    const Index times = parseAtLeast(1, trimmed(sides[1]), "times");
    if (times > mostTimes) {
        throw BadInput(fmt::format("times={} is too many: expected at most {}", times, mostTimes));
    }
    return times;
}

Step parseStep(const std::string& text) {
    const Strings parts = words(lowercase(join(split(text, "\u00a0"), " ")));
    const auto action = parts.empty() ? std::nullopt : findNamed<Action>(parts[0]);
    if (!action) {
        if (!parts.empty() && !startsCase(parts[0])) {
            throw BadInput(fmt::format("unknown step '{}': expected a case, or {}", excerpt(parts[0], 80),
                                       alternatives(namesOf(Action{}))));
        }
        Step step = Step::planning(parseCase(text));
        if (!step.subject.hasRightAnswer()) {
            throw BadInput(fmt::format("'{}' has no right answer: expected a case that can be checked", trimmed(text)));
        }
        return step;
    }
    Step step{*action};
    if (parts.size() < 2 || (parts.size() > 2 && !step.takesTimes())) {
        throw BadInput(fmt::format("bad '{}': expected '{} {}'", excerpt(trimmed(text), 80), parts[0],
                                   step.namesPlan() ? "PLAN" : join(namesOf(Thread{}), "|")));
    }
    if (!step.namesPlan()) {
        return Step::switchingTo(parseNamed<Thread>(parts[1], "thread"));
    }
    step.plan = parseAtLeast(1, parts[1], "plan number");
    step.times = parts.size() > 2 ? parseTimes({parts.begin() + 2, parts.end()}) : 1;
    return step;
}

Index plansIn(const Sequence& steps) {
    return std::count_if(steps.begin(), steps.end(), [](const Step& step) { return step.action == Action::plan; });
}

} // namespace

Sequence parseSteps(std::string_view text) {
    if (text.size() > longestSequenceText) {
        throw BadInput(
            fmt::format("a sequence is {} bytes long: expected at most {}", text.size(), longestSequenceText));
    }
    Sequence steps;
    Index plans = 0;
    std::set<Index> alive;
    for (const auto& part : split(text, ";")) {
        if (words(part).empty()) {
            continue;
        }
        try {
            const Step step = parseStep(part);
            if (step.action == Action::plan) {
                alive.insert(++plans);
            } else if (plans == 0) {
                throw BadInput("expected the first step to be a case");
            } else if (step.namesPlan() && alive.count(step.plan) == 0) {
                throw BadInput(fmt::format("plan {} {}: expected a plan that is alive", step.plan,
                                           step.plan > plans ? "has not been made" : "was destroyed"));
            } else if (step.action == Action::destroy) {
                alive.erase(step.plan);
            }
            steps.push_back(step);
        } catch (const BadInput& error) {
            throw BadInput(fmt::format("in step {} of '{}': {}", steps.size() + 1, excerpt(text, 80), error.what()));
        }
    }
    if (steps.empty()) {
        throw BadInput("a sequence has no steps: expected the first step to be a case");
    }
    return steps;
}

Sequence stepsOf(const Case& c) { return c.isSequence() ? parseSteps(caseText(c)) : Sequence{Step::planning(c)}; }

Case caseOfSteps(const Sequence& steps) {
    Strings later;
    std::transform(steps.begin() + 1, steps.end(), std::back_inserter(later), stepText);
    Case c = steps.front().subject;
    c.laterSteps = join(later, "; ");
    return c;
}

Case asSequence(const Case& c) {
    return c.isSequence() ? c
                          : caseOfSteps({Step::planning(c),
                                         {Action::reverse, 1},
                                         {Action::copy, 1},
                                         {Action::move, 1},
                                         Step::switchingTo(Thread::fresh),
                                         {Action::run, 1}});
}

Sequence joinedSteps(Sequence first, const Sequence& second) {
    const Index earlierPlans = plansIn(first);
    for (Step step : second) {
        step.plan += step.namesPlan() ? earlierPlans : 0;
        first.push_back(std::move(step));
    }
    return first;
}

Sequence oneAfterAnother(const std::vector<Case>& cases) {
    Sequence steps;
    Index plan = 0;
    for (const Case& c : cases) {
        steps.push_back(Step::planning(c));
        steps.push_back({Action::destroy, ++plan});
    }
    return steps;
}

std::vector<Case> plannedCases(const Case& c) {
    std::vector<Case> cases;
    for (const Step& step : stepsOf(c)) {
        if (step.action == Action::plan) {
            cases.push_back(step.subject);
        }
    }
    return cases;
}

bool isOneAfterAnother(const Case& c) {
    return caseOfSteps(oneAfterAnother(plannedCases(c))).laterSteps == c.laterSteps;
}

Case withoutSteps(Case c) {
    if (c.isSequence()) {
        throw BadInput(fmt::format("'{}' is a sequence: expected one transform here", excerpt(caseText(c), 80)));
    }
    return c;
}

} // namespace core
} // namespace fftcheck
