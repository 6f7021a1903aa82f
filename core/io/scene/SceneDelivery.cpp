#include "core/io/scene/SceneParts.h"

#include <QDir>

namespace keyarc::json {

Json writeDelivery(const Document& document, const QString& folder)
{
    const Delivery usual;
    const Delivery delivery = document.delivery.value_or(usual);
    Json object{
        {"file", (folder.isEmpty() ? delivery.file : QDir(folder).relativeFilePath(delivery.file)).toStdString()}};
    if (!delivery.clips.isEmpty()) {
        object["clips"] = writeTexts(delivery.clips);
    }
    for (const NodeId node : delivery.nodes) {
        object["nodes"].push_back(writeNodeId(document, node));
    }
    if (delivery.meshes != usual.meshes) {
        object["meshes"] = exportedMeshesNames[static_cast<int>(delivery.meshes)].toStdString();
    }
    if (!delivery.pattern.isEmpty()) {
        object["pattern"] = delivery.pattern.toStdString();
    }
    if (delivery.frame) {
        object["frame"] = number(*delivery.frame);
    }
    for (const DeliverySwitch& option : deliverySwitches) {
        if (delivery.switches.*option.member != usual.switches.*option.member) {
            object[option.name] = delivery.switches.*option.member;
        }
    }
    if (delivery.tolerance) {
        object["tolerance"] = number(*delivery.tolerance);
    }
    if (delivery.angleTolerance != usual.angleTolerance) {
        object["angleTolerance"] = number(delivery.angleTolerance);
    }
    return object;
}

Delivery readDelivery(const Reading& reading, const Field& field, const QString& folder)
{
    const QString file = field.required("file").text();
    Delivery delivery{folder.isEmpty() ? file : QDir::cleanPath(QDir(folder).absoluteFilePath(file)),
                      readTexts(field, "clips")};
    const auto nodes = field.find("nodes");
    for (int index = 0; nodes && index < nodes->size(); ++index) {
        delivery.nodes.push_back(reading.node(nodes->at(index)));
    }
    if (const auto meshes = field.find("meshes")) {
        delivery.meshes = static_cast<ExportedMeshes>(meshes->choice(exportedMeshesNames));
    }
    if (const auto pattern = field.find("pattern")) {
        delivery.pattern = pattern->text();
    }
    if (const auto frame = field.find("frame")) {
        delivery.frame = frame->frame();
    }
    for (const DeliverySwitch& option : deliverySwitches) {
        if (const auto given = field.find(option.name)) {
            delivery.switches.*option.member = given->flag();
        }
    }
    if (const auto tolerance = field.find("tolerance")) {
        delivery.tolerance = tolerance->number(0);
    }
    if (const auto tolerance = field.find("angleTolerance")) {
        delivery.angleTolerance = tolerance->number(1e-3, 45);
    }
    field.warnOfUnread();
    return delivery;
}

} // namespace keyarc::json
