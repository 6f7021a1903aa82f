#include "core/motion/Links.h"

#include "core/base/Error.h"
#include "core/motion/Plan.h"
#include "core/motion/Track.h"

#include <ranges>
#include <set>
#include <utility>

namespace keyarc {
namespace {

using Needs = std::array<NodeId, 1 + links.size()>;

/// noNode fills the places of those that it lacks.
Needs needsOf(const Clip& clip, const Node& node)
{
    Needs needs{node.parent};
    for (std::size_t index = 0; index < links.size(); ++index) {
        const auto own = clip.fixed.find({node.id, links[index]});
        needs[index + 1] =
            own == clip.fixed.end() ? node.values.choice<NodeId>(links[index]) : static_cast<NodeId>(own->second.x());
    }
    return needs;
}

} // namespace

std::vector<int> dependenciesFirst(const Document& document, const Clip& clip)
{
    enum State : char { Waiting, Climbing, Placed };
    struct Visit {
        int index;
        Needs needs;
        std::size_t next = 0;
    };
    std::vector<State> states(document.nodes.size(), Waiting);
    std::vector<int> order;
    order.reserve(states.size());
    std::vector<Visit> stack;
    const auto visit = [&](int index) {
        if (index >= 0 && states[index] == Climbing) {
            QStringList names;
            for (auto at = std::ranges::find(stack, index, &Visit::index); at != stack.end() && names.size() < 8;
                 ++at) {
                names << "“" + document.nodes[at->index]->name + "”";
            }
            throw Error(names.size() == 1 ? names.front() + " cannot depend on itself"
                                          : names.join(", ") + " would depend on each other in a loop");
        }
        if (index >= 0 && states[index] == Waiting) {
            states[index] = Climbing;
            stack.push_back({index, needsOf(clip, *document.nodes[index])});
        }
    };
    for (int start = 0; start < std::ssize(states); ++start) {
        for (visit(start); !stack.empty();) {
            if (Visit& top = stack.back(); top.next == top.needs.size()) {
                states[top.index] = Placed;
                order.push_back(top.index);
                stack.pop_back();
            } else if (const NodeId need = top.needs[top.next++]; need != noNode) {
                visit(document.indexOf(need));
            }
        }
    }
    return order;
}

void requireSoundLinks(const Document& document)
{
    for (const Shared<Clip>& clip : document.clips) {
        bool linked = false;
        for (const Shared<Node>& node : document.nodes) {
            const Needs needs = needsOf(*clip, *node);
            if (const Node* path = needs[1] == noNode ? nullptr : document.find(needs[1]);
                path && path->type != NodeType::Path) {
                throw Error(QString("“%1” cannot follow “%2”, which is not a path").arg(node->name, path->name));
            }
            linked = linked || std::count(needs.begin() + 1, needs.end(), noNode) < std::ssize(links);
        }
        if (linked) {
            (void)dependenciesFirst(document, *clip);
        }
    }
}

Document excerpt(const Document& document, int clip, std::vector<NodeId> nodes)
{
    const Clip& whole = *document.clips[clip];
    std::set<NodeId> kept{noNode}; // Which is also the scene's id.
    while (!nodes.empty()) {
        const NodeId id = nodes.back();
        nodes.pop_back();
        if (kept.insert(id).second) {
            std::ranges::copy(needsOf(whole, document.node(id)), std::back_inserter(nodes));
        }
    }
    Document part{document.fps, document.scene};
    Clip& own = part.clips.front().edit();
    own = {.start = whole.start, .end = whole.end, .cycle = whole.cycle, .layers = whole.layers, .warps = whole.warps};
    const auto copy = [&](const Address& first, const Address& last) {
        own.channels.insert(whole.channels.lower_bound({first}), whole.channels.lower_bound({last}));
        own.fixed.insert(whole.fixed.lower_bound(first), whole.fixed.lower_bound(last));
    };
    for (const NodeId id : kept) {
        copy({id}, {id, Property::LayerWeight});
        if (id != noNode) {
            part.nodes.push_back(document.nodes[document.indexOf(id)]);
        }
    }
    for (const Layer& layer : whole.layers) {
        copy({layer.id, Property::LayerWeight}, {layer.id + 1});
    }
    return part;
}

std::vector<NodeId> graft(Document& document, int clip, const Document& part)
{
    const Clip& source = *part.clips.front();
    std::vector<NodeId> changed;
    for (const Shared<Node>& node : part.nodes) {
        const ChannelId first{{node->id}};
        const ChannelId last{{node->id, Property::LayerWeight}};
        const auto channelsIn = [&](const Clip& of) {
            return std::ranges::subrange(of.channels.lower_bound(first), of.channels.lower_bound(last));
        };
        Shared<Node>& own = document.nodes[document.indexOf(node->id)];
        if (own == node && std::ranges::equal(channelsIn(source), channelsIn(*document.clips[clip]))) {
            continue;
        }
        changed.push_back(node->id);
        own = node;
        Clip& edited = document.clips[clip].edit();
        edited.channels.erase(channelsIn(edited).begin(), channelsIn(edited).end());
        edited.channels.insert(channelsIn(source).begin(), channelsIn(source).end());
        edited.warps.byNode.erase(node->id);
        if (const auto warp = source.warpOf(first.address)) {
            edited.warps.byNode[node->id] = warp;
        }
    }
    return changed;
}

void repose(Pose& pose, const Document& document, int clip, std::span<const NodeId> changed,
            const AddressValues* changes)
{
    std::vector<NodeId> moved(changed.begin(), changed.end());
    std::vector<bool> marked(pose.nodes.size());
    std::ranges::for_each(moved, [&](NodeId id) { marked[document.indexOf(id)] = true; });
    for (std::size_t known = 0; std::exchange(known, moved.size()) != moved.size();) {
        for (std::size_t index = 0; index < marked.size(); ++index) {
            const NodePose& node = pose.nodes[index];
            const auto isMoved = [&](Property link) {
                return node.values.flag(link) && marked[document.indexOf(node.values.choice<NodeId>(link))];
            };
            if (!marked[index]
                && ((node.parent >= 0 && marked[node.parent])
                    || (node.riding && std::ranges::any_of(links, isMoved)))) {
                marked[index] = true;
                moved.push_back(document.nodes[index]->id);
            }
        }
    }
    const Plan plan(excerpt(document, clip, moved), 0);
    AddressValues own = changes ? *changes : AddressValues();
    std::erase_if(own, [&](const auto& entry) {
        return infoOf(entry.first.property).owner == Owner::Node && !plan.document().find(entry.first.owner);
    });
    const Pose part = plan.evaluate(pose.frame, &own);
    pose.document = std::make_shared<Document>(document);
    for (const NodeId id : moved) {
        NodePose& node = pose.nodes[document.indexOf(id)];
        const int parent = node.parent;
        node = part.of(id);
        node.parent = parent;
    }
}

} // namespace keyarc
