#pragma once

#include <QStringList>
#include <span>

namespace keyarc {

/// The first six are numbers, which can be keyed.
enum class CustomType { Number, Integer, Flag, Choice, Vector, Color, Text };

/// By CustomType.
inline const QStringList customTypeNames{"number", "integer", "flag", "choice", "vector", "color", "text"};

/// A named value on a node, which Keyarc only stores, keys and exports. The numbers of all a node's custom properties
/// follow each other in Property::Custom.
struct CustomProperty {
    QString name;
    CustomType type = CustomType::Number;
    QString text; ///< A text's value, or a choice's options with "~" between them.

    /// How many numbers it has.
    [[nodiscard]] int width() const { return type == CustomType::Text ? 0 : type >= CustomType::Vector ? 3 : 1; }
    /// Whether its value cannot lie between whole numbers.
    [[nodiscard]] bool isWhole() const { return type >= CustomType::Integer && type <= CustomType::Choice; }
    bool operator==(const CustomProperty&) const = default;
};

[[nodiscard]] inline int widthOf(std::span<const CustomProperty> properties)
{
    int width = 0;
    for (const CustomProperty& property : properties) {
        width += property.width();
    }
    return width;
}

/// The property that has this element of Property::Custom, and which of its numbers that is. There must be one.
[[nodiscard]] inline std::pair<const CustomProperty*, int> customAt(std::span<const CustomProperty> properties,
                                                                    int element)
{
    const CustomProperty* property = properties.data();
    for (; element >= property->width(); ++property) {
        element -= property->width();
    }
    return {property, element};
}

} // namespace keyarc
