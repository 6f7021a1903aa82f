#include "core/edit/nodes/MapEdits.h"

#include "core/base/Error.h"
#include "core/edit/Refusals.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QMimeDatabase>

namespace keyarc {
namespace {

void letMapTakeEffect(PropertyValues& values, MapSlot slot)
{
    if (slot == MapSlot::Emission && values.vector(Property::Emission).isZero(0)) {
        values.setVector(Property::Emission, Vec3::Ones());
    } else if (slot == MapSlot::MetalRough && !values.flag(Property::Metallic)) {
        values.setNumber(Property::Metallic, 1);
    } else if (slot == MapSlot::Opacity && values.choice<AlphaMode>(Property::Transparency) == AlphaMode::Opaque) {
        values.setNumber(Property::Transparency, static_cast<int>(AlphaMode::Blend));
    }
}

/// A linked picture whose file was missing has no bytes, so its extension decides.
QMimeType pictureFormatOf(const Image& image)
{
    return image.bytes.isEmpty() ? QMimeDatabase().mimeTypeForFile(image.link, QMimeDatabase::MatchExtension)
                                 : QMimeDatabase().mimeTypeForData(image.bytes);
}

} // namespace

void setMapPicture(Document& document, MaterialId material, MapSlot slot, std::shared_ptr<const Image> picture)
{
    Material& edited = document.editMaterial(material);
    TextureMap& map = edited.map(slot);
    edited.passthrough.erase(infoOf(slot).name);
    if (!picture) {
        map = {};
        return;
    }
    if (!map.image) {
        letMapTakeEffect(edited.values, slot);
    }
    map.image = std::move(picture);
}

void setNodePicture(Document& document, NodeId node, std::shared_ptr<const Image> picture, double aspect)
{
    if (!document.isEditable(node)) {
        throw lockedOrHidden(document.node(node).name);
    }
    Node& edited = document.editNode(node);
    edited.image = std::move(picture);
    edited.values.set(Property::Size, 0, scalarValue(aspect * edited.values.vector(Property::Size).y()));
}

std::shared_ptr<const Image> adoptReloaded(Document& document, const Image& old, Image fresh)
{
    fresh.name = old.name;
    fresh.gltfNotes = old.gltfNotes;
    if (pictureFormatOf(fresh) != pictureFormatOf(old)) {
        QJsonObject notes = QJsonDocument::fromJson(old.gltfNotes).object();
        notes.remove("mimeType");
        fresh.gltfNotes = notes.isEmpty() ? QByteArray() : QJsonDocument(notes).toJson(QJsonDocument::Compact);
        for (Shared<Material>& material : document.materials) {
            for (const MapInfo& info : mapSlots()) {
                if (material->map(info.slot).image.get() == &old) {
                    material.edit().passthrough.erase(info.name);
                }
            }
        }
    }
    return std::make_shared<Image>(std::move(fresh));
}

} // namespace keyarc
