#pragma once

#include "core/edit/motion/CharacterKeys.h"

/// Edits of where a character goes. Its travel is the path of its hips over the floor, without their sway, and its
/// turning is their heading, likewise.
namespace keyarc {

/// Puts the travel, and perhaps the turning, on the root joint, or takes both off it. The body moves as it did. Returns
/// the length of the root's path. The map must have a root.
double moveTravel(Document& document, int clip, const Humanoid& map, bool toRoot, bool turning, Progress& progress);

/// Turns and shifts the whole clip, so that it starts over the origin and sets off, or else faces, the way that the
/// character faces at rest. No key changes. Returns the turn in degrees (x) and the distance (y).
Vec2 startAtOrigin(Document& document, int clip, const Humanoid& map);

/// Takes out the travel, and perhaps the turning. The feet's plants go, since they now slide back. Returns the
/// distance.
double playInPlace(Document& document, int clip, const Humanoid& map, bool turning, Progress& progress);

struct FoundTravel {
    double distance = 0;
    int plants = 0;
};

/// Moves the character so that its standing feet keep still, and plants them. Throws Error if they do so already.
FoundTravel travelFromFeet(Document& document, int clip, const Humanoid& map, Progress& progress);

} // namespace keyarc
