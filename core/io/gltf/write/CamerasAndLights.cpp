#include "core/io/gltf/write/CamerasAndLights.h"

#include "core/eval/surface/Look.h"
#include "core/io/gltf/Codes.h"
#include "core/scene/Lens.h"

namespace keyarc::gltf {
namespace {

int addDriven(const std::string& list, const std::string& holder, Json object, std::vector<DrivenField> animated,
              Output& output, AnimationWriter& animations)
{
    const int index = animated.empty() ? output.addOnce(list, std::move(object)) : output.add(list, std::move(object));
    animations.animate(holder + '/' + list + '/' + std::to_string(index), std::move(animated));
    return index;
}

} // namespace

int addCamera(const Node& node, const Document& document, Output& output, AnimationWriter& animations)
{
    const bool orthographic = node.values.choice<Projection>(Property::Projection) == Projection::Orthographic;
    const char* type = orthographic ? "orthographic" : "perspective";
    const Vec2 size = pictureSize(document.scene);
    Json object = output.resolved(node.passthrough, "camera");
    if (object.empty()) {
        object = {{"name", node.name.toStdString()}, {"perspective", {{"aspectRatio", size.x() / size.y()}}}};
    }
    object["type"] = type;
    object.erase(orthographic ? "perspective" : "orthographic");
    std::vector<DrivenField> fields = animations.fieldsOf(cameraBindings(node.id, node.values), node.values);
    if (orthographic) {
        // The reader keeps the width as an aspect ratio.
        const Json aspect = take(object, "/orthographic/aspectRatio");
        DrivenField width = fields.front();
        width.binding.path = "/orthographic/xmag";
        width.numbers.front().constant *= aspect.is_number() ? aspect.get<double>() : size.x() / size.y();
        fields.push_back(std::move(width));
    }
    std::vector<DrivenField> animated = animations.write(std::move(fields), object);
    if (Json& lens = object[type]; lens.contains("zfar") && lens["zfar"] <= lens["znear"]) {
        lens["zfar"] = 2 * lens["znear"].get<double>();
    }
    return addDriven("cameras", "", std::move(object), std::move(animated), output, animations);
}

int addLight(const Node& node, const Document& document, bool hides, Output& output, AnimationWriter& animations)
{
    const auto type = node.values.choice<LightType>(Property::LightType);
    Json object = output.resolved(node.passthrough, "light");
    if (object.empty()) {
        object["name"] = node.name.toStdString();
    }
    object["type"] = lightTypeNames[static_cast<int>(type)];
    std::vector<DrivenField> fields = animations.fieldsOf(lightBindings(node.id, node.values), node.values);
    Product& intensity = fields[1].numbers.front();
    for (const Node* at = &node; at && !hides; at = document.find(at->parent)) {
        intensity.factors.push_back({at->id, Property::Visible});
    }
    intensity = animations.simplified(intensity);
    if (type != LightType::Spot) {
        object.erase("spot");
    } else if (Product& inner = fields[fields.size() - 2].numbers.front(); inner.factors.empty()) {
        // glTF wants the inner cone to be the narrower.
        const double outer = node.values.number(Property::SpotAngle);
        if (inner.constant < 0 || inner.constant > outer) {
            inner = fields.back().numbers.front();
            inner.constant *= std::min(innerConeOf(node.values) / outer, 0.999);
        }
    }
    std::vector<DrivenField> animated = animations.write(std::move(fields), object);
    if (type == LightType::Spot && !object.contains("spot")) {
        object["spot"] = Json::object();
    }
    return addDriven("lights", extensionPath(lightsExtension), std::move(object), std::move(animated), output,
                     animations);
}

} // namespace keyarc::gltf
