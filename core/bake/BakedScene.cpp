#include "core/bake/BakedScene.h"

#include "core/bake/BakedMeshes.h"
#include "core/bake/Placement.h"
#include "core/bake/ShapeBasis.h"
#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/eval/Links.h"
#include "core/eval/deformers/Deformer.h"

#include <ranges>

namespace keyarc {
namespace {

Document withoutClips(Document document)
{
    document.clips = {Shared<Clip>(Clip{.start = 0, .end = 0, .sprung = false})};
    return document;
}

void setLink(PropertyValues& values, const Link& link)
{
    values.setVector(Property::Position, link[0].head<3>());
    values.set(Property::Orientation, 0, toQuat(link[1]).coeffs());
    values.setVector(Property::Scale, link[2].head<3>());
}

class Baker {
public:
    Baker(std::span<const Take> takes, const BakeOptions& options, Progress& progress)
        : m_takes(takes)
        , m_source(takes.front().document())
        , m_rest(withoutClips(m_source), 0, false)
        , m_options(options)
        , m_progress(progress)
        , m_linkages(m_source.nodes.size())
        , m_hides(m_source.nodes.size())
    {
        m_baked.still = {m_source.fps, takes.front().opening().scene, m_source.nodes};
        m_baked.channels.resize(takes.size());
        std::ranges::for_each(m_source.nodes, [this](const Shared<Node>& node) { m_names.insert(node->name); });
    }

    BakedScene bake()
    {
        survey();
        for (int index = 0; index < std::ssize(m_source.nodes); ++index) {
            m_fraction = 0.1 + 0.7 * index / double(m_source.nodes.size());
            try {
                placeNode(index);
                m_source.nodes[index]->geometry() ? addMesh(index) : void();
            } catch (const Error& error) {
                throw Error(QString("\"%1\": %2").arg(m_source.nodes[index]->name, error.message()));
            }
        }
        mendSkins();
        return std::move(m_baked);
    }

private:
    void checkpoint() { m_progress.report(m_fraction); }

    /// Whether a property of the node changes in any take, or from one take to another.
    [[nodiscard]] bool varies(int index, Property property) const
    {
        const auto valuesIn = [&](const Take& take) { return take.opening().nodes[index].values.numbers(property); };
        return std::ranges::any_of(m_takes, [&](const Take& take) {
            return take.changes(m_source.nodes[index]->id, property)
                || !std::ranges::equal(valuesIn(take), valuesIn(m_takes.front()));
        });
    }

    /// The node's InheritScale means the same in the export only while its own scale and its parent's go out unchanged.
    [[nodiscard]] bool keepsInheritance(int index) const
    {
        const auto isUnchanged = [&](const Take& take, int at) {
            const NodePose& node = take.opening().nodes[at];
            return !node.pathState && !(node.rigging && node.rigging->base) && !take.isCorrected(node.node->id)
                && node.values.rest().linear().isUnitary(1e-6) && node.values.number(Property::Squash) == 1
                && !take.clip().animates({node.node->id, Property::Squash});
        };
        const NodePose& node = m_rest.opening().nodes[index];
        return m_options.fbxRigs && node.values.flag(Property::InheritScale)
            && std::ranges::all_of(m_takes, [&](const Take& take) {
                   return isUnchanged(take, index) && (node.parent < 0 || isUnchanged(take, node.parent));
               });
    }

    void survey()
    {
        std::vector<std::vector<int>> moving(m_takes.size());
        for (int index = 0; index < std::ssize(m_linkages); ++index) {
            m_fraction = 0.1 * index / double(m_linkages.size());
            checkpoint();
            m_inherits.push_back(keepsInheritance(index));
            Placement(m_rest, index, m_inherits[index]).widen(m_linkages[index]);
            std::vector<Placement> placements;
            for (const Take& take : m_takes) {
                placements.emplace_back(take, index, m_inherits[index]).widen(m_linkages[index]);
            }
            if (!m_linkages[index].split && std::ranges::all_of(placements, &Placement::isKeyedOnly)) {
                m_baked.keyedOnly.insert(m_source.nodes[index]->id);
            }
            for (std::size_t take = 0; take < m_takes.size(); ++take) {
                moving[take].push_back(placements[take].movingParts(m_linkages[index]));
            }
        }
        for (std::size_t take = 0; take < m_takes.size(); ++take) {
            checkpoint();
            m_budgets.push_back(budgetsOf(m_takes[take], moving[take], m_options.tolerance));
        }
        for (const int index : parentsFirst(m_source)) {
            const NodePose& node = m_takes.front().opening().nodes[index];
            m_hides[index] = !m_options.hides
                && (!node.values.flag(Property::Visible) || varies(index, Property::Visible)
                    || (node.parent >= 0 && m_hides[node.parent]));
        }
    }

    NodeId addHelper(const QString& name, NodeId parent)
    {
        Node helper{m_baked.still.nextId(), {}, uniqueName(name, m_names), NodeType::Empty, parent};
        m_names.insert(helper.name);
        return m_baked.still.nodes.emplace_back(std::move(helper))->id;
    }

    [[nodiscard]] bool isKeyed(std::size_t take, NodeId node, Property property) const
    {
        const auto has = [&](Property own) {
            return !m_takes[take].clip().channels.between({{node, own}}, {{node, own, INT_MAX}}).empty();
        };
        return has(property) || (property == Property::Orientation && has(Property::Rotation));
    }

    /// Adds a channel, unless it stays at the node's static value and the clip does not key it. A keyed constant is
    /// still written, since a player that switches to this clip resets only what the clip has channels for.
    void addChannel(std::size_t take, NodeId node, Property property, Signal signal)
    {
        signal.at = [this, at = std::move(signal.at)](double frame) {
            checkpoint();
            return at(frame);
        };
        signal.splines = m_options.splines;
        signal.everyFrame = m_options.everyFrame;
        signal.asImported = !signal.everyFrame && signal.timing.keyed && m_takes[take].isAsImported(node, property);
        signal.fps = m_source.fps;
        Sampler sampler = fitSampler(signal);
        const auto own = m_baked.still.node(node).values.numbers(property);
        const Numbers value = Eigen::Map<const Numbers>(own.data(), std::ssize(own));
        if ((sampler.holds(value) || (signal.rotation && sampler.holds(-value))) && !isKeyed(take, node, property)) {
            return;
        }
        if (const Numbers first = sampler.values.col(0); sampler.holds(first) && sampler.frames.size() > 2) {
            sampler = {Interpolation::Step, {sampler.frames.front(), sampler.frames.back()}, first.replicate(1, 2)};
        }
        m_baked.channels[take].push_back({node, property, std::move(sampler)});
    }

    void placeNode(int index)
    {
        const Node& source = *m_source.nodes[index];
        const Linkage& linkage = m_linkages[index];
        const std::vector<Link> rest = Placement(m_rest, index, m_inherits[index]).linksAt(linkage, 0);
        std::vector<NodeId> chain;
        for (NodeId parent = source.parent; chain.size() < rest.size(); parent = chain.back()) {
            chain.push_back(chain.size() + 1 < rest.size() ? addHelper(source.name + " shear", parent) : source.id);
            Node& node = m_baked.still.editNode(chain.back());
            node.parent = parent;
            node.values = node.id == source.id ? m_takes.front().opening().nodes[index].values : node.values;
            setLink(node.values, rest[chain.size() - 1]);
            if (!m_inherits[index] && node.values.flag(Property::InheritScale)) {
                node.values.setNumber(Property::InheritScale, 0);
            }
        }
        for (std::size_t take = 0; take < m_takes.size(); ++take) {
            Placement placement(m_takes[take], index, m_inherits[index]);
            for (int link = 0; link < linkage.links(); ++link) {
                for (int part = 0; part < 3; ++part) {
                    Signal signal = placement.signalOf(linkage, link, part);
                    signal.tolerance = m_budgets[take][index].parts[part];
                    addChannel(take, chain[link], transformParts[part], std::move(signal));
                }
            }
        }
    }

    /// Children inherit neither size nor pivot, and glTF cannot hide a node. So the mesh goes on a helper child, whose
    /// transform applies the size and pivot, and scales it to zero while it is hidden.
    NodeId addHolder(int index, bool sized)
    {
        const Node& source = *m_source.nodes[index];
        const NodeId holder = addHelper(source.name + " shape", source.id);
        const auto linkOf = [sized, hides = bool(m_hides[index])](const NodePose& node) {
            const Affine geometry = sized ? meshToNode(node.node->type, node.values) : Affine::Identity();
            return Link{vectorValue(geometry.translation()), Quat::Identity().coeffs(),
                        vectorValue(geometry.linear().diagonal() * (node.visible || !hides ? 1 : 0))};
        };
        Node& node = m_baked.still.editNode(holder);
        node.values = m_takes.front().opening().nodes[index].values;
        setLink(node.values, linkOf(m_takes.front().opening().nodes[index]));
        for (std::size_t take = 0; take < m_takes.size(); ++take) {
            const auto evaluator = m_takes[take].evaluatorOf({source.id});
            const Timing own = m_takes[take].timingOf(source.id, {Property::Size, Property::Pivot, Property::Visible});
            for (const int part : {0, 2}) {
                const auto at = [&](double frame) -> Numbers {
                    return linkOf(evaluator->evaluate(frame).of(source.id))[part].head<3>();
                };
                const std::vector<double> marks = m_takes[take].marksOf(*evaluator);
                const double radius = 1 + source.geometry()->positions.lpNorm<Eigen::Infinity>();
                addChannel(take, holder, transformParts[part],
                           {at, {sized ? own.keys : marks, marks, false}, m_budgets[take][index].shape / 4 / radius});
            }
        }
        return holder;
    }

    void addMesh(int index)
    {
        const Node& source = *m_source.nodes[index];
        const bool sized = varies(index, Property::Size) || varies(index, Property::Pivot);
        const bool dual = source.skin && source.values.flag(Property::Skinning) && !m_options.fbxRigs;
        const bool bent = needsBakedShape(source) || (sized && source.skin) || dual;
        if (dual) {
            m_baked.lost << QString("The dual-quaternion skinning of “%1” plays as corrective morph targets. Set its "
                                    "Skinning to Linear for none")
                                .arg(source.name);
        }
        const bool held = !source.skin && (m_hides[index] || (sized && !bent));
        if (source.skin && m_hides[index]) {
            m_baked.lost << QString("“%1” is always visible, since glTF cannot hide a skin").arg(source.name);
        }
        const NodeId holder = held ? addHolder(index, sized && !bent) : source.id;
        Node& own = m_baked.still.editNode(source.id);
        own.mesh = nullptr;
        m_baked.still.editNode(holder).passthrough = source.passthrough;
        m_baked.holders[source.id] = holder;
        bent ? addBentMesh(index, holder) : addRigidMesh(index, holder, sized);
    }

    void addRigidMesh(int index, NodeId holder, bool sized)
    {
        const Node& source = *m_source.nodes[index];
        const Affine geometry =
            sized ? Affine::Identity() : meshToNode(source.type, m_takes.front().opening().nodes[index].values);
        const bool apart = !m_options.inBetweens && hasInBetweens(*source.geometry());
        auto& mesh = m_meshes[{source.geometry().get(), {geometry.data(), geometry.data() + 16}}];
        if (!mesh) {
            mesh = geometry.matrix().isIdentity(0) ? source.geometry()
                                                   : std::make_shared<Mesh>(resized(*source.geometry(), geometry));
            mesh = apart ? std::make_shared<Mesh>(withInBetweensApart(*mesh)) : mesh;
        }
        const auto weightsFor = [&](std::span<const double> own) -> Numbers {
            return apart ? weightsApart(*source.geometry(), own) : Numbers::Map(own.data(), std::ssize(own));
        };
        if (apart) {
            m_baked.lost << QString("The in-betweens of “%1” play, but as shapes of their own").arg(source.name);
        }
        m_baked.still.editNode(holder).mesh = mesh;
        const Numbers still = weightsFor(source.values.numbers(Property::Weights));
        m_baked.still.editNode(holder).values.setList(Property::Weights, {still.data(), std::size_t(still.size())});
        for (std::size_t take = 0; take < m_takes.size() && !mesh->morphs.empty(); ++take) {
            std::vector<Stack> stacks;
            for (const Address& address : m_source.addressesOf(source.id, Property::Weights)) {
                stacks.emplace_back(m_source, m_takes[take].clip(), address);
            }
            const auto at = [&](double frame) {
                Numbers weights(stacks.size());
                std::ranges::transform(stacks, weights.begin(), [&](const Stack& stack) {
                    return stack.at(m_takes[take].shownFrame(source.id, frame)).x();
                });
                return weightsFor({weights.data(), stacks.size()});
            };
            addChannel(take, holder, Property::Weights,
                       {at, m_takes[take].timingOf(source.id, {Property::Weights}), m_budgets[take][index].shape / 2,
                        false, leverageOf(*mesh)});
        }
    }

    void addBentMesh(int index, NodeId holder)
    {
        const Node& source = *m_source.nodes[index];
        const double tolerance =
            std::ranges::min(m_budgets | std::views::transform([&](const auto& all) { return all[index].shape; }));
        const ShapeBasis basis(m_takes, source.id, tolerance, [this] { checkpoint(); });
        const auto count = static_cast<int>(basis.mesh()->morphs.size());
        Node& node = m_baked.still.editNode(holder);
        node.mesh = basis.mesh();
        if (node.values.flag(Property::Skinning)) {
            node.values.setNumber(Property::Skinning, 0); // The targets make up for it.
        }
        node.values.resize(Property::Weights, 0);
        node.values.resize(Property::Weights, count);
        std::vector<Sampler*> weights;
        for (std::size_t take = 0; take < m_takes.size() && count > 0; ++take) {
            const std::size_t before = m_baked.channels[take].size();
            addChannel(take, holder, Property::Weights, basis.signalOf(take));
            if (m_baked.channels[take].size() > before) {
                weights.push_back(&m_baked.channels[take].back().sampler);
            }
        }
        if (m_options.fbxRigs) { // Blender clamps an FBX's weights.
            node.mesh = std::make_shared<Mesh>(withUnitWeights(*node.mesh, weights));
            node.values.resize(Property::Weights, int(node.mesh->morphs.size()));
        }
        if (!source.geometry()->morphs.empty()) {
            m_baked.lost
                << QString("The shape keys of “%1” play, but are merged with its baked deformation").arg(source.name);
        }
        if (basis.isCoarse()) {
            m_baked.lost << QString("“%1” changes shape in more ways than %2 morph targets can follow closely")
                                .arg(source.name)
                                .arg(count);
        }
    }

    /// glTF requires a skin's joints to be distinct nodes under one root. Adds helper nodes where they are not.
    void mendSkins()
    {
        std::map<const Skin*, std::shared_ptr<const Skin>> mended;
        std::map<std::pair<NodeId, int>, NodeId> standIns; // By joint and repeat, for all skins.
        bool scattered = false;
        QSet<NodeId> allRoots;
        for (const Shared<Node>& source : m_source.nodes) {
            if (const auto [entry, added] = mended.try_emplace(source->skin.get()); source->skin && added) {
                Skin skin = *source->skin;
                QHash<NodeId, int> uses{{noNode, 1}, {source->id, m_options.fbxRigs ? 0 : 1}};
                QSet<NodeId> roots;
                for (NodeId& joint : skin.joints) {
                    if (const int repeat = uses[joint]++; repeat > 0) {
                        NodeId& standIn = standIns[{joint, repeat}];
                        const QString name = joint == noNode ? source->name : m_source.node(joint).name;
                        joint = standIn = standIn == noNode ? addHelper(name + " joint", joint) : standIn;
                    }
                    NodeId root = joint;
                    while (m_baked.still.node(root).parent != noNode) {
                        root = m_baked.still.node(root).parent;
                    }
                    roots.insert(root);
                }
                scattered = scattered || (roots.size() > 1 && !m_options.fbxRigs);
                allRoots.unite(roots);
                entry->second = std::make_shared<Skin>(std::move(skin));
            }
            m_baked.still.editNode(source->id).skin = mended[source->skin.get()];
        }
        const NodeId top = scattered ? addHelper("Scene", noNode) : noNode;
        for (Shared<Node>& node : m_baked.still.nodes) {
            if (node->parent == noNode && node->id != top && (!node->skin || allRoots.contains(node->id))
                && node->values.flag(Property::InScene)) {
                node.edit().parent = top;
            }
        }
    }

    std::span<const Take> m_takes;
    const Document& m_source;
    Take m_rest;
    BakeOptions m_options;
    Progress& m_progress;
    double m_fraction = 0;
    BakedScene m_baked;
    QSet<QString> m_names;
    std::vector<Linkage> m_linkages;            ///< By node index.
    std::vector<bool> m_inherits;               ///< By node index: whether it keeps its InheritScale.
    std::vector<bool> m_hides;                  ///< By node index: whether it is ever hidden by scaling.
    std::vector<std::vector<Budget>> m_budgets; ///< By take, and then by node index.
    std::map<std::pair<const Mesh*, std::vector<double>>, std::shared_ptr<const Mesh>> m_meshes;
};

} // namespace

BakedScene bakeScene(std::span<const Take> takes, const BakeOptions& options, Progress& progress)
{
    return Baker(takes, options, progress).bake();
}

bool isPlaceholder(const Clip& clip)
{
    return clip.channels.empty() && clip.fixed.empty() && clip.passthrough.empty() && clip.name == Clip().name;
}

void dropControls(BakedScene& baked, const Document& source)
{
    QSet<NodeId> controls;
    for (const Shared<Clip>& clip : source.clips) {
        std::ranges::for_each(limbsOf(source, *clip), [&](const Limb& limb) { controls << limb.target << limb.pole; });
    }
    for (const Shared<Node>& node : baked.still.nodes) {
        controls.remove(node->parent);
        node->type == NodeType::Empty ? void() : void(controls.remove(node->id));
        if (node->skin) {
            controls.subtract({node->skin->joints.begin(), node->skin->joints.end()});
        }
    }
    std::erase_if(baked.still.nodes, [&](const Shared<Node>& node) { return controls.contains(node->id); });
    for (std::vector<BakedChannel>& channels : baked.channels) {
        std::erase_if(channels, [&](const BakedChannel& channel) { return controls.contains(channel.node); });
    }
}

} // namespace keyarc
