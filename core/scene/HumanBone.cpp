#include "core/scene/HumanBone.h"

#include <QRegularExpression>

namespace keyarc {

const QStringList& humanBoneNames()
{
    static const QStringList names = [] {
        QStringList all{"none", "hips", "spine", "chest", "upperChest", "neck", "head", "jaw"};
        for (const QString side : {"left", "right"}) {
            for (const char* part : {"Eye", "Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot",
                                     "Toes", "ThumbMetacarpal", "ThumbProximal", "ThumbDistal"}) {
                all << side + part;
            }
            for (const char* finger : {"Index", "Middle", "Ring", "Little"}) {
                all << side + finger + "Proximal" << side + finger + "Intermediate" << side + finger + "Distal";
            }
        }
        all << "root";
        for (int chain = 0; chain < extraChains; ++chain) {
            const QString top = chain == 0 ? "tail" : QString("chain%1").arg(chain);
            all << top << top + "Tip";
        }
        return all;
    }();
    return names;
}

const QString& nameOf(HumanBone bone)
{
    return humanBoneNames()[static_cast<int>(bone)];
}

QString labelOf(HumanBone bone)
{
    static const QRegularExpression wordStart("([A-Z0-9])");
    const QString words = QString(nameOf(bone)).replace(wordStart, " \\1").toLower();
    return words.left(1).toUpper() + words.mid(1);
}

} // namespace keyarc
