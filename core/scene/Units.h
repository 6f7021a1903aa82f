#pragma once

#include "core/scene/Document.h"

namespace keyarc {

struct NamedUnit {
    const char* name; ///< In the plural.
    const char* symbol;
    double metres;
};

inline constexpr std::array namedUnits{NamedUnit{"metres", "m", 1}, NamedUnit{"centimetres", "cm", 0.01},
                                       NamedUnit{"millimetres", "mm", 0.001}, NamedUnit{"inches", "in", 0.0254},
                                       NamedUnit{"feet", "ft", 0.3048}};

/// "centimetres", or "units of 0.5 m".
[[nodiscard]] QString unitName(double metres);

/// Multiplies every length among the values of a node of this type.
void scaleLengths(PropertyValues& values, NodeType type, double factor);

/// Multiplies every length in the document, in meshes, skins and keys too, so that all of it plays that much larger
/// about the origin. No node's scale changes, and nor does the unit.
void scaleLengths(Document& document, double factor);

/// Gives the document a unit of this many metres, and keeps the real size of everything in it.
void convertUnit(Document& document, double metres);

/// The rotation that takes an axis to +Y. `up` is 1, 2 or 3 for X, Y or Z, and negative for its opposite.
[[nodiscard]] Mat3 uprightTurn(int up);

/// Rotates everything about the origin, through the rest matrices of the roots.
void turnScene(Document& document, const Mat3& turn);

enum class UpAxis { Y, Z, X };

/// How a file's space relates to the scene's, where the file does not say.
struct ImportSpace {
    double scale = 1;
    UpAxis up = UpAxis::Y;
};

/// Scales the document, and stands it upright.
void applySpace(Document& document, const ImportSpace& space);

} // namespace keyarc
