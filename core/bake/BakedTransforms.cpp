#include "core/bake/BakedTransforms.h"

#include "core/base/Error.h"
#include "core/base/Parallel.h"

namespace keyarc {
namespace {

Document withoutClips(Document document)
{
    document.clips = {Shared<Clip>(Clip{.start = 0, .end = 0, .sprung = false})};
    return document;
}

/// The node's InheritScale means the same in the export only while its own scale and its parent's go out unchanged.
bool keepsInheritance(std::span<const Take> takes, const Take& rest, int index)
{
    const auto isUnchanged = [&](const Take& take, int at) {
        const NodePose& node = take.opening().nodes[at];
        return !node.pathState && !(node.rigging && node.rigging->base) && !take.isCorrected(node.node->id)
            && node.values.rest().linear().isUnitary(1e-6) && node.values.number(Property::Squash) == 1
            && !take.clip().animates({node.node->id, Property::Squash});
    };
    const NodePose& node = rest.opening().nodes[index];
    return node.values.flag(Property::InheritScale) && std::ranges::all_of(takes, [&](const Take& take) {
               return isUnchanged(take, index) && (node.parent < 0 || isUnchanged(take, node.parent));
           });
}

} // namespace

Sampler fitChannel(const Take& take, NodeId node, Property property, Signal signal, const BakeOptions& options,
                   const std::function<void()>& checkpoint)
{
    signal.at = [&, at = std::move(signal.at), calls = 0U](double frame) mutable {
        calls++ % 16 == 0 ? checkpoint() : void();
        return at(frame);
    };
    signal.splines = options.splines;
    signal.everyFrame = options.everyFrame;
    signal.asImported = !signal.everyFrame && signal.timing.keyed && take.isAsImported(node, property);
    signal.fps = take.document().fps;
    return fitSampler(signal);
}

BakedTransforms::BakedTransforms(std::span<const Take> takes, const BakeOptions& options,
                                 const std::function<void(double)>& checkpoint)
    : m_takes(takes)
    , m_rest(withoutClips(takes.front().document()), 0, false)
    , m_options(options)
    , m_checkpoint(checkpoint)
    , m_nodes(m_rest.document().nodes.size())
{
    for (int index = 0; index < std::ssize(m_nodes); ++index) {
        m_inherits.push_back(options.fbxRigs && keepsInheritance(takes, m_rest, index));
        m_nodes[index].samplers.resize(takes.size());
    }
    for (std::size_t take = 0; take <= takes.size(); ++take) {
        checkpoint(0);
        for (BakeBatch& batch : batchesOf(take < takes.size() ? takes[take] : m_rest, m_inherits)) {
            m_batches.emplace_back(take, std::move(batch));
        }
    }
    survey();
    eachPlacement([this](std::size_t take, int node, Placement& placement) { fit(take, node, placement); });
}

void BakedTransforms::eachPlacement(const Visit& visit)
{
    eachInParallel(std::ssize(m_batches), [&](std::ptrdiff_t index) {
        const auto& [number, batch] = m_batches[index];
        const Take& take = number < m_takes.size() ? m_takes[number] : m_rest;
        std::optional<DrivenNodes> driven;
        for (int member = 0; const int node : batch.nodes) {
            m_checkpoint(m_batchesDone / (2.0 * double(m_batches.size())));
            try {
                batch.driven && !driven ? void(driven.emplace(take, batch, m_inherits)) : void();
                Placement placement(take, node, driven ? &*driven : nullptr, member++);
                visit(number, node, placement);
            } catch (const Error& error) {
                throw Error(QString("\"%1\": %2").arg(take.document().nodes[node]->name, error.message()));
            }
        }
        ++m_batchesDone;
    });
}

void BakedTransforms::survey()
{
    struct Found {
        Linkage linkage;
        std::optional<int> keyedParts; ///< None if it is driven.
    };
    std::vector found(m_takes.size() + 1, std::vector<Found>(m_nodes.size()));
    eachPlacement([&](std::size_t take, int node, Placement& placement) {
        placement.widen(found[take][node].linkage);
        found[take][node].keyedParts = placement.isKeyedOnly() ? std::optional(placement.keyedParts()) : std::nullopt;
    });
    for (std::size_t index = 0; index < m_nodes.size(); ++index) {
        OfNode& node = m_nodes[index];
        for (std::size_t take = 0; take < found.size(); ++take) {
            const auto& [linkage, keyedParts] = found[take][index];
            node.linkage = {node.linkage.split || linkage.split, node.linkage.shears | linkage.shears};
            node.keyedOnly = node.keyedOnly && !linkage.split && (keyedParts || take == m_takes.size());
        }
    }
    m_budgets.resize(m_takes.size());
    eachInParallel(std::ssize(m_takes), [&](std::ptrdiff_t take) {
        m_checkpoint(0.5);
        std::vector<int> moving(m_nodes.size());
        for (std::size_t index = 0; index < moving.size(); ++index) {
            moving[index] = found[take][index].keyedParts.value_or(2 * m_nodes[index].linkage.links());
        }
        m_budgets[take] = budgetsOf(m_takes[take], moving, m_options.tolerance);
    });
}

void BakedTransforms::fit(std::size_t take, int node, Placement& placement)
{
    OfNode& baked = m_nodes[node];
    if (take == m_takes.size()) {
        baked.rest = placement.linksAt(baked.linkage, 0);
        return;
    }
    const auto checkpoint = [this] { m_checkpoint(m_batchesDone / (2.0 * double(m_batches.size()))); };
    for (int link = 0; link < baked.linkage.links(); ++link) {
        const NodeId id = link + 1 == baked.linkage.links() ? m_rest.document().nodes[node]->id : noNode;
        for (int part = 0; part < 3; ++part) {
            Signal signal = placement.signalOf(baked.linkage, link, part);
            signal.tolerance = m_budgets[take][node].parts[part];
            baked.samplers[take].push_back(
                fitChannel(m_takes[take], id, transformParts[part], std::move(signal), m_options, checkpoint));
        }
    }
}

} // namespace keyarc
