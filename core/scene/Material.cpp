#include "core/scene/Material.h"

#include <QRegularExpression>

namespace keyarc {

std::span<const MapInfo> mapSlots()
{
    using enum MapSlot;
    static const MapInfo table[mapSlotCount] = {
        {BaseColor, "baseColor", "Base colour"},
        {MetalRough, "metalRough", "Metal and roughness"},
        {Normal, "normal", "Normal"},
        {Occlusion, "occlusion", "Occlusion"},
        {Emission, "emission", "Emission"},
        {Opacity, "opacity", "Opacity"},
    };
    return table;
}

const MapInfo& infoOf(MapSlot slot)
{
    return mapSlots()[static_cast<int>(slot)];
}

int Material::setParameter(const QString& parameter, double value)
{
    if (!parameters.contains(parameter)) {
        parameters << parameter;
        values.resize(Property::Parameters, static_cast<int>(parameters.size()));
    }
    const auto index = static_cast<int>(parameters.indexOf(parameter));
    values.set(Property::Parameters, index, scalarValue(value));
    return index;
}

QString Material::parameterLabel(int index) const
{
    static const QRegularExpression noise("^KHR_materials_\\w+/|extensions/KHR_texture_transform/|Factor|/\\d$");
    static const QRegularExpression wordStart("/|(?=[A-Z])");
    const QString& path = parameters[index];
    QString label = QString(path).remove(noise).replace(wordStart, " ").simplified().toLower();
    label = label.left(1).toUpper() + label.mid(1);
    if (const int component = path.section('/', -1).size() == 1 ? path.back().digitValue() : -1; component >= 0) {
        const bool places = path.contains("/offset/") || path.contains("/scale/");
        label += ' ' + QString(places ? "UV" : "RGBA").mid(component, 1);
    }
    return label;
}

void Material::setUvTransform(MapSlot slot, const Vec2& offset, const Vec2& scale)
{
    for (const auto& [field, pair, usual] : {std::tuple("/offset/", offset, 0.0), std::tuple("/scale/", scale, 1.0)}) {
        const QString path = infoOf(slot).name + field;
        if (pair != Vec2::Constant(usual) || parameters.contains(path + '0')) {
            setParameter(path + '0', pair.x());
            setParameter(path + '1', pair.y());
        }
    }
}

bool isParameterName(const QString& text)
{
    static const QRegularExpression path(R"(\A[A-Za-z]\w*(/[A-Za-z]\w*){1,6}(/[0-3])?\z)");
    return path.match(text).hasMatch();
}

double parameterDefault(const QString& parameter)
{
    static const QRegularExpression component(R"(/\d$)");
    static const QHash<QString, double> defaults{{"scale", 1},
                                                 {"strength", 1},
                                                 {"ior", 1.5},
                                                 {"iridescenceIor", 1.3},
                                                 {"iridescenceThicknessMinimum", 100},
                                                 {"iridescenceThicknessMaximum", 400},
                                                 {"attenuationColor", 1},
                                                 {"attenuationDistance", 1e9},
                                                 {"specularFactor", 1},
                                                 {"specularColorFactor", 1},
                                                 {"diffuseTransmissionColorFactor", 1}};
    return defaults.value(QString(parameter).remove(component).section('/', -1), 0);
}

} // namespace keyarc
