#include "core/bake/BakedScene.h"

#include "core/bake/BakedMeshes.h"
#include "core/bake/BakedTransforms.h"
#include "core/bake/ShapeBasis.h"
#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/eval/Links.h"
#include "core/eval/deformers/Deformer.h"

#include <ranges>

namespace keyarc {
namespace {

QSet<QString> nodeNamesOf(const Document& document)
{
    QSet<QString> names;
    std::ranges::for_each(document.nodes, [&](const Shared<Node>& node) { names.insert(node->name); });
    return names;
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

        , m_options(options)
        , m_progress(progress)
        , m_transforms(takes, options, [&](double fraction) { progress.report(0.7 * fraction); })
        , m_names(nodeNamesOf(m_source))
        , m_hides(m_source.nodes.size())
    {
        m_baked.still = {m_source.fps, takes.front().opening().scene, m_source.nodes};
        m_baked.channels.resize(takes.size());
    }

    BakedScene bake()
    {
        findHidden();
        for (int index = 0; index < std::ssize(m_source.nodes); ++index) {
            m_fraction = 0.7 + 0.1 * index / double(m_source.nodes.size());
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

    void findHidden()
    {
        for (const int index : parentsFirst(m_source)) {
            const NodePose& node = m_takes.front().opening().nodes[index];
            m_hides[index] = !m_options.hides
                && (!node.values.flag(Property::Visible) || varies(index, Property::Visible)
                    || (node.parent >= 0 && m_hides[node.parent]));
        }
    }

    NodeId addHelper(const QString& name, NodeId parent)
    {
        Node helper{m_baked.still.nextId(), {}, m_names.take(name), NodeType::Empty, parent};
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
    void addChannel(std::size_t take, NodeId node, Property property, Sampler sampler)
    {
        const auto own = m_baked.still.node(node).values.numbers(property);
        const Numbers value = Eigen::Map<const Numbers>(own.data(), std::ssize(own));
        if ((sampler.holds(value) || (property == Property::Orientation && sampler.holds(-value)))
            && !isKeyed(take, node, property)) {
            return;
        }
        if (const Numbers first = sampler.values.col(0); sampler.holds(first) && sampler.frames.size() > 2) {
            sampler = {Interpolation::Step, {sampler.frames.front(), sampler.frames.back()}, first.replicate(1, 2)};
        }
        m_baked.channels[take].push_back({node, property, std::move(sampler)});
    }

    void addChannel(std::size_t take, NodeId node, Property property, Signal signal)
    {
        addChannel(take, node, property,
                   fitChannel(m_takes[take], node, property, std::move(signal), m_options, [this] { checkpoint(); }));
    }

    void placeNode(int index)
    {
        const Node& source = *m_source.nodes[index];
        auto& [linkage, keyedOnly, rest, samplers] = m_transforms.of(index);
        keyedOnly ? void(m_baked.keyedOnly.insert(source.id)) : void();
        std::vector<NodeId> chain;
        for (NodeId parent = source.parent; chain.size() < rest.size(); parent = chain.back()) {
            chain.push_back(chain.size() + 1 < rest.size() ? addHelper(source.name + " shear", parent) : source.id);
            Node& node = m_baked.still.editNode(chain.back());
            node.parent = parent;
            node.id == source.id ? void() : void(m_baked.shearers.insert(node.id));
            node.values = node.id == source.id ? m_takes.front().opening().nodes[index].values : node.values;
            setLink(node.values, rest[chain.size() - 1]);
            if (!m_transforms.inherits(index) && node.values.flag(Property::InheritScale)) {
                node.values.setNumber(Property::InheritScale, 0);
            }
        }
        for (std::size_t take = 0; take < m_takes.size(); ++take) {
            for (std::size_t at = 0; at < samplers[take].size(); ++at) {
                addChannel(take, chain[at / 3], transformParts[at % 3], std::move(samplers[take][at]));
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
                           Signal{at,
                                  {sized ? own.keys : marks, marks, false},
                                  m_transforms.budgetOf(take, index).shape / 4 / radius});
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
                       Signal{at, m_takes[take].timingOf(source.id, {Property::Weights}),
                              m_transforms.budgetOf(take, index).shape / 2, false, leverageOf(*mesh)});
        }
    }

    void addBentMesh(int index, NodeId holder)
    {
        const Node& source = *m_source.nodes[index];
        double tolerance = HUGE_VAL;
        for (std::size_t take = 0; take < m_takes.size(); ++take) {
            tolerance = std::min(tolerance, m_transforms.budgetOf(take, index).shape);
        }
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

    BakeOptions m_options;
    Progress& m_progress;
    double m_fraction = 0;
    BakedScene m_baked;
    BakedTransforms m_transforms;
    NamePool m_names;
    std::vector<bool> m_hides; ///< By node index: whether it is ever hidden by scaling.
    std::map<std::pair<const Mesh*, std::vector<double>>, std::shared_ptr<const Mesh>> m_meshes;
};

} // namespace

BakedScene bakeScene(std::span<const Take> takes, const BakeOptions& options, Progress& progress)
{
    return Baker(takes, options, progress).bake();
}

QString countedNodes(const BakedScene& baked, qsizetype written)
{
    return counted(written, "node")
        + (baked.shearers.isEmpty() ? QString() : QString(" (%1 added for shear)").arg(baked.shearers.size()));
}

bool isPlaceholder(const Clip& clip)
{
    return clip.channels.empty() && clip.fixed.empty() && clip.passthrough.empty() && clip.name == Clip().name;
}

void dropControls(BakedScene& baked, const Document& source)
{
    QSet<NodeId> controls;
    for (const Shared<Clip>& clip : source.clips) {
        for (const Limb& limb : limbsOf(source, *clip)) {
            for (const NodeId id : {limb.target, limb.pole}) {
                id != noNode&& source.node(id).type == NodeType::Empty ? void(controls << id) : void();
            }
            // The joint that Add IK gave a leg whose foot hangs from the root.
            if (const QString& name = source.node(limb.tip).name;
                name.endsWith(" ankle") && source.findByName(name.chopped(6))) {
                controls << limb.tip;
            }
        }
    }
    for (const Shared<Node>& node : baked.still.nodes) {
        controls.remove(node->parent);
        if (node->skin) {
            controls.subtract({node->skin->joints.begin(), node->skin->joints.end()});
        }
    }
    for (const NodeId id : controls.values()) {
        // A helper that carries its shear goes with it.
        if (const Node* node = baked.still.find(id);
            node && node->parent != source.node(id).parent && !source.find(node->parent)) {
            controls << node->parent;
        }
    }
    baked.shearers.subtract(controls);
    std::erase_if(baked.still.nodes, [&](const Shared<Node>& node) { return controls.contains(node->id); });
    for (std::vector<BakedChannel>& channels : baked.channels) {
        std::erase_if(channels, [&](const BakedChannel& channel) { return controls.contains(channel.node); });
    }
}

} // namespace keyarc
