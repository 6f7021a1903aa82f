#include "core/io/scene/SceneParts.h"

namespace keyarc::json {
namespace {

const QStringList wrapNames{"repeat", "clamp", "mirror"};
const QStringList filterNames{"auto",
                              "nearest",
                              "linear",
                              "nearest-mip-nearest",
                              "linear-mip-nearest",
                              "nearest-mip-linear",
                              "linear-mip-linear"};

Json writeMap(Writing& writing, const TextureMap& map)
{
    Json object{{"image", writing.images.of(map.image.get())}};
    if (map.uvSet != 0) {
        object["uvSet"] = map.uvSet;
    }
    const auto unlessFirst = [&](const char* name, auto choice, const QStringList& names) {
        if (const auto index = static_cast<int>(choice); index != 0) {
            object[name] = names[index].toStdString();
        }
    };
    unlessFirst("wrapU", map.wrapU, wrapNames);
    unlessFirst("wrapV", map.wrapV, wrapNames);
    unlessFirst("magnify", map.magnify, filterNames);
    unlessFirst("minify", map.minify, filterNames);
    return object;
}

TextureMap readMap(const Reading& reading, const Field& field)
{
    const auto choice = [&](const char* name, const QStringList& names) {
        const auto member = field.find(name);
        return member ? member->choice(names) : 0;
    };
    const auto uvSet = field.find("uvSet");
    TextureMap map{referenced(reading.images, field.required("image")),
                   uvSet ? uvSet->integer(0, INT_MAX) : 0,
                   static_cast<Wrap>(choice("wrapU", wrapNames)),
                   static_cast<Wrap>(choice("wrapV", wrapNames)),
                   static_cast<Filter>(choice("magnify", filterNames.first(3))),
                   static_cast<Filter>(choice("minify", filterNames))};
    field.warnOfUnread();
    return map;
}

Material readMaterial(const Reading& reading, Field& field)
{
    const QString fileId = field.required("id").text();
    field.rename(QString("material \"%1\"").arg(fileId));
    const auto name = field.find("name");
    Material material{.id = reading.materialIds[fileId],
                      .fileId = fileId,
                      .name = name ? name->text() : fileId,
                      .parameters = readTexts(field, "parameterNames"),
                      .passthrough = readPassthrough(reading, field)};
    if (const auto odd = std::ranges::find_if_not(material.parameters, isParameterName);
        odd != material.parameters.end()) {
        field.fail(QString("\"%1\" is not the name of a parameter").arg(*odd));
    }
    material.values.resize(Property::Parameters, static_cast<int>(material.parameters.size()));
    readProperties(reading, Owner::Material, field, material.values);
    if (const auto maps = field.find("maps")) {
        for (const MapInfo& info : mapSlots()) {
            if (const auto map = maps->find(info.name.toStdString())) {
                material.map(info.slot) = readMap(reading, *map);
            }
        }
        maps->warnOfUnread();
    }
    return material;
}

} // namespace

Json writeMaterial(Writing& writing, const Material& material)
{
    Json object{{"id", material.fileId.toStdString()}};
    if (material.name != material.fileId) {
        object["name"] = material.name.toStdString();
    }
    writeProperties(writing.document, Owner::Material, material.values, PropertyValues(Owner::Material), object);
    if (!material.parameters.isEmpty()) {
        object["parameterNames"] = writeTexts(material.parameters);
    }
    for (const MapInfo& info : mapSlots()) {
        if (const TextureMap& map = material.map(info.slot); map.image) {
            object["maps"][info.name.toStdString()] = writeMap(writing, map);
        }
    }
    writePassthrough(writing, material.passthrough, object);
    return object;
}

void readMaterials(Reading& reading, const Field& root)
{
    const auto list = root.find("materials");
    for (int index = 0; list && index < list->size(); ++index) {
        const Field material = list->at(index);
        const QString id = material.required("id").text();
        if (id.isEmpty() || reading.materialIds.contains(id)) {
            material.fail(id.isEmpty() ? "its id is empty" : QString("another material has the id \"%1\"").arg(id));
        }
        reading.materialIds.insert(id, firstMaterial + index);
    }
    root.each("materials",
              [&](Field& field) { reading.document.materials.emplace_back(readMaterial(reading, field)); });
}

} // namespace keyarc::json
