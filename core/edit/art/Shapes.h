#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/art/Figures.h"

/// Edits of flat shapes and their paints. They throw Error to refuse.
namespace keyarc {

/// Makes an outline of a rectangle, an ellipse, a polygon, a star or a text, so that its points can be edited.
void convertToOutline(Document& document, NodeId node);

/// Adds the other shapes' contours to `target`, which becomes an outline, and removes them. Overlaps become holes.
void combineShapes(Document& document, const Pose& pose, std::span<const NodeId> others, NodeId target);

/// Moves what lies in an outline's figure space besides its points: its gradients, its bound mesh and its art's link.
void shiftFigureSpace(Document& document, NodeId node, const Vec2& offset);

/// Gives each gradient that has no stops two, from its colour, and lays it across its shape.
void startGradients(Document& document, const Document& before);

/// Adds a stop of the colour that the gradient has there, and returns its index.
int addGradientStop(Document& document, const NodePose& node, const BrushProperties& which, double place);
void removeGradientStop(Document& document, NodeId node, const BrushProperties& which, int stop);

/// Shapes the text. Returns the family that was used if `font` is not installed, or else nothing.
QString setText(Document& document, NodeId node, const QString& text, const QString& font);

enum class TextUnit { Letters, Words, Lines };

/// Makes a group of the text node, with a text for each unit, in its place and in reading order. Returns those.
std::vector<NodeId> splitText(Document& document, NodeId node, TextUnit unit);

} // namespace keyarc
