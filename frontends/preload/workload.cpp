#include "frontends/preload/workload.hpp"

#include "backends/interface/cufft_errors.hpp"
#include "core/case/case_text.hpp"
#include "core/case/layout.hpp"

#include <map>
#include <set>

namespace fftcheck::preload {
namespace {

Element elementOf(std::int64_t type) {
    static const std::map<std::int64_t, Element> elements{
        {r16, {Precision::f16, false}},   {c16, {Precision::f16, true}},  {rBf16, {Precision::bf16, false}},
        {cBf16, {Precision::bf16, true}}, {r32, {Precision::f32, false}}, {c32, {Precision::f32, true}},
        {r64, {Precision::f64, false}},   {c64, {Precision::f64, true}}};
    if (elements.count(type) == 0) {
        throw BadInput("its type is not one of cuFFT's");
    }
    return elements.at(type);
}

/// Returns the transform with no layout. It throws BadInput if the arguments describe no transform.
Case packedCaseOf(const Event& event) {
    const PlanRequest& plan = event.plan;
    if (plan.call[0] == '\0') {
        throw BadInput("no plan was seen for its handle");
    }
    if (plan.rank < 1 || plan.rank > 3) {
        throw BadInput(fmt::format("its rank is {}", plan.rank));
    }
    const Element in = elementOf(plan.in.type);
    const Kind kind = !in.complex ? Kind::r2c : elementOf(plan.out.type).complex ? Kind::c2c : Kind::c2r;
    Case c(kind, in.precision, Shape(plan.n, plan.n + plan.rank));
    c.batch = plan.batch;
    c.inverse = kind == Kind::c2c && event.inverse != 0;
    c.inplace = event.inplace != 0;
    return parseCase(caseText(c));
}

bool hasEmbeds(const PlanRequest& plan) { return plan.in.hasEmbed != 0 && plan.out.hasEmbed != 0; }

/// States only what differs from the default. `layoutOf` resolves this side of `c`.
void stateLayout(const SideRequest& given, Case& c, SideOptions& side, Layout (*layoutOf)(const TransformSpec&)) {
    const Shape usual = layoutOf(c).embed;
    Shape embed(given.embed, given.embed + usual.size());
    embed.front() = usual.front(); // The first embed takes no part in any address.
    side.embed = embed == usual ? Shape{} : embed;
    side.stride = given.stride == 1 ? std::nullopt : std::optional(given.stride);
    Case oneMember(c.kind, c.precision, c.shape);
    oneMember.in = c.in;
    oneMember.out = c.out;
    parseCase(caseText(oneMember)); // This refuses numbers that would overflow in the arithmetic below.
    side.dist = c.batch == 1 || given.dist == layoutOf(c).dist ? std::nullopt : std::optional(given.dist);
}

Case caseOf(const Event& event) {
    Case c = packedCaseOf(event);
    if (hasEmbeds(event.plan)) {
        Case alone = c;
        stateLayout(event.plan.in, c, c.in, inputLayout);
        stateLayout(event.plan.out, alone, alone.out, outputLayout);
        c.out = alone.out;
        if (!c.advancedLayout()) {
            c.in.stride = 1; // A stated stride keeps the case on the planning call that takes embeds.
        }
    }
    c.in.offset = event.inMisalignment / elementOf(event.plan.in.type).bytes();
    c.out.offset = event.outMisalignment / elementOf(event.plan.out.type).bytes();
    return parseCase(caseText(c));
}

void addCallDetails(const Event& event, Case& c) {
    static const std::map<std::string, Planner> planners{{"cufftPlanMany", Planner::many},
                                                         {"cufftMakePlanMany", Planner::automatic},
                                                         {"cufftMakePlanMany64", Planner::many64},
                                                         {"cufftXtMakePlanMany", Planner::xt}};
    const auto found = planners.find(event.plan.call);
    c.gpu.planner = found != planners.end() ? found->second : Planner::simple;
    c.gpu.stream = event.ownStream != 0;
    c.cufft.work = event.ownWorkArea != 0 ? WorkArea::caller : WorkArea::library;
}

/// Says whether a stride or distance that the caller meant goes unused. Callers pass 0 or 1 for what they do not mean.
bool isIgnored(const SideRequest& given, const Layout& used) {
    return given.stride > 1 || (used.batch > 1 && given.dist > 1 && given.dist != used.dist);
}

Strings flagsOfExecution(const Event& event, const Case& c) {
    Strings flags;
    const PlanRequest& plan = event.plan;
    if (!hasEmbeds(plan) && (isIgnored(plan.in, inputLayout(c)) || isIgnored(plan.out, outputLayout(c)))) {
        flags.push_back(fmt::format("strides with NULL embeds: cuFFT ignores istride={} idist={} ostride={} odist={} "
                                    "unless both inembed and onembed are given",
                                    plan.in.stride, plan.in.dist, plan.out.stride, plan.out.dist));
    }
    const Index alignment = Element{c.precision, true}.bytes();
    for (const auto& [side, past] : {std::pair{"input", event.inMisalignment}, {"output", event.outMisalignment}}) {
        if (past % alignment != 0) {
            flags.push_back(fmt::format("misaligned pointer: the {} is {} bytes past a multiple of {}, the size of a "
                                        "complex element",
                                        side, past % alignment, alignment));
        }
    }
    for (const Index n : c.shape) {
        if (largestPrimeFactor(n) > largestKernelPrime) {
            flags.push_back(fmt::format("Bluestein size: {}, which takes more time and memory than {}",
                                        factorisationText(n), nextSmooth(n, 7)));
        }
    }
    return flags;
}

class Reader {
public:
    explicit Reader(bool keepCallDetails) : _howToo(keepCallDetails) {}

    void read(const Event& event) {
        std::string subject;
        try {
            Case c = caseOf(event);
            if (_howToo && event.sort == Event::Sort::execution) {
                addCallDetails(event, c);
            }
            subject = caseText(c);
            if (event.sort == Event::Sort::execution) {
                readExecution(event, c);
            }
        } catch (const BadInput& why) {
            subject = event.call;
            if (event.sort == Event::Sort::execution && event.status == 0) {
                flag(subject, fmt::format("not recorded: {}", why.what()));
            }
        }
        if (event.status != 0) {
            flag(subject, fmt::format("failed call: {} gave {} ({})", event.call, event.status,
                                      backends::cufftErrorName(static_cast<int>(event.status))));
        } else if (event.sort == Event::Sort::replanning) {
            flag(subject, "plan remade for every execution: planning costs far more than executing, so keep the plan");
        } else if (event.sort == Event::Sort::indescribable) {
            flag(subject, "not recorded: callbacks are left out of a case, and transforms on several GPUs have none");
        }
    }

    Workload workload;

private:
    void readExecution(const Event& event, const Case& c) {
        const std::string text = caseText(c);
        if (event.status == 0 && _seen.insert(text).second) {
            workload.cases.push_back(text);
        }
        for (const auto& what : flagsOfExecution(event, c)) {
            flag(text, what);
        }
    }

    void flag(const std::string& subject, const std::string& what) {
        if (const std::string line = subject + ": " + what; _seen.insert(line).second) {
            workload.flags.push_back(line);
        }
    }

    bool _howToo;
    std::set<std::string> _seen;
};

} // namespace

Workload workloadOf(const std::vector<Event>& events, bool keepCallDetails) {
    Reader reader(keepCallDetails);
    for (const Event& event : events) {
        reader.read(event);
    }
    return reader.workload;
}

std::string caseFileText(const Workload& workload, const Strings& command) {
    Strings quoted;
    for (const auto& word : command) {
        quoted.push_back(shellWord(join(words(word), " "))); // A line break would end the comment.
    }
    std::string text = fmt::format("# Recorded from: {}\n", join(quoted, " "));
    for (const auto& flag : workload.flags) {
        text += fmt::format("# {}\n", flag);
    }
    for (const auto& line : workload.cases) {
        text += line + "\n";
    }
    return text;
}

} // namespace fftcheck::preload
