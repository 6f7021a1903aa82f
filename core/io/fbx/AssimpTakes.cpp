#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/io/fbx/AssimpParts.h"
#include "core/scene/FrameRate.h"

namespace keyarc::assimp {
namespace {

class TakeReader {
public:
    TakeReader(Import& import, const aiAnimation& source, const QString& name)
        : m_import(import)
        , m_source(source)
        , m_clip{.name = name, .start = 0, .end = 0}
    {
    }

    Clip read()
    {
        for (const aiNodeAnim* motion : std::span(m_source.mChannels, m_source.mNumChannels)) {
            const NodeId node = m_import.ids.value(m_import.textOf(motion->mNodeName), noNode);
            if (node == noNode) {
                continue;
            }
            m_import.document.editNode(node).values.setRest(Affine::Identity());
            for (int axis = 0; axis < 3; ++axis) {
                const auto component = [axis](const aiVectorKey& key) { return scalarValue(key.mValue[axis]); };
                add({node, Property::Position, axis}, std::span(motion->mPositionKeys, motion->mNumPositionKeys),
                    component);
                add({node, Property::Scale, axis}, std::span(motion->mScalingKeys, motion->mNumScalingKeys), component);
            }
            add({node, Property::Orientation}, std::span(motion->mRotationKeys, motion->mNumRotationKeys),
                [](const aiQuatKey& key) { return Value(key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w); });
        }
        for (const aiMeshMorphAnim* motion : std::span(m_source.mMorphMeshChannels, m_source.mNumMorphMeshChannels)) {
            addWeights(*motion);
        }
        m_clip.end =
            std::ceil(std::max(m_source.mDuration > 0 ? frameOf(m_source.mDuration) : m_last, 0.0) - 0.01) + 0.0;
        if (!m_straightened.isEmpty()) {
            m_straightened.removeDuplicates();
            m_import.warnings << QString("FBX tangents were dropped: in \"%1\", the keys of %2 are joined by straight "
                                         "lines. Bake every frame when exporting to keep the curves")
                                     .arg(m_clip.name, listed(m_straightened));
        }
        return std::move(m_clip);
    }

private:
    [[nodiscard]] double frameOf(double ticks) const
    {
        const double frame = frameOfTime(ticks / m_source.mTicksPerSecond, m_import.document.fps);
        if (!(std::abs(frame) <= limits::frame)) {
            throw Error(QString("take \"%1\": a time is beyond frame %2").arg(m_clip.name).arg(limits::frame));
        }
        return frame;
    }

    /// Assimp names a morph channel "node*number". Each key holds only the shapes that are keyed at its time.
    void addWeights(const aiMeshMorphAnim& motion)
    {
        struct Weight {
            double mTime; // NOLINT(readability-identifier-naming): as Assimp's keys have it.
            double value;
        };
        std::map<unsigned, std::vector<Weight>> byShape;
        for (const aiMeshMorphKey& key : std::span(motion.mKeys, motion.mNumKeys)) {
            for (unsigned index = 0; index < key.mNumValuesAndWeights; ++index) {
                byShape[key.mValues[index]].push_back({key.mTime, key.mWeights[index]});
            }
        }
        const Node* node =
            m_import.document.find(m_import.ids.value(decodedName(motion.mName.C_Str()).section('*', 0, 0), noNode));
        for (const auto& [shape, keys] : byShape) {
            if (node && node->mesh && shape < node->mesh->morphs.size()) {
                add({node->id, Property::Weights, int(shape)}, std::span(keys),
                    [](const Weight& key) { return scalarValue(key.value); });
            }
        }
    }

    template <class Keys, class ValueOf>
    void add(const Address& address, Keys source, const ValueOf& valueOf)
    {
        const CurveKind kind = infoOf(address.property).curveKind();
        const QString name = m_import.document.node(address.owner).name;
        if (std::ssize(source) > limits::keysPerChannel) {
            throw Error(QString("\"%1\" has more keys than the limit of %2").arg(name).arg(limits::keysPerChannel));
        }
        std::vector<Key> keys;
        bool sparse = false;
        for (const auto& key : source) {
            const Key next{frameOf(key.mTime), valueOf(key), {Interpolation::Linear}};
            if (!(next.value.array().abs() <= limits::number).all()) {
                throw Error(QString("\"%1\" has a key that is not finite").arg(name));
            }
            if (keys.empty() || next.frame > keys.back().frame + 2 * frameTolerance) {
                sparse = sparse
                    || (!keys.empty() && next.frame - keys.back().frame > 1.5
                        && !next.value.isApprox(keys.back().value, 1e-4));
                keys.push_back(next);
            }
        }
        if (sparse) {
            m_straightened << name;
        }
        if (std::ranges::any_of(keys, [&](const Key& key) { return key.value != keys.front().value; })) {
            m_clip.channels[{address}] = {{KeyList(kind, keys)}};
            m_last = std::max(m_last, keys.back().frame);
        } else if (!keys.empty() && keys.front().value != m_import.document.stored(address)) {
            m_clip.fixed[address] = keys.front().value;
        }
    }

    Import& m_import;
    const aiAnimation& m_source;
    Clip m_clip;
    double m_last = 0;
    QStringList m_straightened;
};

} // namespace

void readTakes(Import& import)
{
    const std::span takes(import.scene.mAnimations, import.scene.mNumAnimations);
    if (takes.empty()) {
        return;
    }
    // Assimp counts FBX time in the file's frames.
    const double rate = takes.front()->mTicksPerSecond;
    import.document.fps = rate > 1 && rate <= limits::highestRate ? rateOfFrameTime(1 / rate) : 24;
    QStringList names;
    for (const aiAnimation* take : takes) {
        names << (take->mName.length == 0 ? "Take" : import.textOf(take->mName));
    }
    names = uniqueNames(names);
    import.document.clips.clear();
    for (const aiAnimation* take : takes) {
        import.document.clips.emplace_back(TakeReader(import, *take, names[std::ssize(import.document.clips)]).read());
    }
}

} // namespace keyarc::assimp
