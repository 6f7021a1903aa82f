#include "core/io/SceneParts.h"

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
