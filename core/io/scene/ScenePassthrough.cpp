#include "core/io/scene/SceneParts.h"

namespace keyarc::json {

void writePassthrough(Writing& writing, const Passthrough& passthrough, Json& object)
{
    for (const auto& [of, fragment] : passthrough) {
        Json written{{"of", of.toStdString()}, {"json", fragment.json.toStdString()}};
        for (const auto& [at, list, id, file, shapeKey] : fragment.references) {
            Json reference{{"at", at.toStdString()}, {"list", list.toStdString()}};
            if (id) {
                reference["id"] = (list == "materials" ? writeMaterialId : writeNodeId)(writing.document, *id);
            } else if (file) {
                reference["image"] = writing.images.of(file.get());
            }
            if (shapeKey) {
                reference["shapeKey"] = *shapeKey;
            }
            written["references"].push_back(std::move(reference));
        }
        object["gltf"].push_back(std::move(written));
    }
}

Passthrough readPassthrough(const Reading& reading, const Field& object)
{
    Passthrough passthrough;
    object.each("gltf", [&](const Field& field) {
        Fragment& fragment = passthrough[field.required("of").text()] = {field.required("json").text().toUtf8()};
        field.each("references", [&](const Field& entry) {
            Reference reference{entry.required("at").text(), entry.required("list").text()};
            if (const auto id = entry.member("id")) {
                reference.id = reference.list == "materials" ? reading.material(*id) : reading.node(*id);
            } else if (const auto image = entry.find("image")) {
                reference.file = referenced(reading.images, *image);
            }
            if (const auto shapeKey = entry.find("shapeKey")) {
                reference.shapeKey = shapeKey->integer(0, std::numeric_limits<int>::max());
            }
            fragment.references.push_back(std::move(reference));
        });
    });
    return passthrough;
}

} // namespace keyarc::json
