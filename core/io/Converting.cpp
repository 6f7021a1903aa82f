#include "core/io/Converting.h"

#include "core/base/Error.h"
#include "core/io/FootageFiles.h"
#include "core/io/Packing.h"
#include "core/io/SideFiles.h"

namespace keyarc {

QStringList remarksOn(const Loaded& loaded)
{
    QStringList remarks = loaded.warnings + loaded.notes;
    for (const QString& link : missingLinks(loaded.document)) {
        remarks << "the linked picture " + link + " is missing";
    }
    for (const Shared<Node>& node : loaded.document.nodes) {
        if (node->type == NodeType::Reference && !footageExists(node->footage)) {
            remarks << "the reference " + node->footage + " is missing";
        }
    }
    return remarks;
}

QStringList packIfAsked(const QString& path, Loaded& loaded, bool asked, const QString& option)
{
    if (!asked && !loaded.outsideData.isEmpty()) {
        throw Error(QString("%1: it takes data from outside its own folder: %2. Pass %3 to copy that into the output")
                        .arg(path, loaded.outsideData.join(", "), option));
    }
    QStringList lines = loaded.outsideData + linkedFiles(loaded.document);
    if (asked) {
        packPictures(loaded.document);
    }
    const QStringList links = linkedFiles(loaded.document);
    for (QString& file : lines) {
        const QString fate = !links.contains(file)
            ? " is packed"
            : (asked ? " stays a link" : " stays a link; " + option + " embeds it");
        file = "the outside file " + file + fate;
    }
    return lines;
}

void requireNoLoss(const QStringList& inputs, const QString& output, const Loaded& loaded)
{
    const auto input = std::ranges::find_if(inputs, [&](const QString& file) { return isSameFile(file, output); });
    const bool resaved = input == inputs.begin() && isNativePath(*input) && isNativePath(output);
    if (input == inputs.end() || (resaved && loaded.warnings.isEmpty())) {
        return;
    }
    const QString cause = input != inputs.begin() ? QString("it is %1, which the input needs").arg(*input)
        : resaved                                 ? "it is the input, and would lose what Keyarc could not read in it"
                  : "it is the input, and could lose what the conversion does not carry";
    throw Error(output + ": not written, since " + cause + ". Choose another name");
}

} // namespace keyarc
