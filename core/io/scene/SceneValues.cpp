#include "core/io/scene/SceneParts.h"

namespace keyarc::json {

NodeId Reading::node(const Field& id) const
{
    if (id.isNull()) {
        return noNode;
    }
    const auto found = ids.find(id.text());
    if (found == ids.end()) {
        id.fail(QString("no node has the id \"%1\"").arg(id.text()));
    }
    return *found;
}

MaterialId Reading::material(const Field& id) const
{
    if (!id.isNull() && !materialIds.contains(id.text())) {
        id.fail(QString("no material has the id \"%1\"").arg(id.text()));
    }
    return id.isNull() ? noMaterial : materialIds[id.text()];
}

Json writeMaterialId(const Document& document, MaterialId id)
{
    const Material* material = document.findMaterial(id);
    return material ? Json(material->fileId.toStdString()) : Json();
}

Json writeTexts(const QStringList& texts)
{
    Json list = Json::array();
    std::ranges::transform(texts, std::back_inserter(list), &QString::toStdString);
    return list;
}

QStringList readTexts(const Field& object, std::string_view name)
{
    QStringList texts;
    const auto list = object.find(name);
    for (int index = 0; list && index < list->size(); ++index) {
        texts << list->at(index).text();
    }
    return texts;
}

Json writeNodeId(const Document& document, NodeId id)
{
    const Node* node = document.find(id);
    return node ? Json(node->fileId.toStdString()) : Json();
}

Json writeValue(const Document& document, const PropertyInfo& info, const Value& value)
{
    switch (info.type) {
    case ValueType::Flag: return info.constrain(value.x()) != 0;
    case ValueType::Choice: return info.choices[static_cast<int>(info.constrain(value.x()))].toStdString();
    case ValueType::Node:
    case ValueType::Camera: return writeNodeId(document, static_cast<NodeId>(value.x()));
    case ValueType::Quaternion: return numbers({value.data(), 4});
    default: return number(value.x());
    }
}

Value readValue(const Reading& reading, const PropertyInfo& info, const Field& field)
{
    switch (info.type) {
    case ValueType::Flag: return scalarValue(field.flag() ? 1 : 0);
    case ValueType::Choice: return scalarValue(field.choice(info.choices));
    case ValueType::Node: return scalarValue(reading.node(field));
    case ValueType::Camera: {
        const NodeId id = reading.node(field);
        if (id != noNode && reading.document.node(id).type != NodeType::Camera) {
            field.fail(QString("\"%1\" is not a camera").arg(field.text()));
        }
        return scalarValue(id);
    }
    case ValueType::Quaternion: return Value(field.exactly(4).data());
    default: return scalarValue(field.number());
    }
}

} // namespace keyarc::json
