#pragma once

#include "core/eval/surface/Surface.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTemporaryDir>

namespace keyarc::test {

/// What the tests of exports share: small scenes, a folder, and the last report.
class Exporting : public QObject {
protected:
    /// A channel, as a file has it. `more` adds members to each key.
    static QByteArray keyed(const QByteArray& node, const QByteArray& property, const Pairs& keys,
                            const QByteArray& more = {})
    {
        QByteArrayList list;
        for (const auto& [frame, value] : keys) {
            list << R"({"frame": )" + QByteArray::number(frame) + R"(, "value": )" + QByteArray::number(value) + more
                    + '}';
        }
        return R"({"node": ")" + node + R"(", "property": ")" + property + R"(", "keys": [)" + list.join(',') + "]}";
    }

    /// A scene with one clip, from frame 3 to 11.
    static QByteArray shortClip(const QByteArray& nodes, const QByteArrayList& channels, const QByteArray& more = {})
    {
        return R"("nodes": [)" + nodes + R"(], "clips": [{"start": 3, "end": 11, )" + more + R"("channels": [)"
            + channels.join(',') + "]}]";
    }

    static inline const QByteArray ikLeg = R"({"id": "hip", "type": "joint", "position": [0, 2, 0]},
    {"id": "knee", "type": "joint", "parent": "hip", "position": [0, -1, 0.1]},
    {"id": "foot", "type": "joint", "parent": "knee", "position": [0, -1, -0.1], "ik": {"target": "goal"}},
    {"id": "goal", "position": [0, 0.4, 0]})";

    static Document plantedWalk(double stride)
    {
        const QByteArray travel = "[0, 0, " + QByteArray::number(stride) + ']';
        return sceneOf(shortClip(
            ikLeg,
            {keyed("hip", "position.z", {{3, 0}, {11, stride}}, R"(, "interpolation": "linear")"),
             keyed("goal", "position.z", {{3, 0}, {11, stride}})},
            R"("cycle": {"root": "hip", "stride": )" + travel + R"(, "followers": [{"node": "goal", "stride": )"
                + travel
                + R"(}]}, "plants": [{"node": "foot", "start": 4, "end": 8, "position": [0, 0.4, 0.4], "orientation": [0, 0, 0, 1]}],)"));
    }

    Document exported(const Document& document, const QString& name = "out.glb", const ExportOptions& options = {})
    {
        Progress progress;
        m_report = exportFile(document, m_folder.filePath(name), options, progress);
        return loadFile(m_folder.filePath(name)).document;
    }

    [[nodiscard]] QJsonValue jsonOf(const QString& name) const
    {
        return QJsonDocument::fromJson(readBytes(m_folder.filePath(name))).object();
    }

    /// Without the report's help, at times that it does not look at.
    static void verifyPlaysAlike(const Document& source, const Document& copy, int clip = 0)
    {
        const Evaluator before(source, clip);
        const Evaluator after(copy, clip);
        for (int look = 0; look < 40; ++look) {
            const double since = (before.clip().end - before.clip().start) * (look + 0.43) / 40;
            const Pose wanted = before.evaluate(before.clip().start + since);
            const Pose got = after.evaluate(since);
            for (const NodePose& node : wanted.nodes) {
                const NodePose& same = got.of(idOf(copy, node.node->name));
                COMPARE_NEAR(same.origin(), node.origin(), 1e-3);
                COMPARE_NEAR(same.world.linear(), node.world.linear(), 2e-3 * node.world.linear().norm() + 1e-6);
            }
            if (const Box3 box = vertexBounds(wanted); !box.isEmpty()) {
                COMPARE_NEAR(vertexBounds(got).min(), box.min(), 1.8e-3);
                COMPARE_NEAR(vertexBounds(got).max(), box.max(), 1.8e-3);
            }
        }
    }

    QTemporaryDir m_folder;
    ExportReport m_report;
};

} // namespace keyarc::test
