#pragma once

#include "core/scene/Document.h"

namespace keyarc::bench {

struct CharacterSize {
    int frames = 240;
    int joints = 150; ///< With fewer than 100, it has no fingers, and one chain in its cape.
    int triangles = 100'000;
    int shapeKeys = 50;
    double girth = 1;
};

/// A skinned humanoid that walks along +Z at 30 frames a second, with every joint keyed. It has IK controls, planted
/// feet and a sprung cape with colliders. Its mesh is "Body". Each shape key moves a patch of its face, about 4% of its
/// vertices, and is in play for half of the time.
[[nodiscard]] Document riggedCharacter(const CharacterSize& size = {});

/// Adds a copy of the first clip and the nodes of `part`, moved by `offset`.
void addCopy(Document& scene, Document part, const Vec3& offset);

/// Four riggedCharacter()s, each with a mesh of its own, in a street of 2,000 objects, which use 40 meshes of 50 to 450
/// triangles and 12 materials. A sun casts shadows, and a camera follows the walk.
[[nodiscard]] Document productionShot();

} // namespace keyarc::bench
